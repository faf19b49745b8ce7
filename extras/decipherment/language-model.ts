// What the words of one language look like, by the trigrams of their letters.
import type { Random } from "../../lib/core/random";
import { NgramModel } from "../respelling/ngram-model";
import { spellOut, type WordList } from "./word-list";

const ORDER = 3;
const FOLDS = 5;

/** Symbol 0 is the boundary of a word, and the last is any letter that the list lacks. */
export const symbolsOf = (word: number[]): number[] => word.map((letter) => letter + 1);

export const letterModel = (letters: string[], spelled: number[][], order: number): NgramModel =>
  new NgramModel(spelled.map(symbolsOf), letters.length + 2, order);

/** Gives the log probability of any word, by a model that has not seen it. */
export function wordProbability(list: WordList): (word: string) => number {
  const { letters, words, spelled } = list;
  const numbers = new Map(letters.map((letter, n) => [letter, n]));
  const folds = new Map(words.map((word, n) => [word, n % FOLDS]));
  const models = Array.from({ length: FOLDS }, (_, fold) =>
    letterModel(
      letters,
      spelled.filter((_, n) => n % FOLDS !== fold),
      ORDER,
    ),
  );
  return (word) => {
    const symbols = symbolsOf(Array.from(word, (letter) => numbers.get(letter) ?? letters.length));
    return models[folds.get(word) ?? 0].logProbability(symbols);
  };
}

/** Gives the log of how much likelier a word is under trigrams than under unigrams. */
export function typicality(list: WordList): (word: string, spelled: number[]) => number {
  const trigrams = wordProbability(list);
  const unigrams = letterModel(list.letters, list.spelled, 1);
  return (word, spelled) => trigrams(word) - unigrams.logProbability(symbolsOf(spelled));
}

/** Pseudo-words with the lengths and trigrams of `list`. Any cognate found among them is false. */
export function decoyWords({ letters, spelled }: WordList, random: Random): WordList {
  const model = letterModel(letters, spelled, ORDER);
  const rows = new Map<number, Float64Array>();
  function draw(state: number): number {
    if (!rows.has(state)) {
      let sum = 0;
      rows.set(
        state,
        Float64Array.from(letters, (_, n) => (sum += model.probability(state, n + 1))),
      );
    }
    const sums = rows.get(state)!;
    const drawn = random.uniform() * sums.at(-1)!;
    return sums.findIndex((sum) => sum > drawn);
  }
  const invented = spelled.map((word) => {
    let state = model.start;
    return word.map(() => {
      const letter = draw(state);
      model.probability(state, letter + 1);
      state = model.next;
      return letter;
    });
  });
  return spellOut(letters, invented);
}
