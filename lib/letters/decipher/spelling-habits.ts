import type { Random } from "../../core/random";
import { spellOut, type WordList } from "./word-list";

/** A letter trigram model of one language: what follows no letter, one letter, and two. */
export interface Habits {
  /** Letter n is symbol n + 1. Symbol 0 stands before a word. */
  symbols: number;
  /** Each order's counts by context; the last of a row is their total. */
  orders: Map<number, Int32Array>[];
}

/** A context seen this often counts as much as the shorter one that it falls back on. */
const TRUST = 20;

const contextOf = (word: number[], at: number, order: number, symbols: number): number =>
  (order > 1 ? (word[at - 2] ?? -1) + 1 : 0) * symbols + (order > 0 ? (word[at - 1] ?? -1) + 1 : 0);

export function learnHabits({ letters, spelled }: WordList): Habits {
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

/** The log of how much likelier a learned word is by trigrams than by single letters. */
export function commonness({ symbols, orders }: Habits, word: number[]): number {
  const singles = orders[0].get(0)!;
  let sum = 0;
  for (let at = 0; at < word.length; at++) {
    const alone = singles[word[at]] / singles[symbols - 1];
    let chance = alone;
    for (let order = 1; order < orders.length; order++) {
      const row = orders[order].get(contextOf(word, at, order, symbols))!;
      // Less one, so that a word does not vouch for itself.
      chance = (row[word[at]] - 1 + TRUST * chance) / (row[symbols - 1] - 1 + TRUST);
    }
    sum += Math.log(chance / alone);
  }
  return sum;
}

function drawLetter({ symbols, orders }: Habits, start: number[], random: Random): number {
  for (let order = orders.length - 1; ; order--) {
    const row = orders[order].get(contextOf(start, start.length, order, symbols));
    if (!row) continue;
    let left = random.uniform() * (row[symbols - 1] + (order > 0 ? TRUST : 0));
    for (let letter = 0; letter < symbols - 1; letter++) {
      if ((left -= row[letter]) < 0) return letter;
    }
  }
}

/** Invented words with the lengths and habits of `list`. They have no cognates but by chance. */
export function decoyWords(list: WordList, random: Random): WordList {
  const habits = learnHabits(list);
  const spelled = list.spelled.map(({ length }) => {
    const word: number[] = [];
    while (word.length < length) word.push(drawLetter(habits, word, random));
    return word;
  });
  return spellOut(list.letters, spelled);
}
