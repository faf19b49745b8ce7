// The first paper: the character BERT, and which letter it pairs with which.
export { bertExample, standardBert } from "./bert/building-blocks";
export type { CharBert, Evaluation } from "./bert/char-bert";
export { loadCharBert, saveCharBert, weightsOf } from "./bert/checkpoint";
export { halves, trigrams } from "./bert/corpus-splits";
export type { Dropout } from "./bert/dropout";
export { bertTensors, fillMask, type Layer, type Side } from "./bert/inference";
export { maskingRule, type Corruption, type MaskingRule, type MaskingSplit } from "./bert/masking";
export type {
  Architecture,
  Attention,
  Bert,
  BertConfig,
  BertTokens,
  Forward,
  Loss,
} from "./bert/model";
export type { AdamState, Optimizer } from "./bert/optimizer";
export { trainCharBert } from "./bert/train";
export type { BertSettings, TrainOptions } from "./bert/training-plan";
export type { BertBatch, BertMethods } from "./bert/training-step";
export {
  prepareText,
  sampleLines,
  tokenCount,
  withExtraLines,
  type CorpusPair,
  type Lines,
  type TextOptions,
  type TrainingText,
} from "./bert/training-text";
export { tokenize, type Language } from "./bert/vocabulary";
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
