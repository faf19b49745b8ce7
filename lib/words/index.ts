// The second paper: self-learning, its two spelling methods, and mappings.
export type { FitRule, InductionRule, PairScores, RowPair, ScoredPair } from "./hooks";
export { diagnose, type Diagnosis } from "./mapping/collapse";
export { developmentSplit } from "./mapping/development-split";
export { errorAnalysis, type ErrorAnalysis, type ErrorGroup } from "./mapping/error-analysis";
export {
  evaluate,
  type Accuracy,
  type Band,
  type EvaluateOptions,
  type LexiconEvaluation,
  type Prediction,
  type Translator,
} from "./mapping/evaluation";
export { featureNames, letterCounts, type WordFeatures } from "./mapping/features";
export {
  createMapping,
  type LexiconEntry,
  type Mapping,
  type MappingParts,
  type Round,
  type Solver,
  type Training,
  type TranslateOptions,
} from "./mapping/mapping";
export { normalise } from "./mapping/normalisation";
export type { Retrieval, RetrievalRule, Translation } from "./mapping/retrieval";
export { identicalWords, numerals, resampleSeeds, type Seeds } from "./mapping/seeds";
export type { Transform, TransformStep } from "./mapping/transform";
export {
  orthographicSimilarity,
  similarityAdjustment,
  type Adjustment,
  type AdjustmentOptions,
  type StringSimilarity,
} from "./paper/adjustment";
export { extend, type Extended, type ExtendOptions } from "./paper/extension";
export { letterMap } from "./paper/letter-map";
export type { CandidatePairs } from "./paper/own-candidates";
export { induce, procrustes, type InduceOptions, type Induction } from "./procrustes-and-induction";
export { selfLearn, type LearnedMapping, type SelfLearnOptions } from "./self-learning";
