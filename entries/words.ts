/**
 * Which word stands for which: self-learning, mappings, and `induceLexicon`.
 * @module ortholab/words
 */
export * from "../lib/words";
export {
  intoTargetSpace,
  restrictTargets,
  reverseMapping,
} from "../extras/glossaries/derived-mappings";
export { lookUp } from "../extras/glossaries/look-up";
export {
  loadCorrections,
  saveReviewSheet,
  type ReviewOptions,
} from "../extras/glossaries/review-sheet";
export { createMapping, loadMapping } from "../extras/lexicons/create-mapping";
export type { MatchRule, NeighbourPair } from "../extras/lexicons/csls-matching";
export { induceLexicon, type InducedMapping } from "../extras/lexicons/induce-lexicon";
export type { InduceLexiconOptions } from "../extras/lexicons/induction-options";
export type { WhitenedFit, Whitening } from "../extras/lexicons/linear-maps";
export type { Calibration, PairFeatures, Reranker } from "../extras/lexicons/reranker";
export { trainVectors, type VectorOptions } from "../extras/lexicons/train-vectors";
export { rerankerCandidates, tuneReranker, type Candidate } from "../extras/lexicons/tuning";
export {
  induceFromParallel,
  type ParallelLexiconOptions,
} from "../extras/parallel/induce-from-parallel";
