/**
 * Reading and writing corpora, word vectors and dictionaries.
 * @module ortholab/io
 */
export * from "../lib/io";
export { loadParallel, type ParallelOptions } from "../extras/parallel/load-parallel";
export type { ParallelText, Sentences } from "../extras/parallel/parallel-text";
export { loadCorpus, type CorpusColumn, type CorpusOptions } from "../extras/readers/load-corpus";
export {
  loadDictionary,
  type DictionaryColumn,
  type DictionaryOptions,
} from "../extras/readers/load-dictionary";
export { loadEmbeddings, type EmbeddingsOptions } from "../extras/readers/load-embeddings";
export { loadWords, type WordsOptions } from "../extras/readers/load-words";
