import { createHash, randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { join, sep } from "node:path";

/** The source's folders lie side by side here, in a checkout and in dist/ alike. */
export const LIBRARY_ROOT: string = join(__dirname, "..", "..");
/** All code that computes. */
const LIBRARY = ["lib", "extras"].map((home) => join(LIBRARY_ROOT, home, sep));

export const isInLibrary = (file: string): boolean => LIBRARY.some((home) => file.startsWith(home));

const sha256 = (content: string | Uint8Array): string =>
  createHash("sha256").update(content).digest("hex");

function canonical(value: unknown): unknown {
  if (value instanceof RegExp) return String(value);
  if (typeof value === "number" && !Number.isFinite(value)) return String(value);
  if (ArrayBuffer.isView(value)) {
    return sha256(new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
  }
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  if (Symbol.iterator in value) return [...(value as Iterable<unknown>)];
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** Holds the place of a list of words or counts, which JSON writes far faster with no replacer. */
const LIST = randomUUID();

const isPlainList = (value: unknown): boolean =>
  Array.isArray(value) && value.every((item) => typeof item === "string" || Number.isFinite(item));

/** A hash of plain data, typed arrays, Maps and Sets. A function counts as `describe` gives it. */
export function fingerprint(
  value: unknown,
  describe: (closure: unknown, key: string) => unknown = (closure) => String(closure),
): string {
  const lists: string[] = [];
  function replace(key: string, part: unknown): unknown {
    if (!isPlainList(part))
      return typeof part === "function" ? describe(part, key) : canonical(part);
    lists.push(JSON.stringify(part));
    return LIST;
  }
  const parts = JSON.stringify(value, replace).split(`"${LIST}"`);
  return sha256(parts.map((part, at) => part + (lists[at] ?? "")).join(""));
}

/** Each file is read once, so a later rebuild does not rename the code that is still running. */
const moduleHashes = new WeakMap<NodeJS.Module, string>();

function hashOfModule(loaded: NodeJS.Module): string {
  if (!moduleHashes.has(loaded)) moduleHashes.set(loaded, sha256(readFileSync(loaded.filename)));
  return moduleHashes.get(loaded)!;
}

/** A hash of `root` and every module of this library that it loads, directly or not. */
export function codeFingerprint(root: NodeJS.Module): string {
  const modules = new Set([root]);
  for (const { children } of modules) {
    for (const child of children) if (isInLibrary(child.filename)) modules.add(child);
  }
  const inOrder = [...modules].sort((a, b) => (a.filename < b.filename ? -1 : 1));
  return fingerprint(inOrder.map(hashOfModule));
}
