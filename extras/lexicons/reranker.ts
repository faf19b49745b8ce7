import type { EditModel } from "../respelling/edit-model";
import type { Health } from "./mapping/training";

/** What the reranker knows of a source word and one of its candidate translations. */
export type PairFeatures = {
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
  /**
   * For the commonest hundred or so source words: the log of how many times rarer the target is. Their
   * vectors say little, but a function word's translation is as common as itself.
   */
  tooRare: number;
  /**
   * For a source word with no ending of its own: the log of how much likelier the target becomes when
   * its stem's probability is moved toward the stem's base form.
   */
  baseForm: number;
  /** How far a given dictionary favours such endings, or 0 without one. */
  endings: number;
};

/** A number for each built-in feature, and for each of your own. */
export type Weights = PairFeatures & Record<string, number>;

/** Your own features, by name. Each scores a source word and a candidate, and may read the built-in ones. */
export type OwnFeatures = Record<
  string,
  (
    source: string,
    target: string,
    known: Readonly<Omit<PairFeatures, "baseForm" | "endings">>,
  ) => number | boolean
>;

/** What the two vocabularies show of their words' forms. */
export interface WordForms {
  /** By target: the number of its stem. */
  stems: Float32Array;
  /** By target: how much less like a base form it is than the likeliest form of its stem. */
  markedness: Float32Array;
  /** By source word: 1 if it is another word with an ending added. */
  inflected: Float32Array;
  /** What a unit of `markedness` takes off a form's log odds within its stem. */
  strength: number;
}

/** Weights that give the log odds that a first translation is right. */
export interface Calibration {
  bias: number;
  /** Of the log of its softmax probability among the candidates. */
  logShare: number;
  /** Of its features of these names. */
  cosine: number;
  hubness: number;
  related: number;
  /** Of `logShare` times the forms' `strength`: a close call is riskier where a map confuses forms. */
  formDoubt: number;
}

/**
 * A retrieval that scores a few candidates by a weighted sum of their features. But for any `features`, it is plain data:
 * `createMapping({ ...mapping, retrieval })` tries a changed one with no new fit.
 */
export interface Reranker {
  kind: "rerank";
  weights: Weights;
  features?: OwnFeatures;
  /** The `features` that were written for the other direction. They get their two words swapped. */
  turned?: string[];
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
  untranslated: number[];
  /** Without them, `baseForm` is 0. */
  forms?: WordForms;
  /** What a given dictionary taught about word forms: a weight for each ending and pair of endings. */
  endings?: Record<string, number>;
  /** From a file of format 1: function words get no further candidates, and confidences may sum past 1. */
  format1?: true;
  /** The frequency rank of each target, where they are a selection from a vocabulary. */
  ranks?: number[];
  /** For such a selection: one score that stands in the softmax for all the targets left out. */
  unlisted?: number;
}

/** One model for every pair of languages, fitted on development words: see bench/best, `weights`. */
export const DEFAULT_WEIGHTS: PairFeatures = {
  cosine: 21.7,
  hubness: -8.4,
  rival: -2.6,
  identical: 10.3,
  identicalCosine: -9.7,
  related: 0.42,
  similarity: 3.5,
  rarity: -0.7,
  rankGap: -0.29,
  tooRare: -2,
  baseForm: 1,
  endings: 1,
};
/** For a run in full health. */
export const DEFAULT_CALIBRATION: Calibration = {
  bias: 1.75,
  logShare: 1.58,
  cosine: 1.65,
  hubness: -1.65,
  related: 0,
  formDoubt: 0.22,
};

/** Under this a run has collapsed. Self-learning flatters its health. */
export const LEAST_EXCESS = { selfLearning: 0.02, singleFit: 0.01 };

/** What a run's health takes off the log odds of every translation. Under `least` it has collapsed. */
export function healthPenalty({ excess }: Health, least: number): number {
  const [WEIGHT, FULL, AT_CHANCE] = [4.8, 0.15, 6];
  const collapse = Math.max(0, 1 - excess / least);
  return WEIGHT * Math.max(0, FULL - excess) + AT_CHANCE * collapse ** 2;
}

export function weighted<Name extends string>(
  weights: Partial<Record<Name, number>>,
  values: Partial<Record<Name, number>>,
): number {
  let sum = 0;
  for (const name in weights) sum += weights[name]! * values[name]!;
  return sum;
}

export function logSumExp(scores: number[]): number {
  const top = scores.reduce((a, b) => Math.max(a, b));
  return top + Math.log(scores.reduce((sum, score) => sum + Math.exp(score - top), 0));
}

/** The log of the softmax. */
export function logShares(scores: number[]): number[] {
  const total = logSumExp(scores);
  return scores.map((score) => score - total);
}

export function confidenceFeatures(
  { cosine, hubness, related }: PairFeatures,
  logShare: number,
  forms?: WordForms,
): Calibration {
  const formDoubt = logShare * (forms?.strength ?? 0);
  return { bias: 1, logShare, cosine, hubness, related, formDoubt };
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

/** Only the first is calibrated. The others fall off from it as their shares do, within what it leaves. */
export function confidencesOf(
  ranked: Ranked[],
  features: PairFeatures[],
  { calibration, forms, format1, unlisted }: Reranker,
): number[] {
  const [{ at, score, logShare }] = ranked;
  const ofAll = unlisted === undefined ? logShare : score - logSumExp([score - logShare, unlisted]);
  const logOdds = weighted(calibration, confidenceFeatures(features[at], ofAll, forms));
  const first = 1 / (1 + Math.exp(-logOdds));
  const rest = ranked.slice(1).map((one) => first * Math.exp(one.logShare - logShare));
  const total = rest.reduce((sum, confidence) => sum + confidence, 0);
  const scale = !format1 && total > 1 - first ? (1 - first) / total : 1;
  return [first, ...rest.map((confidence) => confidence * scale)];
}
