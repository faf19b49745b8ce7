import { createReadStream, createWriteStream } from "node:fs";
import { rename, rm } from "node:fs/promises";
import type { IncomingHttpHeaders } from "node:http";
import { basename } from "node:path";
import { pipeline } from "node:stream/promises";
import { aborted } from "node:util";
import { EnvHttpProxyAgent, interceptors, request, type Dispatcher } from "undici";
import { InputError } from "../../core/errors";
import { writeAtomically } from "../../core/files";
import { currentHost, type TaskOptions } from "../../core/host";
import { runTask, type Advance } from "../../core/task";
import { gunzipped, isGzip, peek, type Chunks } from "../formats/bytes";
import { findPart, partPath, versionOf } from "./resumable";

export interface TransferOptions extends TaskOptions {
  maxBytes?: number;
  /** The wait after a failure, which doubles with each that follows it. Default: 1. */
  retrySeconds?: number;
}

/** Of one download, or of one archive when unpacked. */
export const MAX_BYTES = 8_000_000_000;
const SILENCE_MS = 60_000;

const tooLarge = (maxBytes: number): Error => new Error(`it passes the limit of ${maxBytes} bytes`);

async function* limited(chunks: Chunks, maxBytes: number, size = 0): Chunks {
  for await (const chunk of chunks) {
    if ((size += chunk.length) > maxBytes) throw tooLarge(maxBytes);
    yield chunk;
  }
}

interface Transfer {
  url: string;
  path: string;
  maxBytes: number;
  signal?: AbortSignal;
  retrySeconds: number;
  agent: Dispatcher;
}

/** undici follows redirects, waits for a busy server, and asks for the rest of a body that is cut. */
function withRetries({ agent, retrySeconds }: Transfer, version: () => string): Dispatcher {
  const timeouts = ["CONNECT", "HEADERS", "BODY"].map((stage) => `UND_ERR_${stage}_TIMEOUT`);
  return agent.compose(
    interceptors.redirect({ maxRedirections: 10 }),
    // undici compares ETags only, and would join two versions of a file that has just a date.
    (dispatch) => (asked, handler) => {
      const headers = asked.headers as IncomingHttpHeaders;
      const condition = headers.range && { "if-range": version() };
      return dispatch({ ...asked, headers: { ...headers, ...condition } }, handler);
    },
    interceptors.retry({
      maxRetries: 4,
      minTimeout: 1000 * retrySeconds,
      statusCodes: [408, 429, 500, 502, 503, 504],
      errorCodes: [
        "ECONNRESET",
        "ECONNREFUSED",
        "EPIPE",
        "ETIMEDOUT",
        "EAI_AGAIN",
        "UND_ERR_SOCKET",
        ...timeouts,
      ],
    }),
  );
}

/** Asks for what is missing of the file. Says whether it came with gzip as its encoding. */
async function fetchRest(transfer: Transfer, advance: Advance): Promise<boolean> {
  const { url, path, maxBytes, signal } = transfer;
  const part = await findPart(url);
  let version = part?.version;
  const dispatcher = withRetries(transfer, () => version ?? '"unknown"');
  const range = part && { range: `bytes=${part.size}-` };
  const asked = { "accept-encoding": "identity", "user-agent": "ortholab", ...range };
  const answer = request(url, { dispatcher, signal, headers: asked });
  // undici hears a stop only after its wait between two tries.
  if (signal) await Promise.race([answer, aborted(signal, answer)]);
  signal?.throwIfAborted();
  const response = await answer;
  const { statusCode: status, body } = response;
  const headers = response.headers as IncomingHttpHeaders;
  try {
    version = versionOf(headers);
    const [, from, whole] = /^bytes (\d+)-\d+\/(\d+)$/.exec(headers["content-range"] ?? "") ?? [];
    const resumes = status === 206 && version === part?.version && Number(from) === part?.size;
    if (String(headers["content-type"]).startsWith("text/html") && status === 200) {
      throw new Error("the server sent a web page instead of the file");
    }
    if (part && !resumes && [200, 206, 416].includes(status)) {
      await rm(part.path, { force: true });
      if (status !== 200) return await fetchRest(transfer, advance);
    }
    if (status !== 200 && !resumes) throw new Error(`the server answered ${status}`);

    const encoding = String(headers["content-encoding"] ?? "identity").toLowerCase();
    const isEncoded = encoding !== "identity";
    if (isEncoded && !/^(x-)?gzip$/.test(encoding)) {
      throw new Error(`the server encoded it with ${encoding}, though asked not to`);
    }
    const total = Number(resumes ? whole : headers["content-length"]);
    // A gzip file has its own checksum, which is met when it is read to its end.
    if (Number.isNaN(total) && !isEncoded && !/gz$/.test(path)) {
      throw new Error("the server stated no length, so a cut file could pass for a whole one");
    }
    const start = resumes ? part.size : 0;
    let size = start;
    if (total > maxBytes) throw tooLarge(maxBytes);
    async function* counted(): Chunks {
      for await (const chunk of limited(body, maxBytes, start)) {
        size += chunk.length;
        await advance(size, { total: total || undefined, note: `${Math.round(size / 1e6)} MB` });
        yield chunk;
      }
    }
    const kept = version ? partPath(url, version) : path;
    await pipeline(
      counted,
      createWriteStream(kept, { flags: resumes ? "r+" : "w", start, flush: true }),
    );
    if (size < total) throw new Error("the connection ended early");
    await rename(kept, path);
    return isEncoded;
  } finally {
    body.on("error", () => {}).destroy();
  }
}

/** Takes off gzip as an encoding. Some servers call a .gz file's own gzip so, and that one stays. */
async function decode({ path, maxBytes, signal }: Transfer): Promise<void> {
  const file = createReadStream(path, { signal });
  try {
    const [head, chunks] = await peek(gunzipped(file), 2);
    if (isGzip(head) || !/gz$/.test(path)) await writeAtomically(path, limited(chunks, maxBytes));
  } finally {
    file.destroy();
  }
}

function proxyAgent(): Dispatcher {
  const [httpProxy, httpsProxy] = ["http_proxy", "https_proxy"].map((name) => {
    const address = process.env[name] || process.env[name.toUpperCase()];
    // As for curl, "proxy:3128" is an address.
    return address && !address.includes("://") ? `http://${address}` : address;
  });
  const timeouts = { headersTimeout: SILENCE_MS, bodyTimeout: SILENCE_MS };
  // Most proxies open a tunnel to port 443 only, so plain HTTP is forwarded.
  return new EnvHttpProxyAgent({ httpProxy, httpsProxy, proxyTunnel: false, ...timeouts });
}

/**
 * Saves `url` as `path`, through the proxy that HTTPS_PROXY, HTTP_PROXY and NO_PROXY name. After a
 * cut it goes on where it was, in this run or a later one, if the server's file is still the same.
 */
export async function download(url: string, path: string, options: TransferOptions): Promise<void> {
  const { signal = currentHost().signal, maxBytes = MAX_BYTES, retrySeconds = 1 } = options;
  const keptBytes = async (): Promise<number> => (await findPart(url))?.size ?? 0;
  let furthest = await keptBytes();
  const plan = { label: `Downloading ${basename(path)}`, alreadyDone: furthest };
  let agent: Dispatcher | undefined;
  try {
    agent = proxyAgent();
    const transfer = { url, path, maxBytes, signal, retrySeconds, agent };
    const isEncoded = await runTask(plan, options, async (advance) => {
      for (;;) {
        try {
          return await fetchRest(transfer, advance);
        } catch (error) {
          // undici counts its tries over the whole file, but a download that gets further goes on.
          const size = await keptBytes();
          if (size <= furthest || signal?.aborted) throw error;
          furthest = size;
        }
      }
    });
    if (isEncoded) await decode(transfer);
  } catch (error) {
    signal?.throwIfAborted();
    const {
      message,
      code,
      statusCode = 0,
    } = error as NodeJS.ErrnoException & { statusCode?: number };
    const reason = statusCode >= 400 ? `the server answered ${statusCode}` : message || code;
    const advice = (await keptBytes()) > 0 ? " Run the command again to resume." : "";
    throw new InputError(`Could not download ${url}: ${reason}.${advice}`);
  } finally {
    await agent?.destroy();
  }
}
