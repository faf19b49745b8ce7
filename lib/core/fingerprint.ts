import { createHash } from "node:crypto";

const sha256 = (content: string | Uint8Array): string =>
  createHash("sha256").update(content).digest("hex");

function canonical(_key: string, value: unknown): unknown {
  if (typeof value === "function" || value instanceof RegExp) return String(value);
  if (typeof value === "number" && !Number.isFinite(value)) return String(value);
  if (ArrayBuffer.isView(value)) {
    return sha256(new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
  }
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  if (Symbol.iterator in value) return [...(value as Iterable<unknown>)];
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** A hash of plain data, typed arrays, Maps and Sets. A function counts by its source text only. */
export function fingerprint(value: unknown): string {
  return sha256(JSON.stringify(value, canonical));
}
