import type { Embeddings } from "../../lib/core/language-data";
import { joinPairs, surestPairs, type Pairs } from "./csls-matching";
import { runLoop, type Induced } from "./induction-loop";

export interface GradualPlan {
  /** So many of the commonest words are paired off. */
  words: number;
  maxRounds: number;
  /** Pairs that stay in every round. */
  given?: Pairs;
  pause(round: number): Promise<void>;
}

/** The first round trusts half as many pairs as the seeds, and at least this share of the words. */
const FIRST_SHARE = 0.08;
const GROWTH = 1.2;
const LEAST_GAIN = 0.01;

/**
 * Orthogonal self-learning that trusts only its surest pairs at first, and a few more in each round.
 * It ends when all mutual pairs are trusted, and their total CSLS, the `objective`, stops rising.
 */
export function learnGradually(
  [x, z]: Embeddings[],
  seeds: Pairs,
  { words, maxRounds, given = [], pause }: GradualPlan,
): Promise<Induced> {
  let trusted = Math.max(seeds.length / 2, FIRST_SHARE * Math.min(words, x.words.length), 1);
  return runLoop([x, z], seeds, {
    words,
    maxRounds,
    beforeRound: pause,
    async pairOff({ forward, backward }, before, round) {
      if (round > 0) trusted *= GROWTH;
      const { pairs, total } = surestPairs(await forward(), await backward());
      return {
        pairs: joinPairs(given, pairs.slice(0, trusted)),
        objective: total,
        converged: trusted >= pairs.length && total <= (1 + LEAST_GAIN) * before.objective,
      };
    },
  });
}
