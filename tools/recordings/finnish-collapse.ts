// The trials of lib/experiments/finnish-collapse.ts. They read the training dictionary, never the test.
import { commonest } from "../../lib/core/embeddings";
import type { Dictionary, Embeddings } from "../../lib/core/language-data";
import { COLLAPSE_TRIALS, type CollapseTrial } from "../../lib/experiments/finnish-collapse";
import { lexiconPreset } from "../../lib/experiments/lexicon-presets";
import { lexiconSetup } from "../../lib/experiments/lexicon-setups";
import { recordedLargeTable1 } from "../../lib/experiments/table-1";
import { readWordPairs } from "../../lib/io/formats/word-pairs";
import { coveredPairs } from "../../lib/words/mapping/coverage";
import { evaluate, type Translator } from "../../lib/words/mapping/evaluation";
import type { Training } from "../../lib/words/mapping/mapping";
import { normalisation } from "../../lib/words/mapping/normalisation";
import { applyTransform } from "../../lib/words/mapping/transform";
import { selfLearn } from "../../lib/words/self-learning";
import { dictionaryPath, fullVectors, type Flags } from "./paper-test";

const COMMON = lexiconPreset("quick").words;

/** The smallest trials use the bundled vectors, so that a test can repeat one. */
async function vectorsOf(trial: CollapseTrial): Promise<Embeddings[]> {
  const { language, english, targets, centredOn } = trial;
  const { source, target } = await (Math.max(english, targets) <= COMMON
    ? lexiconSetup(language, { preset: "quick" })
    : fullVectors(language));
  const sides = [commonest(source, english), commonest(target, targets)];
  if (!centredOn) return sides;
  return sides.map((side) => applyTransform(side, normalisation(commonest(side, centredOn))));
}

/** Every fourth English word is held out, of the pairs that the smallest trial covers. */
function split(pairs: Dictionary, sides: Embeddings[]): Record<"seeds" | "heldOut", Dictionary> {
  const [source, target] = sides.map(({ words }) => new Set(words.slice(0, COMMON)));
  const covered = coveredPairs(pairs, source, target);
  const words = [...new Set(covered.map(([word]) => word))];
  const held = new Set(words.filter((_, at) => at % 4 === 0));
  return {
    seeds: covered.filter(([word]) => !held.has(word)),
    heldOut: covered.filter(([word]) => held.has(word)),
  };
}

function hubShare(run: Translator): number {
  const words = run.source.words.slice(0, 2000);
  const counts = new Map<string, number>();
  for (const [{ word }] of run.translateAll(words, { k: 1 })) {
    counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  const largest = [...counts.values()].sort((a, b) => b - a).slice(0, 10);
  return largest.reduce((sum, count) => sum + count) / words.length;
}

/** The run to the paper's stopping rule is already recorded, with its training's fields at the top. */
async function convergedBaseline(language: string): Promise<Translator> {
  const tables = await recordedLargeTable1();
  return tables.find(({ setup }) => setup.language === language)!.runs[0];
}

export async function recordCollapse(point: { trial: string }, flags: Flags): Promise<object> {
  const trial = COLLAPSE_TRIALS[point.trial];
  const { language, start, solver, maxRounds, centredOn } = trial;
  const [source, target] = await vectorsOf(trial);
  const pairs = await readWordPairs(dictionaryPath(language, "train", flags), {});
  const { seeds, heldOut } = split(pairs, [source, target]);
  const options = {
    seeds: start === "numerals" ? start : seeds,
    normalise: !centredOn,
    warnings: false,
  };
  const first = await selfLearn(source, target, { ...options, solver: "sample", maxRounds: 1 });
  const last = await (solver === "shortlist"
    ? convergedBaseline(language)
    : selfLearn(source, target, { ...options, solver, maxRounds }));
  const ending = { ...last, ...last.training } as Partial<Training> & { rounds?: number };
  const [before, after] = [first, last].map((run) => evaluate(run, heldOut));
  return {
    ...trial,
    seed: 0,
    provenance: ending.provenance,
    words: before.words,
    accuracy: { first: before.accuracy, last: after.accuracy },
    objective: { first: first.training.objective, last: ending.objective },
    hubShare: { first: hubShare(first), last: hubShare(last) },
    rounds: ending.rounds ?? ending.history!.length,
  };
}
