import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import type { TaskOptions } from "../core/host";
import { packageRoot } from "../core/paths";
import { readBytes } from "./bytes";
import { LIMITS } from "./limits";
import { textLines } from "./text";
import type { Corpus } from "./types";
import { respell, wordsOf } from "./words";

export interface CorpusOptions extends TaskOptions {
  /** Default: true. */
  lowerCase?: boolean;
  /** Reads é as e, ά as α and ς as σ. Default: false. */
  foldAccents?: boolean;
  /** Default: "utf-8". */
  encoding?: string;
}

/** Reads a named corpus, or a file of running text, of one word a line, or of word<TAB>count. */
export async function loadCorpus(source: string, options: CorpusOptions = {}): Promise<Corpus> {
  const { lowerCase = true, foldAccents = false, encoding = "utf-8" } = options;
  const bundled = join(packageRoot, "data", "corpora", `${source}.tsv.gz`);
  const path = existsSync(bundled) ? bundled : source;
  const counts = new Map<string, number>();
  await readBytes(path, options, async (chunks) => {
    for await (const lines of textLines(chunks, { path, encoding, maxLine: LIMITS.corpusLine })) {
      for (const line of lines) {
        const count = Number(/\t(\d+)$/.exec(line)?.[1] ?? 1);
        for (const spelling of wordsOf(line)) {
          const word = respell(spelling, { lowerCase, foldAccents });
          counts.set(word, (counts.get(word) ?? 0) + count);
        }
      }
    }
  });
  const entries = [...counts].sort(([a, m], [b, n]) => n - m || (a < b ? -1 : 1));
  return {
    name: basename(source),
    words: entries.map(([word]) => word),
    counts: entries.map(([, count]) => count),
  };
}
