// The first paper: the character BERT, and which letter it pairs with which.
export { bertExample, standardBert } from "./bert/building-blocks";
export type { CharBert, Evaluation } from "./bert/char-bert";
export { loadCharBert, saveCharBert } from "./bert/checkpoint";
export { halves, trigrams, wordTypes } from "./bert/corpus-splits";
export type { Dropout } from "./bert/dropout";
export type { BertBatch } from "./bert/gradient";
export { bertTensors, fillMask, type Layer } from "./bert/inference";
export { maskingRule, type Corruption, type MaskingRule, type MaskingSplit } from "./bert/masking";
export type {
  Architecture,
  Attention,
  Bert,
  BertConfig,
  BertTokens,
  DeriveWeights,
  Forward,
  ForwardPass,
  Loss,
  LossOfStates,
} from "./bert/model";
export type { AdamState, Optimizer } from "./bert/optimizer";
export { weightsOf, type Weight } from "./bert/parameters";
export { trainCharBert } from "./bert/train";
export type { BertSettings, TrainOptions, WeightOptions } from "./bert/training-plan";
export type { BertMethods } from "./bert/training-step";
export {
  prepareText,
  sampleLines,
  tokenCount,
  withExtraLines,
  type Corpora,
  type CorpusPair,
  type Lines,
  type TextOptions,
  type TrainingText,
} from "./bert/training-text";
export { tokenize, type Language, type Side } from "./bert/vocabulary";
export type { WeightRow } from "./bert/weight-rows";
export {
  characterSimilarity,
  cosineMatrix,
  type CosineOptions,
  type SimilarityOptions,
} from "./similarity/cosines";
export { frequencyNull, type FrequencyNull } from "./similarity/frequency-null";
export { gold, scoreAlignment, type AlignmentScore, type GoldTable } from "./similarity/gold";
export {
  contextualVectors,
  letterVectors,
  type LetterVectors,
  type ReadingOptions,
} from "./similarity/letter-vectors";
export {
  csls,
  maxAlignment,
  mutualAlignment,
  oneToOneAlignment,
  type LetterPair,
} from "./similarity/matchers";
export { trainSkipGram, type SkipGram, type SkipGramOptions } from "./similarity/skip-gram";
