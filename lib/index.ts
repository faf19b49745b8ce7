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

// Character alignment

// Lexicon induction

// Figures and tables
export type { Displayable } from "./display/bundle";
export { note } from "./display/note";
export { show } from "./display/outlet";
export { table, type TableOptions } from "./display/table";
