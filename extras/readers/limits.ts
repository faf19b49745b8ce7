import { MAX_WORD_LETTERS } from "../text/word-splitting";

/** Each is far above real files, and stops a wrong or damaged one before it fills the memory. */
export const LIMITS = {
  /** Characters in a line of a corpus. Some corpora are one line of 100 million. */
  corpusLine: 200_000_000,
  /** Letters in a word of a corpus. */
  corpusWord: MAX_WORD_LETTERS,
  /** Distinct words of a corpus, or pairs of a dictionary. */
  entries: 5_000_000,
  /** Words of each side of a parallel text, and of one of its sentences. */
  parallelWords: 100_000_000,
  sentenceWords: 500,
  /** Rows of a vector file. */
  rows: 10_000_000,
  /** Bytes in a line of a vector file, or characters in a line of a dictionary. */
  line: 1_000_000,
  /** Bytes in a word of a vector file. */
  vectorWord: 10_000,
  /** Numbers in a vector. */
  width: 16_384,
  /** Numbers in all the vectors that one call keeps: 4 GB of float32. */
  numbers: 1_000_000_000,
} as const;
