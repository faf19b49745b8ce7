import { basename } from "node:path";
import { z } from "zod";
import { notify } from "../../lib/core/host";
import type { Corpus } from "../../lib/core/language-data";
import { parseOptions } from "../../lib/core/options";
import {
  commonestFirst,
  corpusSchema,
  loadNamedCorpus,
  type NamedCorpusOptions,
} from "../../lib/io/named-data";
import { respell, type Spelling } from "../../lib/io/formats/case-folding";
import { casingLanguageOf, lowerCased } from "../text/casing";
import { casedKey, ordinarySpelling, withCedillas } from "../text/normalisation";
import { OTHER_COLUMNS } from "./columns";
import { readWordCounts } from "./corpus-file";
import { isDataName } from "./locate";

/**
 * What a column of a word list holds. A "score" is a relative frequency, such as one per million.
 * "text" stands alone, and reads the file as running text.
 */
export type CorpusColumn =
  "word" | "count" | "rank" | "score" | "tag" | "language" | "skip" | "text";

/** How `loadCorpus` reads a file and spells its words. */
export interface CorpusOptions extends NamedCorpusOptions {
  /** Of a file. Default: "utf-8". */
  encoding?: string;
  /** A file's columns in order, such as ["rank", "count", "word"]. Default: told from the file. */
  columns?: readonly CorpusColumn[];
}

const schema = corpusSchema.extend({
  encoding: z.string().optional(),
  columns: z
    .array(z.enum(["word", ...OTHER_COLUMNS, "text"]))
    .refine(
      (names) =>
        names.includes("text")
          ? names.length === 1
          : names.filter((name) => name === "word").length === 1,
      'expected "word" once, or "text" alone',
    )
    .optional(),
});

/** Adds up the spellings of each word, under the commonest of them. */
function countsByWord(
  spellings: Map<string, number>,
  { lowerCase, foldAccents }: Spelling,
): Map<string, number> {
  const language = casingLanguageOf(spellings.keys());
  const words = new Map<string, { spelling: string; most: number; total: number }>();
  for (const [typed, count] of spellings) {
    const cased = ordinarySpelling(lowerCase ? lowerCased(typed, language) : typed);
    const spelling = respell(cased, { lowerCase, foldAccents });
    const key = withCedillas(casedKey(spelling));
    const word = words.get(key) ?? { spelling, most: count, total: 0 };
    if (count > word.most || (count === word.most && spelling < word.spelling)) {
      Object.assign(word, { spelling, most: count });
    }
    word.total += count;
    words.set(key, word);
  }
  return new Map([...words.values()].map(({ spelling, total }) => [spelling, total]));
}

/** Scales relative frequencies, sorted from the largest, so that the smallest has three digits. */
function wholeCounts(counts: number[]): number[] {
  if (counts.every(Number.isInteger)) return counts;
  const digits = Math.min(Math.log10(100 / counts.at(-1)!), Math.log10(1e12 / counts[0]));
  const scale = 10 ** Math.min(300, Math.ceil(digits));
  return counts.map((count) => Math.max(1, Math.round(count * scale)));
}

/**
 * Reads a named corpus (bundled: da, de, el, en, es, fi, fr, it, nl, pt, sv) or a file: running
 * text, a word list, a frequency list, HTML, JSON Lines, CoNLL-U or a Hunspell list. Gives its
 * words commonest first, with whole counts. See docs/formats.md.
 */
export async function loadCorpus(source: string, options: CorpusOptions = {}): Promise<Corpus> {
  const { encoding, columns, ...settings } = parseOptions("loadCorpus", schema, options);
  if (isDataName("corpus", source)) return loadNamedCorpus(source, settings as NamedCorpusOptions);
  const { counts: spellings, format } = await readWordCounts(source, {
    ...options,
    encoding,
    columns,
  });
  const counts = countsByWord(spellings, settings);
  notify(`Read ${source} as ${format}: ${counts.size} distinct words.`);
  const corpus = commonestFirst(basename(source), counts);
  return { ...corpus, counts: wholeCounts(corpus.counts) };
}
