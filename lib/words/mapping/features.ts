import { InputError } from "../../core/errors";

/**
 * What a word has: names to be counted (a string gives its letters), or a value for each name.
 * The two vocabularies may have 4,000 names in all.
 */
export type WordFeatures = (word: string) => Iterable<string> | Record<string, number>;

const MAX_FEATURES = 4000;

/** The paper's features: each code point, with its case. */
export const letterCounts: WordFeatures = (word) => word;

/** A name may come more than once, and its values then add up. */
export function featureValues(word: string, features: WordFeatures): [string, number][] {
  const found = features(word);
  if (Symbol.iterator in Object(found)) {
    return Array.from(found as Iterable<string>, (name) => [name, 1]);
  }
  const values = Object.entries(found);
  const wrong = values.find(([, value]) => !Number.isFinite(value));
  if (wrong) {
    throw new InputError(
      `Feature "${wrong[0]}" of ${JSON.stringify(word)} should be a number, but is ${wrong[1]}.`,
    );
  }
  return values;
}

/** Every feature that any of the words has, commonest first: for letters, the paper's alphabet A. */
export function featureNames(words: readonly string[], features = letterCounts): string[] {
  const counts = new Map<string, number>();
  for (const word of words) {
    for (const [name] of featureValues(word, features))
      counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  return [...counts].sort((a, b) => b[1] - a[1]).map(([name]) => name);
}

/** Each feature adds a row and a column to W, whose SVD takes cubic time in every round. */
export function checkFeatureCount(names: readonly string[]): void {
  if (names.length <= MAX_FEATURES) return;
  throw new InputError(
    `The extension would add ${names.length} columns, over the limit of ${MAX_FEATURES}. ` +
      'Use fewer words, or a "features" function that keeps only the common letters.',
  );
}
