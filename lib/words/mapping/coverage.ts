import type { Dictionary } from "../../core/language-data";

type Words = { has(word: string): boolean };
type Rows = Map<string, number>;

/** A dictionary that gains this share of its pairs from a respelling was not meant as it stands. */
const NOTABLE_SHARE = 0.02;
/** Fewer may be loanwords, unless the dictionary is tiny. */
const NOTABLE_PAIRS = 5;

const RESPELLINGS: [respell: (word: string) => string, difference: string][] = [
  [(word) => word.toLowerCase(), "letter case: give both the same case"],
  [(word) => word.normalize("NFC"), "how accents are encoded: convert both to NFC"],
];

export function coveredPairs(dictionary: Dictionary, source: Words, target: Words): Dictionary {
  return dictionary.filter(([from, to]) => source.has(from) && target.has(to));
}

/**
 * Large vocabularies hold many of each other's words, so a swapped pair may well be found. But a
 * word is commoner in its own language: each pair votes for the order in which its words are.
 */
export function swapAdvice(dictionary: Dictionary, source: Rows, target: Rows): string | undefined {
  const rank = (rows: Rows, word: string): number =>
    1 + (rows.get(word) ?? rows.get(word.toLowerCase()) ?? Infinity);
  const rarity = (from: string, to: string): number => rank(source, from) * rank(target, to);
  const votes = dictionary.map(([from, to]) => rarity(to, from) - rarity(from, to));
  const straight = votes.filter((vote) => vote > 0).length;
  const swapped = votes.filter((vote) => vote < 0).length;
  if (swapped <= 2 * straight || swapped < Math.min(NOTABLE_PAIRS, dictionary.length / 4))
    return undefined;
  return (
    `${swapped} of its ${dictionary.length} pairs fit the vocabularies better with the columns swapped, ` +
    `and ${straight} as they are: the source language goes first.`
  );
}

/** Whether some word is respelled so. Few words change, so only those are gathered. */
function respelledAs(words: Rows, respell: (word: string) => string): (form: string) => boolean {
  const changed = new Set<string>();
  for (const word of words.keys()) if (respell(word) !== word) changed.add(respell(word));
  return (form) => words.has(form) || changed.has(form);
}

/** Why many pairs of a dictionary miss the vocabularies, where that is not plain rarity. */
export function coverageAdvice(
  dictionary: Dictionary,
  source: Rows,
  target: Rows,
): string | undefined {
  const swap = swapAdvice(dictionary, source, target);
  const found = coveredPairs(dictionary, source, target).length;
  if (swap || found === dictionary.length) return swap;
  for (const [respell, difference] of RESPELLINGS) {
    const [from, to] = [source, target].map((words) => respelledAs(words, respell));
    const gain =
      dictionary.filter((pair) => from(respell(pair[0])) && to(respell(pair[1]))).length - found;
    if (gain > Math.min(NOTABLE_SHARE * dictionary.length, Math.max(NOTABLE_PAIRS, found))) {
      return `${gain} more of its ${dictionary.length} pairs differ from the vectors' words only in ${difference}.`;
    }
  }
  return undefined;
}
