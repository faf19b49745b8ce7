import { z } from "zod";
import type { Dictionary } from "../../../lib/core/language-data";
import { casedKey, ordinarySpelling, wordFinder } from "../../text/normalisation";

/** Pairs that a person has checked. Their words need not be in the vocabularies. */
export interface Corrections {
  /** A word's accepted translations come first, in this order. */
  accepted?: Dictionary;
  /** Never given, even if also accepted. */
  rejected?: Dictionary;
}

const pairs = z.array(z.tuple([z.string(), z.string()])).optional();
export const correctionsSchema = z.strictObject({ accepted: pairs, rejected: pairs });

/**
 * Where two sets disagree on a pair the later one stands, and its accepted pairs come first. Case tells
 * pairs apart, since a correction may be of nothing else.
 */
export function mergeCorrections(...sets: (Corrections | undefined)[]): Required<Corrections> {
  const merged: Required<Corrections> = { accepted: [], rejected: [] };
  const seen = new Set<string>();
  for (const set of sets.toReversed()) {
    for (const verdict of ["rejected", "accepted"] as const) {
      for (const pair of set?.[verdict] ?? []) {
        const key = JSON.stringify(pair.map(casedKey));
        if (!seen.has(key)) merged[verdict].push(pair);
        seen.add(key);
      }
    }
  }
  return merged;
}

/** Gives a typed word as the vocabulary lists it, if it does. */
export function asListedIn(words: readonly string[]): (typed: string) => string {
  let find: ReturnType<typeof wordFinder> | undefined;
  return (typed) => (find ??= wordFinder(words))(typed) ?? ordinarySpelling(typed);
}

export function listedPairs(
  pairs: Dictionary = [],
  sides: { words: readonly string[] }[],
): Dictionary {
  const [source, target] = sides.map(({ words }) => asListedIn(words));
  return pairs.map(([from, to]) => [source(from), target(to)]);
}
