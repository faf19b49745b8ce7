import { basename } from "node:path";
import { z } from "zod";
import type { TaskOptions } from "../core/host";
import type { Corpus } from "../core/language-data";
import { parseOptions, taskOptions } from "../core/options";
import { locate } from "./datasets/catalogue";
import { respell } from "./formats/case-folding";
import { readWordCounts } from "./formats/corpus-file";

export interface CorpusOptions extends TaskOptions {
  /** Default: true. */
  lowerCase?: boolean;
  /** Reads é as e, ά as α and ς as σ. Other scripts keep their letters. Default: false. */
  foldAccents?: boolean;
  /** Default: "utf-8". */
  encoding?: string;
}

const schema = taskOptions.extend({
  lowerCase: z.boolean().default(true),
  foldAccents: z.boolean().default(false),
  encoding: z.string().optional(),
});

/** Reads a named corpus, or a file of running text, of one word a line, or of word<TAB>count. */
export async function loadCorpus(source: string, options: CorpusOptions = {}): Promise<Corpus> {
  const settings = parseOptions("loadCorpus", schema, options);
  const path = locate("corpus", source);
  if (path !== source) options = { ...options, encoding: "utf-8" };
  const counts = new Map<string, number>();
  for (const [spelling, count] of await readWordCounts(path, options)) {
    const word = respell(spelling, settings);
    counts.set(word, (counts.get(word) ?? 0) + count);
  }
  // Ties go by spelling, so that the order of the lines never changes a result.
  const entries = [...counts].sort((a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1));
  return {
    name: basename(source),
    words: entries.map(([word]) => word),
    counts: entries.map(([, count]) => count),
  };
}
