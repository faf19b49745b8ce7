import { Matrix } from "ml-matrix";
import type { CharBert } from "../bert/char-bert";
import { tokenVectors, type Layer } from "../bert/inference";
import { createEncoder, languageOn, tokenize, type Side } from "../bert/vocabulary";
import { InputError } from "../../core/errors";
import type { SkipGram } from "./skip-gram";

/** A vector for each label. */
export interface LetterVectors {
  labels: string[];
  vectors: number[][];
}

/** Where in a model a letter's vector is read. */
export interface ReadingOptions {
  /** Default: 1, the first layer, as in §4.1. Static vectors have no layers. */
  layer?: Layer;
  /** Read the letter's own place, its mean with the start and end, or the start. Default: "letter". */
  pool?: "letter" | "line" | "start";
  /** Also list each token of a letter that has several, as f1, f2. Default: false. */
  parts?: boolean;
}

/** The part of [CLS], the letter's tokens and [SEP] that each pool takes. */
const POOLS = { letter: [1, -1], line: [0], start: [0, 1] };

const mean = (vectors: number[][]): number[] => new Matrix(vectors).mean("column");

/**
 * The uncontextualised vector of each letter: the model reads it as a word of its own. A letter
 * of several tokens gets their joint vector, the mean over them when read together.
 * By default, the letters are all the lower-case or caseless ones of that side.
 */
export function letterVectors(
  model: CharBert | SkipGram,
  side: Side,
  options: ReadingOptions & { letters?: readonly string[] } = {},
): LetterVectors {
  const language = languageOn(model, side);
  const lowerCase = [...language.spelling.keys()].filter((one) => one === one.toLowerCase());
  const { layer = 1, pool = "letter", parts = false, letters = lowerCase } = options;
  if (!Object.hasOwn(POOLS, pool)) {
    throw new InputError(`pool must be "letter", "line" or "start", got ${pool}.`);
  }
  if (letters.length === 0) throw new InputError(`No letters of ${language.name} to read.`);
  const entries = letters.flatMap((letter) => {
    const tokens = tokenize(language, letter);
    const listed = parts && tokens.length > 1 ? tokens : [];
    const alone = listed.map((token, at) => ({ label: `${letter}${at + 1}`, tokens: [token] }));
    return [{ label: letter, tokens }, ...alone];
  });
  const words = entries.map(({ tokens }) => tokens);
  const read =
    "vectors" in model
      ? words.map(createEncoder(model.vocabulary)).map((ids) => ids.map((id) => model.vectors[id]))
      : tokenVectors(model, words, layer).map((all) => all.slice(...POOLS[pool]));
  return { labels: entries.map(({ label }) => label), vectors: read.map(mean) };
}

/**
 * A vector for each letter of a word, read in that word (§4.3). The default layer is the last but
 * one, as the paper reads layer 5 of 6.
 */
export function contextualVectors(
  model: CharBert,
  side: Side,
  word: string,
  { layer = model.config.layers - 1 }: { layer?: Layer } = {},
): LetterVectors {
  const labels = [...word.normalize()];
  if (labels.length === 0) throw new InputError("Expected a word, got an empty string.");
  const spelt = labels.map((letter) => tokenize(languageOn(model, side), letter));
  const unread = tokenVectors(model, [spelt.flat()], layer)[0].slice(1);
  return { labels, vectors: spelt.map(({ length }) => mean(unread.splice(0, length))) };
}
