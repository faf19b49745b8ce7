import { buffer } from "node:stream/consumers";
import { InputError } from "../../core/errors";
import type { TaskOptions } from "../../core/host";
import { readBytes } from "./bytes";
import type { Embeddings } from "../../core/language-data";

const VERSION = 1;

/** The bundled form: a line of JSON, a float32 scale for each row, then the rows as int8. */
export async function readBundledVectors(
  path: string,
  { limit, ...task }: TaskOptions & { limit?: number },
): Promise<Omit<Embeddings, "name">> {
  const bytes = await readBytes(path, task, buffer);
  const scalesAt = bytes.indexOf("\n") + 1;
  const header: { version: number; width: number; words: string[] } = JSON.parse(
    bytes.toString("utf8", 0, scalesAt),
  );
  if (header.version !== VERSION) {
    throw new InputError(`Expected bundled vectors of version ${VERSION}, got ${header.version}.`);
  }
  const { width } = header;
  const words = header.words.slice(0, limit);
  const steps = new Int8Array(bytes.buffer, bytes.byteOffset + scalesAt + 4 * header.words.length);
  const vectors = new Float32Array(words.length * width);
  for (let row = 0; row < words.length; row++) {
    const scale = bytes.readFloatLE(scalesAt + 4 * row);
    for (let at = row * width; at < (row + 1) * width; at++) vectors[at] = scale * steps[at];
  }
  return { words, width, vectors };
}
