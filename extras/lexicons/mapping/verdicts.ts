import type { WordPair } from "../../../lib/core/language-data";
import type { Side } from "../../../lib/words/mapping/mapping";
import { ordinarySpelling } from "../../text/normalisation";
import { asListedIn, correctionsSchema, mergeCorrections, type Corrections } from "./corrections";
import type { Translation } from "./retrieval";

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
