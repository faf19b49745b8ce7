// A name as the words that it is compared by.
import type { WordPair } from "../../lib/core/language-data";
import { MAX_EDIT_LETTERS } from "../respelling/edit-lattice";
import { toJamo } from "../respelling/scripts";
import { casingLanguageOf } from "../text/casing";
import { romanised } from "../text/nearest-letters";
import { casedKey, wordKey } from "../text/normalisation";

/** The words of a name, in their order. An initial ends in a full stop, and no other word does. */
export type Name = string[];

/** More words than this tell nothing more. */
const MAX_WORDS = 24;
/** Spaces, commas and the dots and signs that other scripts put between words. */
const SEPARATOR = /[\s\u200b,،、፡・·•‧]|(?<=\p{scx=Kana})=|(?<=\.)/u;
/** In a transcription of a lost script, these may be letters, or part the signs of a word. */
const PUNCTUATION = /[\p{Pd}\p{Ps}\p{Pe}\p{Pi}\p{Pf};:/_]|(?<!\p{L})"|"(?!\p{L})/gu;
/** J, J. or Yu. One ideograph or kana is a whole word, and a Hangul syllable is two jamo or more. */
const INITIAL = /^(?:(?![\p{sc=Han}\p{scx=Kana}])\p{L}|(?:\p{L}\p{M}*){1,2}\.)$/u;
/** Two or three capitals after or before a name that has small letters: Ivanov RV, YuV Ivanov. */
const CAPITALS = [
  /(?<=[\s,])(?:\p{Lu}\p{Ll}?){1,2}\p{Lu}(?=\.?$)(?<=\p{Ll}.*)/u,
  /^(?:\p{Lu}\p{Ll}?){1,2}\p{Lu}(?=\.?[\s,].*\p{Ll})/u,
];
/** Such capitals are initials in a list where this many have no vowel. Short names have one, but for NG. */
const VOWELLESS = { count: 3, share: 0.2 };
/** Where this share of a list's names are one word, it may write as one what the other list parts. */
const UNSPACED_SHARE = 0.2;

export const isInitial = (word: string): boolean => word.endsWith(".");

const shortened = (word: string): string =>
  word.length <= MAX_EDIT_LETTERS ? word : [...word].slice(0, MAX_EDIT_LETTERS).join("");

function wordsOf(key: string, blind: boolean): Name {
  const text = toJamo(blind ? key : key.replace(PUNCTUATION, " "));
  const parts = text.split(SEPARATOR).filter((part) => part !== "" && part !== ".");
  const hasInitials = !parts.every((part) => INITIAL.test(part));
  return parts.slice(0, MAX_WORDS).map((part) => {
    const word = shortened(part.replace(/\.$/, ""));
    return hasInitials && INITIAL.test(part) ? `${word}.` : word;
  });
}

/** Gives an entry with full stops between its initials, if the list is one that runs them together. */
function initialsParter(list: readonly string[]): (entry: string) => string {
  const entries = list.map(casedKey);
  const places = CAPITALS.filter((place) => {
    const runs = [...new Set(entries.flatMap((entry) => entry.match(place) ?? []))];
    const vowelless = runs.filter((run) => !/[aeiou]/i.test(romanised(run)));
    return vowelless.length >= Math.max(VOWELLESS.count, VOWELLESS.share * runs.length);
  });
  const parted = (run: string): string => run.replace(/\p{Lu}\p{Ll}?/gu, "$&.");
  return (entry) => places.reduce((text, place) => casedKey(text).replace(place, parted), entry);
}

/**
 * Reads the entries of both lists. Unless `blind`, it ignores case and accents, which would thin out the
 * model's counts, but for the accents that alone tell two entries of a list apart.
 */
export function readNames(
  lists: (readonly string[])[],
  blind: boolean,
): ((entry: string) => Name)[] {
  const casings = lists.map((list) => ({ lowerCase: !blind, language: casingLanguageOf(list) }));
  const ambiguous = new Set<string>();
  lists.forEach((list, side) => {
    const seen = new Map<string, string>();
    for (const entry of list) {
      const key = wordKey(entry, casings[side]);
      const folded = wordKey(key, { lowerCase: false, foldAccents: true });
      if ((seen.get(folded) ?? key) !== key) ambiguous.add(folded);
      seen.set(folded, key);
    }
  });
  const parters = lists.map((list) => initialsParter(blind ? [] : list));
  return casings.map((casing, side) => (written) => {
    const entry = parters[side](written);
    const folded = wordKey(entry, { ...casing, foldAccents: true });
    return wordsOf(blind || ambiguous.has(folded) ? wordKey(entry, casing) : folded, blind);
  });
}

export const joined = (words: Name): string => shortened(words.join("").replaceAll(".", ""));

/**
 * The ways to write a name in fewer words, each with the `run` that it joins, as Abdul Rahman Khan is
 * Abdulrahman Khan. A script with no spaces may also put the last word first.
 */
export function contractions(name: Name, length: number): { name: Name; run: Name }[] {
  const orders = length === 1 ? [name, [name.at(-1)!, ...name.slice(0, -1)]] : [name];
  return orders.flatMap((words) =>
    words.slice(0, length).flatMap((_, start) => {
      const run = words.slice(start, start + words.length - length + 1);
      if (run.length < 2) return [];
      return { name: words.toSpliced(start, run.length, joined(run)), run };
    }),
  );
}

/** Whether a list's names are also to be read as one word, to meet those of the `other`. */
export const needsJoining = (other: Name[]): boolean =>
  other.filter(({ length }) => length === 1).length >= UNSPACED_SHARE * other.length;

/** What a name is searched by: its words, but not its initials. */
export function searchWords(name: Name, joining: boolean): string[] {
  const asOneWord =
    joining && name.length > 1 ? contractions(name, 1).map(({ run }) => joined(run)) : [];
  return [...new Set([...name.filter((word) => !isInitial(word)), ...asOneWord])];
}

/** The pairs of words that a known pair of names teaches. Their order may differ, so EM tells which are related. */
export function wordPairsOf(source: Name, target: Name): WordPair[] {
  const [a, b] = [
    searchWords(source, target.length === 1),
    searchWords(target, source.length === 1),
  ];
  return a.flatMap((x) => b.map((y): WordPair => [x, y]));
}
