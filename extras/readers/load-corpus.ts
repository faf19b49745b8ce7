import { basename } from "node:path";
import { z } from "zod";
import { notify, type TaskOptions } from "../../lib/core/host";
import type { Corpus } from "../../lib/core/language-data";
import { parseOptions, taskOptions } from "../../lib/core/options";
import { locate } from "../../lib/io/datasets/catalogue";
import { respell } from "../../lib/io/formats/case-folding";
import { OTHER_COLUMNS } from "./columns";
import { readWordCounts } from "./corpus-file";

/**
 * What a column of a word list holds. A "score" is a relative frequency, such as one per million.
 * "text" stands alone, and reads the file as running text.
 */
export type CorpusColumn =
  "word" | "count" | "rank" | "score" | "tag" | "language" | "skip" | "text";

/** How `loadCorpus` reads a file and spells its words. */
export interface CorpusOptions extends TaskOptions {
  /** Default: true. */
  lowerCase?: boolean;
  /** Reads é as e, ά as α and ς as σ. Other scripts keep their letters. Default: false. */
  foldAccents?: boolean;
  /** Of a file. Default: "utf-8". */
  encoding?: string;
  /** A file's columns in order, such as ["rank", "count", "word"]. Default: told from the file. */
  columns?: readonly CorpusColumn[];
}

const schema = taskOptions.extend({
  lowerCase: z.boolean().default(true),
  foldAccents: z.boolean().default(false),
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
  const settings = parseOptions("loadCorpus", schema, options);
  const path = locate("corpus", source);
  if (path !== source) options = { ...options, encoding: "utf-8", columns: ["word", "count"] };
  const { counts: spellings, format } = await readWordCounts(path, options);
  const counts = new Map<string, number>();
  for (const [spelling, count] of spellings) {
    const word = respell(spelling, settings);
    counts.set(word, (counts.get(word) ?? 0) + count);
  }
  if (path === source) notify(`Read ${path} as ${format}: ${counts.size} distinct words.`);
  // Ties go by spelling, so that the order of the lines never changes a result.
  const entries = [...counts].sort((a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1));
  return {
    name: basename(source),
    words: entries.map(([word]) => word),
    counts: wholeCounts(entries.map(([, count]) => count)),
  };
}
