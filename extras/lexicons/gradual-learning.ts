import { asMatrix, commonest } from "../../lib/core/embeddings";
import type { Embeddings } from "../../lib/core/language-data";
import { applyTransform } from "../../lib/words/mapping/transform";
import { joinPairs, neighbours, surestPairs, type Pairs } from "./csls-matching";
import { fitMaps } from "./linear-maps";

export interface GradualPlan {
  /** So many of the commonest words are paired off. */
  words: number;
  maxRounds: number;
  /** Pairs that stay in every round. */
  given?: Pairs;
  pause(): Promise<void>;
}

/** The first round trusts half as many pairs as the seeds, and at least this share of the words. */
const FIRST_SHARE = 0.08;
const GROWTH = 1.2;
const LEAST_GAIN = 0.01;

/**
 * Orthogonal self-learning that trusts only its surest pairs at first, and a few more in each round.
 * It ends when all mutual pairs are trusted, and their total CSLS, the `objective`, stops rising.
 */
export async function learnGradually(
  [x, z]: Embeddings[],
  seeds: Pairs,
  { words, maxRounds, given = [], pause }: GradualPlan,
): Promise<{ pairs: Pairs; objective: number }> {
  const [sources, targets] = [x, z].map((side) => commonest(side, words));
  let trusted = Math.max(seeds.length / 2, FIRST_SHARE * sources.words.length, 1);
  let [pairs, objective] = [seeds, 0];
  for (let round = 0; round < maxRounds; round++, trusted *= GROWTH) {
    await pause();
    const mapped = asMatrix(applyTransform(sources, fitMaps(x, z, pairs).source));
    const found = surestPairs(
      await neighbours(mapped, asMatrix(targets)),
      await neighbours(asMatrix(targets), mapped),
    );
    const before = objective;
    pairs = joinPairs(given, found.pairs.slice(0, trusted));
    objective = found.total;
    if (trusted >= found.pairs.length && objective <= (1 + LEAST_GAIN) * before) break;
  }
  return { pairs, objective };
}
