import { basename } from "node:path";
import { z } from "zod";
import { notify } from "../../lib/core/host";
import type { Embeddings } from "../../lib/core/language-data";
import { parseOptions } from "../../lib/core/options";
import {
  embeddingsSchema,
  loadNamedEmbeddings,
  type NamedEmbeddingsOptions,
} from "../../lib/io/named-data";
import { isDataName } from "./locate";
import { readVectors } from "./vector-file";
import { stripTags, warnOfTags } from "./word-tags";

/** How `loadEmbeddings` reads a file. */
export interface EmbeddingsOptions extends NamedEmbeddingsOptions {
  /** Of a file. Default: "utf-8". */
  encoding?: string;
  /**
   * Removes a tag (river_NOUN) or a prefix (/c/en/river, en:river) that most words of a file carry,
   * or all that a pattern matches. Of words that become equal, the first is kept. Default: false.
   */
  stripTags?: boolean | RegExp;
}

const schema = embeddingsSchema.extend({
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
  if (isDataName("vectors", source)) {
    const { limit, signal, onProgress } = options;
    return loadNamedEmbeddings(source, { limit, signal, onProgress });
  }
  const { format, ...found } = await readVectors(source, options);
  let embeddings = { name: basename(source), ...found };
  if (options.stripTags) embeddings = stripTags(source, embeddings, options.stripTags);
  else warnOfTags(source, embeddings.words);
  notify(
    `Read ${source} as ${format}: ${embeddings.words.length} words, ${found.width} numbers each.`,
  );
  return embeddings;
}
