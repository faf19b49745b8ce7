import { basename } from "node:path";
import { z } from "zod";
import { notify, type TaskOptions } from "../../lib/core/host";
import type { Embeddings } from "../../lib/core/language-data";
import { parseOptions, taskOptions } from "../../lib/core/options";
import { locate } from "../../lib/io/datasets/catalogue";
import { readBundledVectors } from "../../lib/io/formats/vector-bundle";
import { readVectors } from "../../lib/io/formats/vector-file";
import { stripTags, warnOfTags } from "./word-tags";

/** How `loadEmbeddings` reads a file. */
export interface EmbeddingsOptions extends TaskOptions {
  /** Keeps the first this many words, and reads no further. Default: all. */
  limit?: number;
  /** Of a file. Default: "utf-8". */
  encoding?: string;
  /**
   * Removes a tag (river_NOUN) or a prefix (/c/en/river, en:river) that most words of a file carry,
   * or all that a pattern matches. Of words that become equal, the first is kept. Default: false.
   */
  stripTags?: boolean | RegExp;
}

const schema = taskOptions.extend({
  limit: z
    .union([z.int().positive(), z.literal(Infinity)], "expected a whole number above 0")
    .optional(),
  encoding: z.string().optional(),
  stripTags: z
    .union([z.boolean(), z.instanceof(RegExp)], "expected true, false or a RegExp")
    .optional(),
});

/**
 * Reads named vectors (bundled: de, el, en, fi, it), or a word2vec, fastText or GloVe file: text or
 * binary, gzipped or not. The vectors are not normalised. See docs/formats.md.
 */
export async function loadEmbeddings(
  source: string,
  options: EmbeddingsOptions = {},
): Promise<Embeddings> {
  parseOptions("loadEmbeddings", schema, options);
  const path = locate("vectors", source);
  const name = basename(source);
  if (path !== source) {
    const read = path.endsWith(".int8.gz") ? readBundledVectors : readVectors;
    const { words, width, vectors } = await read(path, { ...options, encoding: "utf-8" });
    return { name, words, width, vectors };
  }
  const { format, ...found } = await readVectors(path, options);
  let embeddings = { name, ...found };
  if (options.stripTags) embeddings = stripTags(path, embeddings, options.stripTags);
  else warnOfTags(path, embeddings.words);
  notify(
    `Read ${path} as ${format}: ${embeddings.words.length} words, ${found.width} numbers each.`,
  );
  return embeddings;
}
