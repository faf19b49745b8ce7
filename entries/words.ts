/**
 * Which word stands for which: self-learning, mappings, and `induceLexicon`.
 * @module ortholab/words
 */
export * from "../lib/words";
// Those of these that the papers' library also has are wrappers, which take more kinds of mapping.
export type { Corrections } from "../extras/lexicons/mapping/corrections";
export {
  evaluate,
  type LexiconEvaluation,
  type Prediction,
  type Translator,
} from "../extras/lexicons/mapping/evaluation";
export { saveLexicon, type SaveLexiconOptions } from "../extras/lexicons/mapping/lexicon-file";
export {
  createMapping,
  type LexiconEntry,
  type Mapping,
  type MappingParts,
} from "../extras/lexicons/mapping/mapping";
export { loadMapping, saveMapping } from "../extras/lexicons/mapping/mapping-file";
export type { Retrieval, Translation } from "../extras/lexicons/mapping/retrieval";
export type { Health, Round, Training } from "../extras/lexicons/mapping/training";
export {
  intoTargetSpace,
  restrictTargets,
  reverseMapping,
} from "../extras/glossaries/derived-mappings";
export { lookUp } from "../extras/glossaries/look-up";
export { saveReviewSheet, type ReviewOptions } from "../extras/glossaries/review-sheet";
export { loadCorrections } from "../extras/glossaries/load-corrections";
export type { MatchRule, NeighbourPair } from "../extras/lexicons/csls-matching";
export { induceLexicon, type InducedMapping } from "../extras/lexicons/induce-lexicon";
export type { InduceLexiconOptions } from "../extras/lexicons/induction-options";
export type { WhitenedFit, Whitening } from "../extras/lexicons/linear-maps";
export type {
  Calibration,
  OwnFeatures,
  PairFeatures,
  Reranker,
  Weights,
  WordForms,
} from "../extras/lexicons/reranker";
export { trainVectors, type VectorOptions } from "../extras/lexicons/train-vectors";
export { rerankerCandidates, tuneReranker, type Candidate } from "../extras/lexicons/tuning";
export {
  induceFromParallel,
  type ParallelLexiconOptions,
} from "../extras/parallel/induce-from-parallel";
