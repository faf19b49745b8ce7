// The loaders of the bundled and the fetched data sets, whose forms are known.
import { z } from "zod";
import { InputError } from "../core/errors";
import type { TaskOptions } from "../core/host";
import type { Corpus, Dictionary, Embeddings } from "../core/language-data";
import { parseOptions, taskOptions } from "../core/options";
import { dataPath, DICTIONARY_PARTS, type DictionaryPart } from "./datasets/catalogue";
import { forEachLine } from "./formats/bytes";
import { respell } from "./formats/case-folding";
import { readBundledVectors } from "./formats/vector-bundle";
import { readWordPairs } from "./formats/word-pairs";
import { readWord2vec } from "./formats/word2vec";

/** How the words of a corpus are spelled. */
export interface NamedCorpusOptions extends TaskOptions {
  /** Default: true. */
  lowerCase?: boolean;
  /** Reads é as e, ά as α and ς as σ. Other scripts keep their letters. Default: false. */
  foldAccents?: boolean;
}

export const corpusSchema = taskOptions.extend({
  lowerCase: z.boolean().default(true),
  foldAccents: z.boolean().default(false),
});

/** Ties go by spelling, so that the order of a file's lines never changes a result. */
export function commonestFirst(name: string, counts: Map<string, number>): Corpus {
  const entries = [...counts].sort((a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1));
  return { name, words: entries.map(([word]) => word), counts: entries.map(([, count]) => count) };
}

/** The word counts of a corpus that `listData` names, such as "en" or "el", commonest first. */
export async function loadNamedCorpus(
  name: string,
  options: NamedCorpusOptions = {},
): Promise<Corpus> {
  const spelling = parseOptions("loadNamedCorpus", corpusSchema, options);
  const counts = new Map<string, number>();
  await forEachLine(dataPath("corpus", name), options, (line) => {
    const [written, count] = line.split("\t");
    const word = respell(written, spelling);
    counts.set(word, (counts.get(word) ?? 0) + Number(count));
  });
  return commonestFirst(name, counts);
}

/** How many vectors to read. */
export interface NamedEmbeddingsOptions extends TaskOptions {
  /** Keeps the first this many words, and reads no further. Default: all. */
  limit?: number;
}

export const embeddingsSchema = taskOptions.extend({
  limit: z
    .union([z.int().positive(), z.literal(Infinity)], "expected a whole number above 0")
    .optional(),
});

/** The vectors that `listData` names, such as "en-fasttext" or "de". They are not normalised. */
export async function loadNamedEmbeddings(
  name: string,
  options: NamedEmbeddingsOptions = {},
): Promise<Embeddings> {
  parseOptions("loadNamedEmbeddings", embeddingsSchema, options);
  const path = dataPath("vectors", name);
  const read = path.endsWith(".int8.gz") ? readBundledVectors : readWord2vec;
  return { name, ...(await read(path, options)) };
}

/** The "dev" or "test" pairs of a dictionary that `listData` names, such as "en-de". */
export async function loadNamedDictionary(name: string, part: DictionaryPart): Promise<Dictionary> {
  if (!DICTIONARY_PARTS.includes(part)) {
    throw new InputError(`Say which part of the dictionary "${name}" to read: "dev" or "test".`);
  }
  return readWordPairs(dataPath("dictionary", name, part), {});
}
