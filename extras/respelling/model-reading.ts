// How a model reads text as people type it: in the letters that it knows, a word at a time.
import { casingLanguageOf } from "../text/casing";
import { nearestLetters } from "../text/nearest-letters";
import { casedKey, ordinarySpelling, wordKey } from "../text/normalisation";
import type { Side } from "./edit-context";
import { MAX_EDIT_LETTERS } from "./edit-lattice";
import { asRead, type EditModel } from "./edit-model";

/** A stretch of text. Spaces, digits and signs that the model does not know have no `letters`. */
export interface Part {
  text: string;
  letters?: string[];
  /** The letters that were left out, since the model knows none like them. */
  unknown: string[];
}

const LETTER = /[\p{L}\p{M}]/u;
/** A letter with this share is the language's own, and not that of a few foreign names. */
const OWN_LETTER = 0.005;

export const isCased = (model: EditModel, side: Side): boolean =>
  model[`${side}Letters`].some(([letter]) => /\p{Lu}/u.test(letter));

export const casingLanguage = (model: EditModel, side: Side): string | undefined =>
  casingLanguageOf(
    model[`${side}Letters`].flatMap(([letter, share]) => (share > OWN_LETTER ? letter : [])),
  );

/** Gives a function that splits a text into parts. `known` are the model's letters, commonest first. */
export function partReader(
  model: EditModel,
  side: Side,
  known: string[],
): (text: string) => Part[] {
  const casing = { lowerCase: !isCased(model, side), language: casingLanguage(model, side) };
  // Of two apostrophes, the model has seen more of the commoner.
  const byKey = new Map(known.toReversed().map((one) => [casedKey(one), one]));
  const nearest = nearestLetters(known);

  function isCopied(character: string): boolean {
    const key = wordKey(character);
    return key !== "" && !LETTER.test(key) && !byKey.has(key);
  }

  function read(text: string): Part {
    const typed = [...asRead(model, wordKey(text, casing))];
    const readings = typed.map((letter) => byKey.get(letter) ?? nearest(letter));
    return {
      text,
      letters: [...readings.join("")],
      unknown: typed.filter((_, at) => !readings[at]),
    };
  }

  return (text) => {
    const runs: { text: string; copied: boolean }[] = [];
    for (const character of ordinarySpelling(text)) {
      const copied = isCopied(character);
      if (runs.at(-1)?.copied === copied) runs.at(-1)!.text += character;
      else runs.push({ text: character, copied });
    }
    return runs.map(({ text, copied }) => (copied ? { text, unknown: [] } : read(text)));
  };
}

/** Cuts letters into lengths whose probability a double can hold, after a space or sign if it can. */
export function inShortRuns(letters: string[]): string[][] {
  const runs: string[][] = [];
  for (let start = 0; start < letters.length; start += runs.at(-1)!.length) {
    const run = letters.slice(start, start + MAX_EDIT_LETTERS);
    const isLast = start + run.length === letters.length;
    const afterSign = run.findLastIndex((one) => !LETTER.test(one)) + 1;
    runs.push(isLast || afterSign === 0 ? run : run.slice(0, afterSign));
  }
  return runs;
}
