/** The words of one language with their counts, commonest first. */
export interface Corpus {
  name: string;
  words: string[];
  counts: number[];
}

/** Word vectors in the order of their file, which is commonest first by convention. */
export interface Embeddings {
  name: string;
  words: string[];
  width: number;
  /** words.length × width, row after row. */
  vectors: Float32Array;
}

/** A word and its translation. */
export type WordPair = [source: string, target: string];

/** A list of pairs. A source word may stand in several pairs. */
export type Dictionary = WordPair[];
