// The data types, and what every long call takes.
export type { CacheOptions } from "./cache";
export { InputError } from "./errors";
export type { Progress, TaskOptions } from "./host";
export type { FloatMatrix, LabelledMatrix } from "./matrix";
export type { Provenance } from "./provenance";
export { createRandom, type Random } from "./random";
export type { Corpus, Dictionary, Embeddings, WordPair } from "./language-data";
export { commonest, selectWords, vectorOf } from "./embeddings";
