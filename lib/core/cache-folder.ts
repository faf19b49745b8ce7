// The cache's files: each is a checksum, then a value in V8's serialisation.
import { createHash } from "node:crypto";
import { readFileSync, utimesSync } from "node:fs";
import { readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { InputError } from "./errors";
import { writeAtomically } from "./files";
import { homePath } from "./paths";

export interface CacheEntry {
  name: string;
  bytes: number;
  usedAt: number;
}

const CHECKSUM_BYTES = 32;
/** The folder may be a user's own, so no file of another name is ever counted or removed. */
const ENTRY_NAME = /^[a-z-]+-[0-9a-f]{64}(\.stopped)?$/;

const checksum = (bytes: Uint8Array): Buffer => createHash("sha256").update(bytes).digest();

export function cachePath(name = ""): string {
  return join(process.env.ORTHOLAB_CACHE || homePath("cache"), name);
}

export function cacheLimitBytes(): number {
  const given = process.env.ORTHOLAB_CACHE_MB || "2000";
  if (Number(given) >= 0) return Number(given) * 1e6;
  throw new InputError(`Expected a number of megabytes in ORTHOLAB_CACHE_MB, got "${given}".`);
}

/** Undefined for an entry that is missing, damaged, or written by a newer Node. */
export function readEntry<T>(name: string): { value: T } | undefined {
  let found;
  try {
    const entry = readFileSync(cachePath(name));
    const body = entry.subarray(CHECKSUM_BYTES);
    if (!checksum(body).equals(entry.subarray(0, CHECKSUM_BYTES))) return undefined;
    found = { value: deserialize(body) as T };
    utimesSync(cachePath(name), new Date(), new Date());
  } catch {
    // An entry in a folder that cannot be written still serves.
  }
  return found;
}

/** The most recently used first. */
export async function listEntries(): Promise<CacheEntry[]> {
  const entries: CacheEntry[] = [];
  for (const name of await readdir(cachePath()).catch(() => [])) {
    const file = ENTRY_NAME.test(name) && (await stat(cachePath(name)).catch(() => undefined));
    if (file) entries.push({ name, bytes: file.size, usedAt: file.mtimeMs });
  }
  return entries.sort((a, b) => b.usedAt - a.usedAt);
}

export const removeEntry = (name: string): Promise<void> => rm(cachePath(name), { force: true });

/** Listing the folder takes longer than writing a small entry, so it waits until this share of the limit is new. */
const SLACK = 0.01;
let bytesSinceListing = Infinity;

/** Stores a value, then removes the entries that have gone longest unused until the rest fit. */
export async function writeEntry(name: string, value: unknown): Promise<void> {
  const body = serialize(value);
  await writeAtomically(cachePath(name), [checksum(body), body]);
  if ((bytesSinceListing += body.length) < SLACK * cacheLimitBytes()) return;
  bytesSinceListing = 0;
  let room = cacheLimitBytes() - body.length;
  for (const entry of await listEntries()) {
    if (entry.name !== name && (room -= entry.bytes) < 0) await removeEntry(entry.name);
  }
}

let behind: Promise<unknown> = Promise.resolve();

/** Takes the value as it is now, and does not wait. A failure costs only time, so nothing reports it. */
export function writeBehind(name: string, value: unknown): void {
  behind = Promise.allSettled([behind, writeEntry(name, value)]).then(() => {});
}

/** The end of every `writeBehind` so far. */
export const entriesWritten = (): Promise<unknown> => behind;
