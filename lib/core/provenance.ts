import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fingerprint } from "./fingerprint";
import { packageRoot } from "./paths";

/** What made a result. It is plain data, and is saved with a model or a mapping. */
export interface Provenance {
  /** With the defaults filled in. A function is its source text, and a long list its hash. */
  options: Record<string, unknown>;
  seed: number;
  /** A hash of the corpora or vectors. */
  data: string;
  /** "native", "wasm", or "none" for a method that uses no tensors. */
  engine: string;
  /** Of ortholab. */
  version: string;
}

const { version } = JSON.parse(readFileSync(join(packageRoot, "package.json"), "utf8"));
/** These change how a run is watched or stored, and never its result. */
const INCIDENTAL = /^(signal|onProgress|warnings|cache|checkpoint|checkpointSeconds)$/;
const LONGEST_LIST = 16;

const shortHash = (value: unknown): string => fingerprint(value).slice(0, 16);

function describe(key: string, value: unknown): unknown {
  if (INCIDENTAL.test(key)) return undefined;
  if (typeof value === "function" || value === Infinity) return String(value);
  const isList = Array.isArray(value) || ArrayBuffer.isView(value);
  const { length } = isList ? (value as unknown[]) : [];
  return length > LONGEST_LIST ? `${length} items, hash ${shortHash(value)}` : value;
}

/** A list's own names are left out, since they may be those of files, which can lie anywhere. */
export const dataHash = (data: object): string =>
  shortHash(Array.isArray(data) ? data.map((part) => ({ ...part, name: undefined })) : data);

export function provenanceOf<Options extends { seed: number }>(
  options: Options,
  data: object,
  engine: string = "none",
): Provenance {
  const { seed, ...rest } = JSON.parse(JSON.stringify(options, describe));
  return { options: rest, seed, data: dataHash(data), engine, version };
}
