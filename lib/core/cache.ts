import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname, join, sep } from "node:path";
import { deserialize, serialize } from "node:v8";
import { writeAtomically } from "./files";
import { fingerprint } from "./fingerprint";
import { warn } from "./host";
import { homePath } from "./paths";

export interface CacheOptions {
  /** False computes the result again and stores nothing. Default: true. */
  cache?: boolean;
  /** Lets a call with a function among its options be cached. Change it when the function does. */
  cacheKey?: string;
}

export type Cached = <T>(
  inputs: Record<string, unknown>,
  options: CacheOptions,
  compute: () => Promise<T>,
) => Promise<T>;

const LIBRARY = dirname(__dirname) + sep;
const CHECKSUM_BYTES = 32;

const checksum = (bytes: Uint8Array): Buffer => createHash("sha256").update(bytes).digest();

/** A hash of `root` and every module of this library that it loads, directly or not. */
export function codeFingerprint(root: NodeJS.Module): string {
  const modules = new Set([root]);
  for (const { children } of modules) {
    for (const child of children) if (child.filename.startsWith(LIBRARY)) modules.add(child);
  }
  const files = [...modules].map(({ filename }) => filename).sort();
  return fingerprint(files.map((file) => new Uint8Array(readFileSync(file))));
}

export function cachePath(name: string): string {
  return join(process.env.ORTHOLAB_CACHE || homePath("cache"), name);
}

function holdsFunction(value: unknown): boolean {
  if (typeof value === "function") return true;
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return false;
  return Object.values(value).some(holdsFunction);
}

/** Undefined for an entry that is missing, damaged, or written by a newer Node. */
async function readEntry<T>(path: string): Promise<{ value: T } | undefined> {
  try {
    const entry = await readFile(path);
    const body = entry.subarray(CHECKSUM_BYTES);
    if (!checksum(body).equals(entry.subarray(0, CHECKSUM_BYTES))) return undefined;
    return { value: deserialize(body) as T };
  } catch {
    return undefined;
  }
}

/**
 * A cache for the plain data that `owner` computes, keyed on the inputs and on the code of `owner`
 * and all that it imports. Call it at the top level of that module: the code is read at once, so
 * that a later rebuild cannot file the old code's results under the new code's key.
 */
export function resultCache(name: string, owner: NodeJS.Module): Cached {
  const code = codeFingerprint(owner);
  return async <T>(
    inputs: Record<string, unknown>,
    { cache = true, cacheKey }: CacheOptions,
    compute: () => Promise<T>,
  ): Promise<T> => {
    if (!cache || (cacheKey === undefined && holdsFunction(inputs))) return compute();
    const path = cachePath(`${name}-${fingerprint({ code, inputs, cacheKey })}`);
    const entry = await readEntry<T>(path);
    if (entry) return entry.value;
    const value = await compute();
    const body = serialize(value);
    await writeAtomically(path, [checksum(body), body]).catch((error: Error) =>
      warn(`The result was not cached: ${error.message}`),
    );
    return value;
  };
}
