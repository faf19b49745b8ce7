import type { EditModel } from "../../spelling/edit-model";

/** What the reranker knows of a source word and one of its candidate translations. */
export interface PairFeatures {
  /** In the shared space. */
  cosine: number;
  /** CSLS's penalty: the target's mean cosine with its 10 nearest frequent source words. */
  hubness: number;
  /** The target's cosine with the nearest of them. */
  rival: number;
  /** 1 if the two are one string, and then `related` and `similarity` are 0. */
  identical: number;
  /** The cosine again, of identical strings only: a borrowed word's vector says less of it. */
  identicalCosine: number;
  /** log(1 + log(1 + odds)), where the edit model gives the odds that the two are related. */
  related: number;
  /** (1 − edit distance / length)², once the source is respelled in the target's letters. */
  similarity: number;
  /** log(100 + the target's frequency rank). */
  rarity: number;
  /** How far that is from the same measure of the source. */
  rankGap: number;
}

/** Weights that give the log odds that a first translation is right. */
export interface Calibration {
  bias: number;
  /** Of the log of its softmax probability among the candidates. */
  logShare: number;
  /** Of 2 × `cosine` − `hubness`. */
  csls: number;
  related: number;
}

/**
 * A retrieval that scores a few candidates by a weighted sum of their features. It is plain data:
 * `createMapping({ ...mapping, retrieval })` tries a changed one with no new fit.
 */
export interface Reranker {
  kind: "rerank";
  weights: PairFeatures;
  calibration: Calibration;
  /** The two features of those names, for each target word. */
  hubness: Float32Array;
  rival: Float32Array;
  /** Without one, `related` and `similarity` are 0. */
  editModel?: EditModel;
  /** Whether words that are spelled alike join the nearest vectors as candidates. */
  spellingCandidates: boolean;
  /**
   * Target rows that hold a common source word untranslated, as Greek text quotes "the". Such a row is
   * no candidate for one of the 1,000 commonest source words whose rank is under a twentieth of its own.
   */
  strays?: number[];
}

declare module "../mapping/retrieval" {
  interface RetrievalKinds {
    rerank: Reranker;
  }
}

/** One model for every pair of languages, fitted on development words: see bench/best, `weights`. */
export const DEFAULT_WEIGHTS: PairFeatures = {
  cosine: 23.1,
  hubness: -6.4,
  rival: -2.3,
  identical: 10.1,
  identicalCosine: -10.6,
  related: 0.76,
  similarity: 2.2,
  rarity: -0.73,
  rankGap: -0.42,
};
export const DEFAULT_CALIBRATION: Calibration = {
  bias: -0.02,
  logShare: 1.7,
  csls: 1.9,
  related: 0.04,
};

export function weighted<Name extends string>(
  weights: Record<Name, number>,
  values: Record<Name, number>,
): number {
  let sum = 0;
  for (const name in weights) sum += weights[name] * values[name];
  return sum;
}

/** The log of the softmax. */
export function logShares(scores: number[]): number[] {
  const top = scores.reduce((a, b) => Math.max(a, b));
  const total = top + Math.log(scores.reduce((sum, score) => sum + Math.exp(score - top), 0));
  return scores.map((score) => score - total);
}

export function confidenceFeatures(features: PairFeatures, logShare: number): Calibration {
  const { cosine, hubness, related } = features;
  return { bias: 1, logShare, csls: 2 * cosine - hubness, related };
}

export interface Ranked {
  /** The place in the list that was given. */
  at: number;
  score: number;
  logShare: number;
}

/** Best first. */
export function rank(candidates: PairFeatures[], weights: PairFeatures): Ranked[] {
  const scores = candidates.map((features) => weighted(weights, features));
  return logShares(scores)
    .map((logShare, at) => ({ at, score: scores[at], logShare }))
    .sort((a, b) => b.score - a.score);
}
