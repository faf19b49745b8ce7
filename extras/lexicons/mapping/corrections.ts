import { z } from "zod";
import type { Dictionary, WordPair } from "../../../lib/core/language-data";
import type { Side } from "../../../lib/words/mapping/mapping";
import { ordinarySpelling, wordFinder, wordKey } from "../../text/normalisation";
import type { Translation } from "./retrieval";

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
        const key = JSON.stringify(pair.map((word) => wordKey(word, { lowerCase: false })));
        if (!seen.has(key)) merged[verdict].push(pair);
        seen.add(key);
      }
    }
  }
  return merged;
}

/** Gives a typed word as the vocabulary lists it, if it does. */
function asListedIn(words: readonly string[]): (typed: string) => string {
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

/** Corrections by source word, as the vocabulary lists it. A target stays as it was typed. */
export class Verdicts {
  readonly accepted = new Map<string, string[]>();
  readonly rejected = new Map<string, string[]>();
  readonly #asTarget: (typed: string) => string;

  constructor(corrections: Corrections = {}, sides: Record<Side, { words: string[] }>) {
    this.#asTarget = asListedIn(sides.target.words);
    const asSource = asListedIn(sides.source.words);
    const listed = ([from, to]: WordPair): WordPair => [asSource(from), ordinarySpelling(to)];
    const { accepted, rejected } = correctionsSchema.parse(corrections);
    const merged = mergeCorrections({
      accepted: accepted?.map(listed),
      rejected: rejected?.map(listed),
    });
    for (const verdict of ["accepted", "rejected"] as const) {
      for (const [from, to] of merged[verdict]) {
        this[verdict].set(from, [...(this[verdict].get(from) ?? []), to]);
      }
    }
  }

  /** The accepted translations of a word, and then those `found` that were not checked. */
  apply(word: string, found: Translation[]): Translation[] {
    const [accepted = [], rejected = []] = [this.accepted.get(word), this.rejected.get(word)];
    const checked = [...accepted, ...rejected].map(this.#asTarget);
    const score = Math.max(1, found[0]?.score ?? 1);
    return [
      ...accepted.map((word): Translation => ({ word, score, confidence: 1, basis: "accepted" })),
      ...found.filter((one) => !checked.includes(one.word)),
    ];
  }
}
