import type { Random } from "../../lib/core/random";
import { spellOut, type WordList } from "./word-list";

/** An interpolated trigram model of the letters of one language. */
interface LanguageModel {
  /** Letter n is symbol n + 1. Symbol 0 stands before a word. */
  symbols: number;
  /** Each order's counts by context; the last of a row is their total. */
  orders: Map<number, Int32Array>[];
}

/** A context seen this often weighs as much as the shorter one that it backs off to. */
const SMOOTHING = 20;

const contextOf = (word: number[], at: number, order: number, symbols: number): number =>
  (order > 1 ? (word[at - 2] ?? -1) + 1 : 0) * symbols + (order > 0 ? (word[at - 1] ?? -1) + 1 : 0);

export function trainLanguageModel({ letters, spelled }: WordList): LanguageModel {
  const symbols = letters.length + 1;
  const orders = [0, 1, 2].map((order) => {
    const rows = new Map<number, Int32Array>();
    for (const word of spelled) {
      for (let at = 0; at < word.length; at++) {
        const context = contextOf(word, at, order, symbols);
        let row = rows.get(context);
        if (!row) rows.set(context, (row = new Int32Array(symbols)));
        row[word[at]]++;
        row[symbols - 1]++;
      }
    }
    return rows;
  });
  return { symbols, orders };
}

/** The log of how much likelier a training word is under trigrams than under unigrams. */
export function typicality({ symbols, orders }: LanguageModel, word: number[]): number {
  const unigrams = orders[0].get(0)!;
  let sum = 0;
  for (let at = 0; at < word.length; at++) {
    const unigram = unigrams[word[at]] / unigrams[symbols - 1];
    let probability = unigram;
    for (let order = 1; order < orders.length; order++) {
      const row = orders[order].get(contextOf(word, at, order, symbols))!;
      // Leave-one-out: the word's own trigram is not counted.
      probability =
        (row[word[at]] - 1 + SMOOTHING * probability) / (row[symbols - 1] - 1 + SMOOTHING);
    }
    sum += Math.log(probability / unigram);
  }
  return sum;
}

/** The log probability of each word, by the trigrams of the others and their share of its length. */
export function wordProbabilities(list: WordList): Map<string, number> {
  const model = trainLanguageModel(list);
  const unigrams = model.orders[0].get(0)!;
  const lengths: number[] = [];
  for (const { length } of list.spelled) lengths[length] = (lengths[length] ?? 0) + 1;
  const logProbability = (word: number[]): number =>
    word.reduce(
      (sum, letter) => sum + Math.log(unigrams[letter] / unigrams[model.symbols - 1]),
      typicality(model, word) + Math.log(lengths[word.length] / list.words.length),
    );
  return new Map(list.words.map((word, n) => [word, logProbability(list.spelled[n])]));
}

function sampleLetter({ symbols, orders }: LanguageModel, start: number[], random: Random): number {
  for (let order = orders.length - 1; ; order--) {
    const row = orders[order].get(contextOf(start, start.length, order, symbols));
    if (!row) continue;
    let left = random.uniform() * (row[symbols - 1] + (order > 0 ? SMOOTHING : 0));
    for (let letter = 0; letter < symbols - 1; letter++) {
      if ((left -= row[letter]) < 0) return letter;
    }
  }
}

/** Pseudo-words with the lengths and trigrams of `list`. Any cognate found among them is false. */
export function decoyWords(list: WordList, random: Random): WordList {
  const model = trainLanguageModel(list);
  const spelled = list.spelled.map(({ length }) => {
    const word: number[] = [];
    while (word.length < length) word.push(sampleLetter(model, word, random));
    return word;
  });
  return spellOut(list.letters, spelled);
}
