// One uncached run of self-learning, described by the JSON file that is its argument.
import { readFileSync } from "node:fs";
import { startEngine, type EngineName } from "../../lib/engine/backend";
import { loadEmbeddings } from "../../lib/io/load-embeddings";
import type { Dictionary } from "../../lib/core/language-data";
import { evaluate } from "../../lib/words/mapping/evaluation";
import { selfLearn, type SelfLearnOptions } from "../../lib/words/self-learning";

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
  width: number;
  accuracy: number;
  peakMB: number;
}

async function measure({ files, options, test }: Job): Promise<Measured> {
  const engine = await startEngine();
  const source = await loadEmbeddings(files[0]);
  const target = await loadEmbeddings(files[1]);
  const started = performance.now();
  const mapping = await selfLearn(source, target, { ...options, cache: false, warnings: false });
  const seconds = (performance.now() - started) / 1000;
  const { objective, history } = mapping.training;
  return {
    engine,
    seconds,
    objective,
    rounds: history.length,
    scans: history.reduce((sum, { scanned }) => sum + scanned, 0) / source.words.length,
    width: mapping.w.rows,
    accuracy: evaluate(mapping, test).accuracy,
    peakMB: Math.round(process.resourceUsage().maxRSS / 1024),
  };
}

void measure(JSON.parse(readFileSync(process.argv[2], "utf8"))).then((measured) =>
  console.log(JSON.stringify(measured)),
);
