/**
 * Which letter stands for which: the character BERT, its analysis, and decipherment.
 * @module ortholab/letters
 */
export * from "../lib/letters";
export {
  alignLetters,
  type AlignLettersOptions,
  type LetterAlignment,
} from "../extras/decipherment/align-letters";
export {
  mineCognates,
  type Cognate,
  type MiningOptions,
} from "../extras/decipherment/cognate-mining";
export {
  decipherLetters,
  refineKey,
  type DecipherOptions,
  type LetterKey,
} from "../extras/decipherment/decipherment";
export { letterSimilarity, type RatedLetterPair } from "../extras/decipherment/letter-votes";
export { matchWords, type Matching, type MatchOptions } from "../extras/names/match-words";
export type { WordMatch } from "../extras/names/answers";
