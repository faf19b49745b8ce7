import { z } from "zod";
import type { Dictionary } from "../../../lib/core/language-data";
import { respell } from "../../../lib/io/formats/case-folding";
import type { Side } from "../../../lib/words/mapping/mapping";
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

/** Where two sets disagree on a pair the later one stands, and its accepted pairs come first. */
export function mergeCorrections(...sets: (Corrections | undefined)[]): Corrections {
  const verdicts = new Map<string, keyof Corrections>();
  for (const set of sets.toReversed()) {
    for (const verdict of ["rejected", "accepted"] as const) {
      for (const pair of (set?.[verdict] ?? []).map((words) => JSON.stringify(words))) {
        if (!verdicts.has(pair)) verdicts.set(pair, verdict);
      }
    }
  }
  const given = (verdict: keyof Corrections): Dictionary =>
    [...verdicts].flatMap(([pair, own]) => (own === verdict ? [JSON.parse(pair)] : []));
  return { accepted: given("accepted"), rejected: given("rejected") };
}

type Vocabulary = { has(word: string): boolean };

/** A word as the vocabulary has it: people type capitals that a lower-cased one lacks. */
export function asListed(word: string, vocabulary: Vocabulary): string {
  const lower = respell(word, { lowerCase: true, foldAccents: false });
  return [word, word.normalize("NFC"), lower].find((form) => vocabulary.has(form)) ?? word;
}

export function listedPairs(
  pairs: Dictionary = [],
  sides: { words: readonly string[] }[],
): Dictionary {
  const [source, target] = sides.map(({ words }) => new Set(pairs.length > 0 ? words : []));
  return pairs.map(([from, to]) => [asListed(from, source), asListed(to, target)]);
}

/** Corrections by source word, as the vocabularies spell it. An accepted target stays as it was typed. */
export class Verdicts {
  readonly accepted = new Map<string, string[]>();
  readonly rejected = new Map<string, string[]>();
  readonly #target: Vocabulary;

  constructor(corrections: Corrections | undefined, sides: Record<Side, { words: string[] }>) {
    const source = new Set(corrections && sides.source.words);
    this.#target = new Set(corrections && sides.target.words);
    const merged = mergeCorrections(correctionsSchema.optional().parse(corrections));
    for (const verdict of ["accepted", "rejected"] as const) {
      for (const [from, to] of merged[verdict]!) {
        const word = asListed(from, source);
        this[verdict].set(word, [...(this[verdict].get(word) ?? []), to]);
      }
    }
  }

  /** The accepted translations of a word, and then those `found` that were not checked. */
  apply(word: string, found: Translation[]): Translation[] {
    const [accepted = [], rejected = []] = [this.accepted.get(word), this.rejected.get(word)];
    const checked = [...accepted, ...rejected].map((target) => asListed(target, this.#target));
    const score = Math.max(1, found[0]?.score ?? 1);
    return [
      ...accepted.map((word): Translation => ({ word, score, confidence: 1, basis: "accepted" })),
      ...found.filter((one) => !checked.includes(one.word)),
    ];
  }
}
