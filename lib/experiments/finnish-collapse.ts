// Why the second paper's baseline fails on our Finnish at 200,000 words: one change at a time.
import type { Solver } from "../words/mapping/mapping";
import type { LexiconLanguage } from "./lexicon-published";
import { readRuns, type Recorded } from "./recordings";

/** A way to run the baseline. */
export interface CollapseTrial {
  language: LexiconLanguage;
  /** How many of the commonest words of each side the loop has. */
  english: number;
  targets: number;
  /** "dictionary" is the paper's training dictionary, less the words that are scored. */
  start: "numerals" | "dictionary";
  solver: Solver;
  maxRounds?: number;
  /** Takes off the mean of this many commonest words, where the paper takes off that of all. */
  centredOn?: number;
}

/** A trial and how it went. Accuracies are shares of the same held-out training words of a language. */
export interface RecordedCollapse extends CollapseTrial, Recorded {
  trial: string;
  words: number;
  /** Under the first W, which is fitted to the start alone, and under the last. */
  accuracy: { first: number; last: number };
  objective: { first: number; last: number };
  /** The share of the 2,000 commonest English words that go to their ten most chosen targets. */
  hubShare: { first: number; last: number };
  rounds: number;
}

const failing = { language: "fi", english: 200_000, targets: 200_000, solver: "sample" } as const;
const fromDictionary = { ...failing, start: "dictionary" } as const;
/** It loses as much, in a tenth of the time, so the later trials change this one. */
const fewTargets = { ...fromDictionary, targets: 20_000 };

export const COLLAPSE_TRIALS: Record<string, CollapseTrial> = {
  "as-the-paper": { ...failing, start: "numerals", solver: "shortlist" },
  "fewer-finnish": { ...fewTargets, start: "numerals" },
  "fewer-english": { ...failing, english: 20_000, start: "numerals" },
  "small-from-numerals": { ...fewTargets, english: 20_000, start: "numerals" },
  "good-start": fromDictionary,
  "fewer-targets": fewTargets,
  "other-centring": { ...fewTargets, centredOn: 20_000 },
  "exact-loop": { ...fewTargets, solver: "exact", maxRounds: 4 },
  "english-100000": { ...fewTargets, english: 100_000 },
  "english-50000": { ...fewTargets, english: 50_000 },
  "english-20000": { ...fewTargets, english: 20_000 },
  "german-200000": { ...fewTargets, language: "de" },
  "german-20000": { ...fewTargets, language: "de", english: 20_000 },
};

/** The recorded trials of why Finnish collapses at 200,000 words, in the order of the argument. */
export async function recordedFinnishCollapse(): Promise<RecordedCollapse[]> {
  const runs = await readRuns<RecordedCollapse>("finnish-collapse");
  return Object.keys(COLLAPSE_TRIALS).flatMap((name) => runs.filter(({ trial }) => trial === name));
}
