import { indexGrams, nearestWords } from "../../spelling/ngram-index";
import { respell } from "../../io/formats/case-folding";
import { transliterate, type EditModel } from "../../spelling/edit-model";

/** The letters that a gram can tell apart. The rest share one number. */
const MAX_LETTERS = 1023;

/** Spelling is compared without case or accents, which would only thin out the edit model's counts. */
export function plain(word: string): string {
  return /^[a-z]*$/.test(word) ? word : respell(word, { lowerCase: true, foldAccents: true });
}

/** A search for the rows of `targets` that start much as a source word would be respelled. */
export function lookAlikeSearch(
  model: EditModel,
  targets: readonly string[],
): (word: string, count: number) => number[] {
  const numbers = new Map<string, number>();
  const numbered = (word: string): number[] =>
    Array.from(word, (letter) => {
      if (!numbers.has(letter)) numbers.set(letter, Math.min(numbers.size, MAX_LETTERS));
      return numbers.get(letter)!;
    });
  const classes = Array.from({ length: MAX_LETTERS + 1 }, (_, number) => number);
  const index = indexGrams(targets.map(numbered), classes);
  return (word, count) => nearestWords(index, numbered(transliterate(model, word)), classes, count);
}
