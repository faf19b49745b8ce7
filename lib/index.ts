// Shared
export type { CacheOptions } from "./core/cache";
export { InputError } from "./core/errors";
export type { Progress, TaskOptions } from "./core/host";
export type { FloatMatrix, LabelledMatrix } from "./core/matrix";
export { createRandom, type Random } from "./core/random";
export { startEngine, type EngineName } from "./engine/backend";
export { presetName, type PresetName } from "./experiments/preset";

// Data
export {
  hasData,
  listData,
  type DataKind,
  type DataSet,
  type DictionaryPart,
} from "./io/catalogue";
export { loadCorpus, type CorpusOptions } from "./io/corpus";
export { loadDictionary, type DictionaryOptions } from "./io/dictionary";
export { loadEmbeddings, type EmbeddingsOptions } from "./io/embeddings";
export { saveEmbeddings } from "./io/vector-writer";
export type { Corpus, Dictionary, Embeddings, WordPair } from "./io/types";

// Spelling
export { editDistance } from "./spelling/edit-distance";
export {
  alignSpelling,
  spellingScore,
  spellingScorer,
  transliterate,
  type Edit,
  type EditModel,
  type EditStep,
} from "./spelling/edit-model";
export { trainEditModel, type EditModelOptions } from "./spelling/edit-training";
export {
  similarPairs,
  type SimilarPairs,
  type SimilarPairsOptions,
} from "./spelling/symmetric-delete";

// Character BERT
export type { CharBert, Evaluation } from "./bert/char-bert";
export { loadCharBert, saveCharBert, weightsOf } from "./bert/checkpoint";
export { fillMask, type Layer, type Side } from "./bert/inference";
export { halves, trigrams } from "./bert/lines";
export { maskingRule, type Corruption, type MaskingRule, type MaskingSplit } from "./bert/masking";
export type { BertSettings, TrainOptions } from "./bert/settings";
export {
  prepareText,
  sampleLines,
  tokenCount,
  withExtraLines,
  type CorpusPair,
  type Lines,
  type TextOptions,
  type TrainingText,
} from "./bert/text";
export { trainCharBert } from "./bert/train";
export { tokenize, type Language } from "./bert/vocabulary";
export { alphabetOf, alphabets, letterFrequencies } from "./spelling/alphabet";
export {
  encipher,
  fakeLanguages,
  type FakeCorpus,
  type FakeLanguage,
} from "./spelling/fake-language";

export { bertPreset, describeBertPreset, type BertPreset } from "./experiments/bert-presets";
export { publishedBert, type PublishedBert } from "./experiments/bert-published";
export {
  bertSetup,
  loadBertCorpus,
  type BertSetup,
  type BertSetupName,
} from "./experiments/bert-setups";

// Letters from a model
export { gold, scoreAlignment, type AlignmentScore, type GoldTable } from "./alignment/gold";
export {
  contextualVectors,
  letterVectors,
  type LetterVectors,
  type ReadingOptions,
} from "./alignment/letter-vectors";
export {
  csls,
  maxAlignment,
  mutualAlignment,
  oneToOneAlignment,
  type LetterPair,
} from "./alignment/matchers";
export {
  characterSimilarity,
  cosineMatrix,
  type CosineOptions,
  type SimilarityOptions,
} from "./alignment/similarity";
export { trainSkipGram, type SkipGram, type SkipGramOptions } from "./alignment/skip-gram";

// Character alignment
export { mineCognates, type Cognate, type MiningOptions } from "./alignment/cognates";
export { decipherLetters, type DecipherOptions, type LetterKey } from "./alignment/decipherment";
export { letterSimilarity, type RatedLetterPair } from "./alignment/letter-votes";
export { alignLetters, type AlignLettersOptions, type LetterAlignment } from "./alignment/letters";

// Lexicon induction
export {
  orthographicSimilarity,
  similarityAdjustment,
  type Adjustment,
  type AdjustmentOptions,
  type StringSimilarity,
} from "./lexicon/adjustment";
export { diagnose, type Diagnosis } from "./lexicon/collapse";
export {
  bootstrapInterval,
  evaluate,
  type Accuracy,
  type EvaluateOptions,
  type LexiconEvaluation,
  type Prediction,
  type Translator,
} from "./lexicon/evaluation";
export { saveLexicon, type SaveLexiconOptions } from "./lexicon/export";
export { extend, type Extended, type ExtendOptions } from "./lexicon/extension";
export { featureNames, letterCounts, type WordFeatures } from "./lexicon/features";
export {
  createMapping,
  type LexiconEntry,
  type Mapping,
  type MappingParts,
  type Training,
  type TranslateOptions,
} from "./lexicon/mapping";
export { loadMapping, saveMapping } from "./lexicon/mapping-file";
export { normalise } from "./lexicon/normalisation";
export type { Retrieval, Translation } from "./lexicon/retrieval";
export type { Round } from "./lexicon/rounds";
export { identicalWords, numerals, type Seeds } from "./lexicon/seeds";
export { selfLearn, type LearnedMapping, type SelfLearnOptions } from "./lexicon/self-learning";
export { developmentSplit } from "./lexicon/split";
export { induce, procrustes, type Induction } from "./lexicon/steps";
export type { Transform, TransformStep } from "./lexicon/transform";
export { commonest } from "./lexicon/vocabulary";
export { letterMap } from "./lexicon/letter-map";

export {
  extensionCorrections,
  lexiconSweep,
  lexiconTable,
  spellingFacts,
  type Correction,
  type RunResult,
  type SpellingFacts,
  type TableRow,
} from "./experiments/lexicon-measurements";
export { lexiconPreset, type LexiconPreset } from "./experiments/lexicon-presets";
export {
  publishedLexicon,
  type LexiconLanguage,
  type LexiconMethod,
  type PublishedLexicon,
} from "./experiments/lexicon-published";
export {
  lexiconLanguages,
  lexiconMethods,
  lexiconRun,
  lexiconSetup,
  type LexiconSetup,
} from "./experiments/lexicon-setups";

// Better lexicons
export { greekSetup, inductionSteps } from "./experiments/best-setups";
export { induceLexicon, type InducedMapping } from "./lexicon/best/induction";
export type { Calibration, PairFeatures, Reranker } from "./lexicon/best/reranker";
export type { InduceLexiconOptions } from "./lexicon/best/settings";
export { tuneReranker } from "./lexicon/best/tuning";

// Figures and tables
export type { Displayable } from "./display/bundle";
export { barChart, lineChart, scatterPlot, type ChartOptions } from "./display/charts";
export type { Figure, PlotlySpec } from "./display/figure";
export { heatmap, type HeatmapOptions } from "./display/heatmap";
export { note } from "./display/note";
export { show } from "./display/outlet";
export { panels, type PanelOptions } from "./display/panels";
export type { Series } from "./display/series";
export { table, type TableOptions } from "./display/table";
