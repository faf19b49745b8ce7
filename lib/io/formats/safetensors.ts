// The format: the header's length in 8 bytes, a JSON header, then the numbers, little-endian.
import { createHash } from "node:crypto";

export interface StoredTensor {
  shape: number[];
  values: Float32Array;
}

export interface Safetensors {
  metadata: Record<string, string>;
  tensors: Map<string, StoredTensor>;
}

interface HeaderEntry {
  dtype: string;
  shape: number[];
  data_offsets: [start: number, end: number];
}

const LENGTH_BYTES = 8;

export function encodeSafetensors({ metadata, tensors }: Safetensors): Uint8Array[] {
  const header: Record<string, unknown> = { __metadata__: metadata };
  let end = 0;
  const data = [...tensors].map(([name, { shape, values }]) => {
    header[name] = { dtype: "F32", shape, data_offsets: [end, (end += values.byteLength)] };
    return new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
  });
  const json = JSON.stringify(header);
  // Spaces pad the header, so that the numbers start on a multiple of 8 bytes.
  const padded = Buffer.from(json + " ".repeat(-Buffer.byteLength(json) & 7));
  const length = Buffer.alloc(LENGTH_BYTES);
  length.writeBigUInt64LE(BigInt(padded.length));
  return [length, padded, ...data];
}

/** Reads a file of float32 tensors, and throws if it is anything else. */
export function decodeSafetensors(file: Buffer): Safetensors {
  const dataStart = LENGTH_BYTES + Number(file.readBigUInt64LE());
  if (dataStart > file.length) throw new Error("its header is cut short");
  const { __metadata__: metadata = {}, ...entries } = JSON.parse(
    file.toString("utf8", LENGTH_BYTES, dataStart),
  );
  const tensors = new Map<string, StoredTensor>();
  for (const [name, entry] of Object.entries<HeaderEntry>(entries)) {
    const [start, end] = entry.data_offsets.map((offset) => dataStart + offset);
    if (entry.dtype !== "F32") throw new Error(`${name} is ${entry.dtype}, not F32`);
    if (end > file.length) throw new Error(`${name} is cut short`);
    const values = new Float32Array(new Uint8Array(file.subarray(start, end)).buffer);
    tensors.set(name, { shape: entry.shape, values });
  }
  return { metadata, tensors };
}

/** The format has none of its own, so our files keep this one in their metadata. */
export function checksum(description: string, tensors: Map<string, StoredTensor>): string {
  const hash = createHash("sha256").update(description);
  for (const name of [...tensors.keys()].sort()) hash.update(tensors.get(name)!.values);
  return hash.digest("hex");
}
