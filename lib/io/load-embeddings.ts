import { basename } from "node:path";
import { z } from "zod";
import type { TaskOptions } from "../core/host";
import type { Embeddings } from "../core/language-data";
import { parseOptions, taskOptions } from "../core/options";
import { locate } from "./datasets/catalogue";
import { readBundledVectors } from "./formats/vector-bundle";
import { readVectors } from "./formats/vector-file";

export interface EmbeddingsOptions extends TaskOptions {
  /** Keeps the first this many words, and reads no further. Default: all. */
  limit?: number;
  /** Default: "utf-8". */
  encoding?: string;
}

const schema = taskOptions.extend({
  limit: z
    .union([z.int().positive(), z.literal(Infinity)], "expected a whole number above 0")
    .optional(),
  encoding: z.string().optional(),
});

/** Reads named vectors, or a word2vec, fastText or GloVe file: text or binary, gzipped or not. */
export async function loadEmbeddings(
  source: string,
  options: EmbeddingsOptions = {},
): Promise<Embeddings> {
  parseOptions("loadEmbeddings", schema, options);
  const path = locate("vectors", source);
  if (path !== source) options = { ...options, encoding: "utf-8" };
  const read = path !== source && path.endsWith(".int8.gz") ? readBundledVectors : readVectors;
  return { name: basename(source), ...(await read(path, options)) };
}
