import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { InputError } from "../core/errors";
import type { TaskOptions } from "../core/host";
import { runTask } from "../core/task";

const CHUNK_BYTES = 1 << 20;
/** A smaller file is read before anyone could look at a progress bar. */
const PROGRESS_FROM_BYTES = 20_000_000;

export type Chunks = AsyncIterable<Buffer>;

/**
 * Gives `consume` the bytes of a file, unzipped if its name ends in .gz, under a progress bar.
 * Nothing is read past the point where `consume` returns.
 */
export async function readBytes<T>(
  path: string,
  { signal, onProgress }: TaskOptions,
  consume: (chunks: Chunks) => Promise<T>,
): Promise<T> {
  const entry = await stat(path);
  if (entry.isDirectory()) throw new InputError(`Expected a file, but ${path} is a folder.`);
  if (entry.size < PROGRESS_FROM_BYTES) onProgress ??= () => {};
  const plan = { label: `Reading ${path}`, total: entry.size };
  return runTask(plan, { signal, onProgress }, async (advance) => {
    const file = createReadStream(path, { highWaterMark: CHUNK_BYTES });
    // An error in either stream reaches the loop below, so the callback has nothing to do.
    const stream = /\.gz$/i.test(path)
      ? pipeline(file, createGunzip({ chunkSize: CHUNK_BYTES }), () => {})
      : file;
    async function* chunks(): Chunks {
      for await (const chunk of stream) {
        await advance(file.bytesRead);
        yield chunk;
      }
    }
    try {
      return await consume(chunks());
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      if (!String(code).startsWith("Z_")) throw error;
      throw new InputError(`${path} is not a whole gzip file (${message}).`);
    } finally {
      stream.destroy();
    }
  });
}
