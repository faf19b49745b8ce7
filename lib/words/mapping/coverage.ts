import type { Dictionary, WordPair } from "../../core/language-data";

type Words = { has(word: string): boolean };

/** A dictionary that gains this share of its pairs from a change was not meant as it stands. */
const NOTABLE_SHARE = 0.02;

export function coveredPairs(dictionary: Dictionary, source: Words, target: Words): Dictionary {
  return dictionary.filter(([from, to]) => source.has(from) && target.has(to));
}

/** Why many pairs of a dictionary miss the vocabularies, where that is not plain rarity. */
export function coverageAdvice(
  dictionary: Dictionary,
  source: Map<string, number>,
  target: Map<string, number>,
): string | undefined {
  const found = coveredPairs(dictionary, source, target).length;
  if (found === dictionary.length) return undefined;
  const gainsFrom = (isFound: (pair: WordPair) => boolean): number => {
    const gain = dictionary.filter(isFound).length - found;
    return gain > NOTABLE_SHARE * dictionary.length ? gain : 0;
  };
  const gainsAfter = (respell: (word: string) => string): number => {
    const [from, to] = [source, target].map((words) => new Set(Array.from(words.keys(), respell)));
    return gainsFrom((pair) => from.has(respell(pair[0])) && to.has(respell(pair[1])));
  };
  const more = (count: number): string => `${count} more of its ${dictionary.length} pairs`;

  const byCase = gainsAfter((word) => word.toLowerCase());
  if (byCase) {
    return `${more(byCase)} differ from the vectors' words only in letter case: give both the same case.`;
  }
  const byAccents = gainsAfter((word) => word.normalize("NFC"));
  if (byAccents) {
    return `${more(byAccents)} differ from the vectors' words only in how accents are encoded: convert both to NFC.`;
  }
  const bySwapping = gainsFrom(([from, to]) => source.has(to) && target.has(from));
  if (bySwapping > found / 2) {
    return `${more(bySwapping)} are found with the columns swapped: the source language goes first.`;
  }
  return undefined;
}
