import { basename } from "node:path";
import type { TextDecoder } from "node:util";
import { z } from "zod";
import type { TaskOptions } from "../core/host";
import { parseOptions } from "../core/options";
import { peek, readBytes, type Chunks } from "./formats/bytes";
import { locate } from "./datasets/catalogue";
import { LIMITS } from "./formats/limits";
import { readerOptions } from "./formats/reader-options";
import { createDecoder } from "./formats/text-lines";
import type { Embeddings } from "../core/language-data";
import { readBinaryRows } from "./formats/vector-binary";
import { readBundledVectors } from "./formats/vector-bundle";
import { vectorLayout } from "./formats/vector-layout";
import { VectorTable } from "./formats/vector-table";
import { readTextRows } from "./formats/vector-text";

export interface EmbeddingsOptions extends TaskOptions {
  /** Keeps the first this many words, and reads no further. Default: all. */
  limit?: number;
  /** Default: "utf-8". */
  encoding?: string;
}

const schema = readerOptions.extend({
  limit: z
    .union([z.int().positive(), z.literal(Infinity)], "expected a whole number above 0")
    .default(Infinity),
});

async function* asUtf8(chunks: Chunks, decoder: TextDecoder): Chunks {
  for await (const chunk of chunks) yield Buffer.from(decoder.decode(chunk, { stream: true }));
}

async function* skipBytes(chunks: Chunks, count: number): Chunks {
  for await (const chunk of chunks) {
    yield chunk.subarray(Math.max(0, count));
    count -= chunk.length;
  }
}

/** Reads named vectors, or a word2vec, fastText or GloVe file: text or binary, gzipped or not. */
export async function loadEmbeddings(
  source: string,
  options: EmbeddingsOptions = {},
): Promise<Embeddings> {
  const { limit, encoding } = parseOptions("loadEmbeddings", schema, options);
  const path = locate("vectors", source);
  const name = basename(source);
  const isNamed = path !== source;
  let decoder = createDecoder(isNamed ? "utf-8" : encoding, { fatal: false });
  return readBytes(path, options, async (bytes) => {
    if (isNamed && path.endsWith(".int8.gz")) return readBundledVectors(name, bytes, limit);
    // Rows are parsed as bytes, which needs an encoding whose spaces and digits are ASCII's.
    if (decoder.encoding.startsWith("utf-16")) {
      bytes = asUtf8(bytes, decoder);
      decoder = createDecoder("utf-8", { fatal: false });
    }
    const [head, chunks] = await peek(bytes, LIMITS.line);
    const { binary, width, declared, firstByte, firstLine } = vectorLayout(path, head);
    const table = new VectorTable({ path, width, declared, limit, decoder });
    const rows = skipBytes(chunks, firstByte);
    await (binary ? readBinaryRows(table, rows) : readTextRows(table, rows, firstLine));
    return table.finish(name);
  });
}
