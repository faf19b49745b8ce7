import type { Corpus } from "../../lib/core/language-data";

/** One side of a parallel text. */
export interface Sentences extends Corpus {
  /** All the sentences end to end, as positions in `words`. */
  tokens: Int32Array;
  /** Where each sentence starts in `tokens`, and last where they end. */
  starts: Int32Array;
}

/** Sentence n of the target translates sentence n of the source. */
export interface ParallelText {
  source: Sentences;
  target: Sentences;
}
