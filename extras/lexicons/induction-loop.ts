// The one loop of induceLexicon: fit the maps to the pairs, then pair the words off anew. The rounds on
// stems, those on words and the unsupervised start differ only in their rule for pairing off.
import { asMatrix, commonest } from "../../lib/core/embeddings";
import type { Embeddings } from "../../lib/core/language-data";
import type { TopK } from "../../lib/engine/top-k";
import { applyTransform } from "../../lib/words/mapping/transform";
import { neighbours, type Pairs } from "./csls-matching";
import { fitMaps, type WhitenedFit, type Whitening } from "./linear-maps";

/** What a round gives. */
export interface Induced {
  pairs: Pairs;
  objective: number;
  /** Ends the loop. */
  converged: boolean;
}

/** The words that take part in a round, in the shared space. */
export interface SharedSpace {
  source: Embeddings;
  target: Embeddings;
  /** Searches for each source word's nearest targets, and for each target's nearest source words. */
  forward(): Promise<TopK>;
  backward(): Promise<TopK>;
}

export interface LoopPlan {
  /** So many of the commonest words take part. */
  words: number;
  maxRounds: number;
  /** Without it the map is orthogonal. */
  whitening?: Whitening;
  whitenedFit?: WhitenedFit;
  signal?: AbortSignal;
  beforeRound(round: number): Promise<void>;
  pairOff(space: SharedSpace, before: Induced, round: number): Promise<Induced>;
  afterRound?(induced: Induced): Promise<void>;
}

export async function runLoop(
  [x, z]: Embeddings[],
  seeds: Pairs,
  plan: LoopPlan,
): Promise<Induced> {
  let induced: Induced = { pairs: seeds, objective: 0, converged: false };
  for (let round = 0; round < plan.maxRounds && !induced.converged; round++) {
    await plan.beforeRound(round);
    const maps = fitMaps(x, z, induced.pairs, plan.whitening, plan.whitenedFit);
    const source = applyTransform(commonest(x, plan.words), maps.source);
    const target = applyTransform(commonest(z, plan.words), maps.target);
    const space: SharedSpace = {
      source,
      target,
      forward: () => neighbours(asMatrix(source), asMatrix(target), plan.signal),
      backward: () => neighbours(asMatrix(target), asMatrix(source), plan.signal),
    };
    induced = await plan.pairOff(space, induced, round);
    await plan.afterRound?.(induced);
  }
  return induced;
}
