import { createReadStream, type Stats } from "node:fs";
import { stat } from "node:fs/promises";
import { basename } from "node:path";
import { addAbortSignal, pipeline, type Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { InputError } from "../../core/errors";
import { currentHost, type TaskOptions } from "../../core/host";
import { runTask } from "../../core/task";

const LINE_FEED = 0x0a;
const CHUNK_BYTES = 1 << 20;
/** A smaller file is read before anyone could look at a progress bar. */
const PROGRESS_FROM_BYTES = 20_000_000;

export type Chunks = AsyncIterable<Buffer>;

/** At least the first `bytes` of a stream, if it has that many, and the whole stream again. */
export async function peek(chunks: Chunks, bytes: number): Promise<[head: Buffer, all: Chunks]> {
  const iterator = chunks[Symbol.asyncIterator]();
  const taken: Buffer[] = [];
  for (let size = 0; size < bytes;) {
    const { done, value } = await iterator.next();
    if (done) break;
    taken.push(value);
    size += value.length;
  }
  async function* all(): Chunks {
    yield* taken;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  return [Buffer.concat(taken), all()];
}

export const isGzip = (head: Buffer): boolean => head[0] === 0x1f && head[1] === 0x8b;

// An error in either stream reaches whoever reads the last, so the callback has nothing to do.
export const gunzipped = (chunks: Chunks): Chunks =>
  pipeline(chunks, createGunzip({ chunkSize: CHUNK_BYTES }), () => {});

export type OpenFile = (path: string, entry: Stats) => Readable & { bytesRead: number };

export const openFile: OpenFile = (path) => createReadStream(path, { highWaterMark: CHUNK_BYTES });

/**
 * Gives `consume` the bytes of a file, gzipped or not, under a progress bar.
 * Nothing is read past the point where `consume` returns.
 */
export async function readBytes<T>(
  path: string,
  { signal = currentHost().signal, onProgress }: TaskOptions,
  consume: (chunks: Chunks) => Promise<T>,
  open = openFile,
): Promise<T> {
  const entry = await stat(path);
  if (entry.isDirectory()) throw new InputError(`Expected a file, but ${path} is a folder.`);
  if (entry.size < PROGRESS_FROM_BYTES) onProgress ??= () => {};
  const plan = { label: `Reading ${basename(path)}`, total: entry.size };
  return runTask(plan, { signal, onProgress }, async (advance) => {
    const file = open(path, entry);
    if (signal) addAbortSignal(signal, file);
    async function* reported(): Chunks {
      const [head, chunks] = await peek(file, 2);
      for await (const chunk of isGzip(head) ? gunzipped(chunks) : chunks) {
        await advance(file.bytesRead);
        yield chunk;
      }
    }
    try {
      return await consume(reported());
    } catch (error) {
      signal?.throwIfAborted();
      const { code, message } = error as NodeJS.ErrnoException;
      if (!String(code).startsWith("Z_")) throw error;
      throw new InputError(`${path} is not a whole gzip file (${message}).`);
    } finally {
      file.destroy();
    }
  });
}

/**
 * The lines that each chunk ends, without their line feeds. A line that passes `maxBytes` before it
 * ends is given as far as it came, for the caller to refuse.
 */
export async function* byteLines(chunks: Chunks, maxBytes = Infinity): AsyncIterable<Buffer[]> {
  let unfinished: Buffer = Buffer.alloc(0);
  for await (const chunk of chunks) {
    const bytes = Buffer.concat([unfinished, chunk]);
    const lines: Buffer[] = [];
    let start = 0;
    for (let end; (end = bytes.indexOf(LINE_FEED, start)) >= 0; start = end + 1) {
      lines.push(bytes.subarray(start, end));
    }
    unfinished = bytes.subarray(start);
    yield lines;
    if (unfinished.length > maxBytes) break;
  }
  if (unfinished.length > 0) yield [unfinished];
}

/** Calls `visit` with each line of a data set in UTF-8. */
export function forEachLine(
  path: string,
  options: TaskOptions,
  visit: (line: string) => void,
): Promise<void> {
  return readBytes(path, options, async (chunks) => {
    for await (const lines of byteLines(chunks)) for (const line of lines) visit(line.toString());
  });
}
