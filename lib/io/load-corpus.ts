import { basename } from "node:path";
import { z } from "zod";
import { InputError } from "../core/errors";
import type { TaskOptions } from "../core/host";
import { parseOptions } from "../core/options";
import { readBytes } from "./formats/bytes";
import { locate } from "./datasets/catalogue";
import { LIMITS } from "./formats/limits";
import { readerOptions } from "./formats/reader-options";
import { textLines } from "./formats/text-lines";
import type { Corpus } from "../core/language-data";
import { countWords } from "./formats/word-counts";
import { respell } from "./formats/word-splitting";

export interface CorpusOptions extends TaskOptions {
  /** Default: true. */
  lowerCase?: boolean;
  /** Reads é as e, ά as α and ς as σ. Other scripts keep their letters. Default: false. */
  foldAccents?: boolean;
  /** Default: "utf-8". */
  encoding?: string;
}

const schema = readerOptions.extend({
  lowerCase: z.boolean().default(true),
  foldAccents: z.boolean().default(false),
});

/** Reads a named corpus, or a file of running text, of one word a line, or of word<TAB>count. */
export async function loadCorpus(source: string, options: CorpusOptions = {}): Promise<Corpus> {
  const settings = parseOptions("loadCorpus", schema, options);
  const path = locate("corpus", source);
  const encoding = path === source ? settings.encoding : "utf-8";
  const spellings = await readBytes(path, options, (chunks) =>
    countWords(path, textLines(chunks, { path, encoding, maxLine: LIMITS.corpusLine })),
  );
  const counts = new Map<string, number>();
  for (const [spelling, count] of spellings) {
    const word = respell(spelling, settings);
    counts.set(word, (counts.get(word) ?? 0) + count);
  }
  if (counts.size === 0)
    throw new InputError(`${path} holds no words: it has no letters to count.`);
  // Ties go by spelling, so that the order of the lines never changes a result.
  const entries = [...counts].sort((a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1));
  return {
    name: basename(source),
    words: entries.map(([word]) => word),
    counts: entries.map(([, count]) => count),
  };
}
