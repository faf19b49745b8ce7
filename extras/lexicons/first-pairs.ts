// From seeds to the pairs that the rounds on words set out from: self-learning on stems, from one
// start after another until one works.
import { commonest } from "../../lib/core/embeddings";
import type { TaskOptions } from "../../lib/core/host";
import { runTask } from "../../lib/core/task";
import { linksKeptBy } from "../../lib/words/mapping/collapse";
import { joinPairs, type Pairs } from "./csls-matching";
import { learnGradually } from "./gradual-learning";
import type { Problem } from "./induction-options";
import type { Start } from "./initial-dictionary";
import { fitMaps } from "./linear-maps";
import { groupStems } from "./stems";
import { unsupervisedSeeds } from "./unsupervised-seeds";

export interface FirstPairs {
  /** The start that won, and the number of its pairs. */
  start: Start["name"];
  seeds: number;
  pairs: Pairs;
}

const STEMS = 4000;
const MAX_ROUNDS = 40;
/** On real vectors, failed runs keep about half this share of their links, and working ones twice it. */
const WORKING = 0.045;

export async function firstPairs(
  { x, z, given, settings }: Problem,
  starts: Start[],
  task: TaskOptions,
): Promise<FirstPairs> {
  const { seed, cutoff } = settings;
  if (!settings.stems || !settings.selfLearning) {
    const [{ name, pairs = await unsupervisedSeeds([x, z], { ...task, seed }) }] = starts;
    return { start: name, seeds: pairs.length, pairs };
  }
  const [a, b] = [x, z].map((side) => groupStems(commonest(side, cutoff)));
  const stems = [a.embeddings, b.embeddings];
  const toStems = (pairs: Pairs): Pairs =>
    pairs.flatMap(([i, j]) =>
      i < a.stemOf.length && j < b.stemOf.length ? [[a.stemOf[i], b.stemOf[j]]] : [],
    );
  let best: (FirstPairs & { objective: number }) | undefined;
  for (const start of starts) {
    const seeds = start.pairs
      ? toStems(start.pairs)
      : await unsupervisedSeeds(stems, { ...task, seed });
    const { pairs, objective } = await runTask({ label: "Pairing stems" }, task, (advance) =>
      learnGradually(stems, seeds, {
        words: STEMS,
        maxRounds: MAX_ROUNDS,
        given: toStems(given),
        pause: (round) => advance(round, { note: `round ${round + 1}` }),
      }),
    );
    if (!best || objective > best.objective) {
      const words = joinPairs(
        given,
        pairs.map(([i, j]) => [a.heads[i], b.heads[j]]),
      );
      best = { start: start.name, seeds: (start.pairs ?? seeds).length, pairs: words, objective };
    }
    if (start === starts.at(-1)) break;
    const [source, target] = stems;
    if (linksKeptBy({ source, target, transforms: fitMaps(source, target, pairs) }) > WORKING)
      break;
  }
  return { start: best!.start, seeds: best!.seeds, pairs: best!.pairs };
}
