import { basename } from "node:path";
import type { ReadableStream } from "node:stream/web";
import { InputError } from "../../core/errors";
import { writeAtomically } from "../../core/files";
import { currentHost, type TaskOptions } from "../../core/host";
import { runTask } from "../../core/task";
import { LIMITS } from "../formats/limits";

export interface TransferOptions extends TaskOptions {
  maxBytes?: number;
}

/**
 * Saves `url` as `path`, whole or not at all. A server that states no length is believed only for
 * a gzip file, whose own checksum the caller then meets by reading it to its end.
 */
export async function download(url: string, path: string, options: TransferOptions): Promise<void> {
  const { signal = currentHost().signal, maxBytes = LIMITS.downloadBytes } = options;
  const failure = (reason: string): InputError =>
    new InputError(`Could not download ${url}: ${reason}.`);
  const tooLarge = (): InputError => failure(`it passes the limit of ${maxBytes} bytes`);

  await runTask({ label: `Downloading ${basename(path)}` }, options, async (advance) => {
    const finished = new AbortController();
    try {
      const response = await fetch(url, {
        signal: AbortSignal.any([finished.signal, ...(signal ? [signal] : [])]),
        headers: { "accept-encoding": "identity" },
      });
      const { status, headers, body } = response;
      if (status !== 200 || !body) throw failure(`the server answered ${status}`);
      if (headers.get("content-type")?.startsWith("text/html")) {
        throw failure("the server sent a web page instead of the file");
      }
      const total = headers.has("content-length")
        ? Number(headers.get("content-length"))
        : undefined;
      if (total === undefined && !/gz$/.test(path)) {
        throw failure("the server stated no length, so a cut file could pass for a whole one");
      }
      if (total !== undefined && total > maxBytes) throw tooLarge();
      // fetch itself fails a body that ends before its stated length.
      async function* counted(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
        let received = 0;
        for await (const chunk of chunks) {
          received += chunk.length;
          if (received > maxBytes) throw tooLarge();
          await advance(received, { total, note: `${Math.round(received / 1e6)} MB` });
          yield chunk;
        }
      }
      await writeAtomically(path, counted(body as ReadableStream));
    } catch (error) {
      // That is how fetch reports any fault of the network or the address.
      if (!(error instanceof TypeError)) throw error;
      const cause = error.cause as NodeJS.ErrnoException | undefined;
      throw failure(cause?.message || cause?.code || error.message);
    } finally {
      finished.abort();
    }
  });
}
