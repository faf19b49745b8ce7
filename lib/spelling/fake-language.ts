import { InputError } from "../core/errors";
import type { Corpus } from "../core/language-data";
import { alphabetOf } from "./alphabet";

/**
 * Gives the tokens that stand for a letter. `number` is the paper's: a–z are 100–125, A–Z are
 * 126–151, and other letters take the next free numbers.
 */
export type FakeLanguage = (letter: string, number: number) => string[];

/** A corpus whose words keep their letters, with the tokens that a model reads in their place. */
export interface FakeCorpus extends Corpus {
  spelling: Map<string, string[]>;
}

const NUMBERED = [..."abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"];
const FIRST_NUMBER = 100;
const SPLIT_F = new Map([
  ["f", ["200", "201"]],
  ["F", ["202", "203"]],
]);
const RESERVED = new Set([...SPLIT_F.values()].flat().map(Number));

/** The fake languages of "BERT Cannot Align Characters". */
export const fakeLanguages: Readonly<Record<"base" | "splitF" | "overlapping", FakeLanguage>> = {
  /** §3.3: a → 100. */
  base: (_letter, number) => [`${number}`],
  /** §3.3: as base, but f → f1 f2 and F → F1 F2. */
  splitF: (letter, number) => SPLIT_F.get(letter) ?? [`${number}`],
  /** §5: a → 100 101 102, b → 101 102 103. */
  overlapping: (_letter, number) => [`${number}`, `${number + 1}`, `${number + 2}`],
};

function numberLetters(alphabet: string[]): Map<string, number> {
  const numbers = new Map<string, number>();
  let next = FIRST_NUMBER;
  for (const letter of new Set([...NUMBERED, ...alphabet])) {
    while (RESERVED.has(next)) next++;
    numbers.set(letter, next++);
  }
  return numbers;
}

/**
 * Turns a language into a fake one, by default `fakeLanguages.base`. A token that the other
 * language also has is shared with it.
 */
export function encipher(corpus: Corpus, fake: FakeLanguage = fakeLanguages.base): FakeCorpus {
  const alphabet = alphabetOf(corpus);
  const numbers = numberLetters(alphabet);
  const spelling = new Map<string, string[]>();
  for (const letter of alphabet) {
    const tokens = fake(letter, numbers.get(letter)!);
    if (!Array.isArray(tokens) || tokens.length === 0) {
      throw new InputError(
        `A fake language must give a list of one token or more, but for "${letter}" it gave ${JSON.stringify(tokens)}.`,
      );
    }
    spelling.set(letter, tokens.map(String));
  }
  return { ...corpus, name: `fake ${corpus.name}`, spelling };
}
