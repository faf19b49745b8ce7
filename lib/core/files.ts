import { randomUUID } from "node:crypto";
import { mkdir, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { InputError } from "./errors";

type Chunk = string | Uint8Array;

/**
 * Writes beside `path` and renames, so that a kill, a full disk or an error from `content`
 * leaves the old file whole. `content` may be a stream or a generator of any size.
 */
export async function writeAtomically(
  path: string,
  content: Chunk | Iterable<Chunk> | AsyncIterable<Chunk>,
): Promise<void> {
  // A rename would put a file in the place of a link, a pipe or a device.
  const old = await stat(path).catch(() => undefined);
  if (old && !old.isFile()) {
    throw new InputError(`Expected a file to write, but "${path}" is a folder, pipe or device.`);
  }
  if (old) path = await realpath(path);
  await mkdir(dirname(path), { recursive: true });
  const partial = `${path}.${randomUUID().slice(0, 8)}.partial`;
  try {
    await writeFile(partial, content, { flush: true });
    await rename(partial, path);
  } catch (error) {
    // A failed write, as on a full disk, does not say which file it was.
    const failure = error as NodeJS.ErrnoException;
    if (["write", "fsync"].includes(failure?.syscall ?? "")) failure.message += ` '${path}'`;
    throw error;
  } finally {
    await rm(partial, { force: true });
  }
}
