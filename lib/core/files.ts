import { createHash, randomUUID } from "node:crypto";
import { once } from "node:events";
import { writeFile as writeToDescriptor, type Stats } from "node:fs";
import * as fs from "node:fs/promises";
import { hostname } from "node:os";
import { basename, dirname, isAbsolute, join, sep } from "node:path";
import { promisify } from "node:util";
import { InputError } from "./errors";

type Chunk = string | Uint8Array;
type Chunks = Iterable<Chunk> | AsyncIterable<Chunk>;
export type Content = Chunk | Chunks;
/** Moves a finished file to its place. */
type Rename = (finished: string, path: string) => Promise<void>;

/** NAME.ortholab_MACHINE_PROCESS_RANDOM.partial, which no user's own file is called. */
const PARTIAL_NAME = /\.ortholab_([0-9a-f]{8})_(\d+)_[0-9a-f]{8}\.partial$/;
const WEEK_MS = 7 * 24 * 3600 * 1000;
const MACHINE = createHash("sha256").update(hostname()).digest("hex").slice(0, 8);

const ignore = (): undefined => undefined;

export const chunksOf = (content: Content): Chunks =>
  typeof content === "string" || content instanceof Uint8Array ? [content] : content;

export const isDescriptor = (path: string): boolean =>
  /^\/(dev\/std(out|err)|(dev|proc\/self)\/fd\/\d+)$/.test(path);

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ESRCH";
  }
}

/** Removes what killed writers left in `folder`. Another machine's must have lain for a week. */
export async function removeAbandoned(folder: string): Promise<void> {
  for (const name of await fs.readdir(folder).catch(() => [])) {
    const [, machine, pid] = PARTIAL_NAME.exec(name) ?? [];
    const file = machine && (await fs.lstat(join(folder, name)).catch(ignore));
    if (file && (machine === MACHINE ? !isRunning(+pid) : Date.now() - file.mtimeMs > WEEK_MS)) {
      await fs.rm(join(folder, name)).catch(ignore);
    }
  }
}

/** Follows links to a file's own path, whose folder it makes, or to one of our descriptors. */
async function destinationOf(path: string): Promise<string | number> {
  await fs.mkdir(dirname(path), { recursive: true });
  const [folder, name] = [await fs.realpath(dirname(path)), basename(path)];
  if (/^\d+$/.test(name) && folder === (await fs.realpath("/dev/fd").catch(ignore))) return +name;
  const link = await fs.readlink(path).catch(ignore);
  if (link === undefined) return join(folder, name);
  return destinationOf(isAbsolute(link) ? link : folder + sep + link);
}

/** Goes on from where the descriptor stands, as the shell's > and >> expect. */
async function writeThrough(descriptor: number, chunks: Chunks): Promise<void> {
  // Node's own streams keep the order of what else is printed, and wait for a slow reader.
  const stream = descriptor === 1 ? process.stdout : descriptor === 2 && process.stderr;
  for await (const chunk of chunks) {
    if (!stream) await promisify(writeToDescriptor)(descriptor, chunk);
    else if (!stream.write(chunk)) await once(stream, "drain");
  }
}

let filesInProgress = 0;

/** Whether ending this process now would lose a file that is being saved. */
export const isSaving = (): boolean => filesInProgress > 0;

async function replaceFile(
  path: string,
  chunks: Chunks,
  rename: Rename,
  old?: Stats,
): Promise<void> {
  await removeAbandoned(dirname(path));
  const writer = `ortholab_${MACHINE}_${process.pid}_${randomUUID().slice(0, 8)}`;
  // Cut, so that the longest name that a folder allows can still be written.
  const partial = join(dirname(path), `${basename(path).slice(0, 60)}.${writer}.partial`);
  filesInProgress++;
  try {
    await fs.writeFile(partial, chunks, { flush: true, mode: old && 0o600 });
    if (old) {
      // Only root may set the owner, and some file systems keep none of the three.
      await fs.chown(partial, -1, old.gid).catch(ignore);
      await fs.chown(partial, old.uid, -1).catch(ignore);
      await fs.chmod(partial, old.mode & 0o777).catch(ignore);
    }
    await rename(partial, path);
  } finally {
    filesInProgress--;
    await fs.rm(partial, { force: true });
  }
}

/**
 * Writes beside `path` and renames, so that a kill, a full disk or an error from `content` leaves
 * the old file whole. The new file keeps the old one's permissions. A pipe, a device, /dev/stdout
 * and /dev/fd/N are written in place. `content` may be a stream or a generator of any size.
 * It replaces whatever is there, so a file that a user named goes through `writeOutput`.
 */
export async function writeAtomically(
  path: string,
  content: Content,
  rename: Rename = fs.rename,
): Promise<void> {
  const old = await fs.stat(path).catch((error: NodeJS.ErrnoException) => {
    if (error.code === "ELOOP") throw error;
    return undefined;
  });
  if (old?.isDirectory() || path === "" || path.endsWith(sep)) {
    throw new InputError(`Expected a file to write, but "${path}" is a folder.`);
  }
  const [destination, chunks] = [await destinationOf(path), chunksOf(content)];
  try {
    // A pipe is opened anew, for the descriptor that we inherit may be set not to wait.
    if (typeof destination === "number" && (destination <= 2 || !old?.isFIFO())) {
      await writeThrough(destination, chunks);
    } else if (old && !old.isFile()) await fs.writeFile(path, chunks);
    else await replaceFile(String(destination), chunks, rename, old);
  } catch (error) {
    // A failed write, as on a full disk, does not say which file it was.
    const failure = error as NodeJS.ErrnoException;
    if (["write", "fsync"].includes(failure?.syscall ?? "")) failure.message += ` '${path}'`;
    throw error;
  }
}
