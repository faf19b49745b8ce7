// One uncached run of self-learning, described by the JSON file that is its argument.
import { readFileSync } from "node:fs";
import { startEngine, type EngineName } from "../../lib/engine/backend";
import { loadEmbeddings } from "../../extras/readers/load-embeddings";
import type { Dictionary } from "../../lib/core/language-data";
import { evaluate } from "../../lib/words/mapping/evaluation";
import { selfLearn, type SelfLearnOptions } from "../../lib/words/self-learning";
import { productLimit } from "../limit";
import { percent } from "../measuring";

export interface Job {
  files: string[];
  options: SelfLearnOptions;
  test: Dictionary;
}

export interface Measured {
  engine: EngineName;
  seconds: number;
  objective: number;
  rounds: number;
  /** The scoring done, counted in scans of all pairs of words. */
  scans: number;
  limitGigaflops: number;
  /** Of the scans' products alone, without letter columns. Searching in 8 bits can pass 100. */
  percentOfLimit: number;
  width: number;
  converged: boolean;
  accuracy: number;
  otherWordsAccuracy: number;
  peakMB: number;
}

async function measure({ files, options, test }: Job): Promise<Measured> {
  const engine = await startEngine();
  const limit = await productLimit();
  const source = await loadEmbeddings(files[0]);
  const target = await loadEmbeddings(files[1]);
  const started = performance.now();
  const mapping = await selfLearn(source, target, { ...options, cache: false, warnings: false });
  const seconds = (performance.now() - started) / 1000;
  const { objective, history, converged } = mapping.training;
  const scanned = history.reduce((sum, round) => sum + round.scanned, 0);
  const { accuracy, nonIdentical } = evaluate(mapping, test);
  return {
    engine,
    seconds,
    objective,
    rounds: history.length,
    scans: scanned / source.words.length,
    limitGigaflops: Math.round(limit / 1e9),
    percentOfLimit: percent((2 * scanned * target.words.length * source.width) / seconds, limit),
    width: mapping.w.rows,
    converged,
    accuracy,
    otherWordsAccuracy: nonIdentical.accuracy,
    peakMB: Math.round(process.resourceUsage().maxRSS / 1024),
  };
}

void measure(JSON.parse(readFileSync(process.argv[2], "utf8"))).then((measured) =>
  console.log(JSON.stringify(measured)),
);
