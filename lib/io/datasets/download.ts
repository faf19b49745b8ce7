import { createReadStream, createWriteStream } from "node:fs";
import { rename, rm } from "node:fs/promises";
import type { IncomingHttpHeaders } from "node:http";
import { basename } from "node:path";
import { pipeline } from "node:stream/promises";
import { setTimeout } from "node:timers/promises";
import { EnvHttpProxyAgent, interceptors, request, type Dispatcher } from "undici";
import { InputError } from "../../core/errors";
import { writeAtomically } from "../../core/files";
import { currentHost, type TaskOptions } from "../../core/host";
import { runTask, type Advance } from "../../core/task";
import { gunzipped, isGzip, peek, type Chunks } from "../formats/bytes";
import { LIMITS } from "../formats/limits";
import { findPart, partPath, versionOf } from "./resumable";

export interface TransferOptions extends TaskOptions {
  maxBytes?: number;
  /** The wait after a failure, which doubles with each that follows it. Default: 1. */
  retrySeconds?: number;
}

/** Tries in a row that bring the download no further. */
const MAX_TRIES = 5;
const SILENCE_MS = 60_000;
const BUSY_STATUS = [408, 429, 500, 502, 503, 504];
const PASSING_FAULT = /^(ECONN|EPIPE|ETIMEDOUT|EAI_AGAIN|UND_ERR_(SOCKET|RES_CONTENT|.*TIMEOUT))/;

/** A fault that another try may not meet. */
const transient = (reason: string): Error =>
  Object.assign(new Error(reason), { code: "ECONNRESET" });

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
  dispatcher: Dispatcher;
}

/** Asks once for what is missing of the file. Says whether it came with gzip as its encoding. */
async function tryOnce(transfer: Transfer, advance: Advance): Promise<boolean> {
  const { url, path, maxBytes, signal, dispatcher } = transfer;
  const part = await findPart(url);
  const range = part && { range: `bytes=${part.size}-`, "if-range": part.version };
  const asked = { "accept-encoding": "identity", "user-agent": "ortholab", ...range };
  const response = await request(url, { dispatcher, signal, headers: asked });
  const { statusCode: status, body } = response;
  const headers = response.headers as IncomingHttpHeaders;
  try {
    const version = versionOf(headers);
    const [, from, whole] = /^bytes (\d+)-\d+\/(\d+)$/.exec(headers["content-range"] ?? "") ?? [];
    const resumes = status === 206 && version === part?.version && Number(from) === part?.size;
    if (BUSY_STATUS.includes(status)) throw transient(`the server answered ${status}`);
    if (String(headers["content-type"]).startsWith("text/html") && status === 200) {
      throw new Error("the server sent a web page instead of the file");
    }
    if (part && !resumes && [200, 206, 416].includes(status)) {
      await rm(part.path, { force: true });
      if (status !== 200) throw transient("the file changed on the server");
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
    if (size < total) throw transient("the connection ended early");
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
  const {
    signal = currentHost().signal,
    maxBytes = LIMITS.downloadBytes,
    retrySeconds = 1,
  } = options;
  const keptBytes = async (): Promise<number> => (await findPart(url))?.size ?? 0;
  let furthest = await keptBytes();
  const plan = { label: `Downloading ${basename(path)}`, alreadyDone: furthest };
  let agent: Dispatcher | undefined;
  try {
    agent = proxyAgent();
    const dispatcher = agent.compose(interceptors.redirect({ maxRedirections: 10 }));
    const transfer = { url, path, maxBytes, signal, dispatcher };
    const isEncoded = await runTask(plan, options, async (advance) => {
      for (let tries = 1; ; tries++) {
        try {
          return await tryOnce(transfer, advance);
        } catch (error) {
          const size = await keptBytes();
          if (size > furthest) [furthest, tries] = [size, 1];
          const { code = "" } = error as NodeJS.ErrnoException;
          if (tries === MAX_TRIES || !PASSING_FAULT.test(code)) throw error;
          await advance(size, { note: "trying again" });
          await setTimeout(1000 * retrySeconds * 2 ** (tries - 1), undefined, { signal });
        }
      }
    });
    if (isEncoded) await decode(transfer);
  } catch (error) {
    signal?.throwIfAborted();
    const { message, code } = error as NodeJS.ErrnoException;
    const advice = (await keptBytes()) > 0 ? " Run the command again to resume." : "";
    throw new InputError(`Could not download ${url}: ${message || code}.${advice}`);
  } finally {
    await agent?.destroy();
  }
}
