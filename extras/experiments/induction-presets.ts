import type { DecipherOptions } from "../decipherment/decipherment";
import type { InduceLexiconOptions } from "../lexicons/induction-options";
import type { SelfLearnOptions } from "../../lib/words/self-learning";
import { presetName, type PresetName } from "../../lib/experiments/preset";

/** The size of the experiments that go beyond the papers: aligning letters, and `induceLexicon`. */
export interface InductionPreset {
  name: PresetName;
  /** So many of each corpus's commonest words are aligned. */
  corpusWords: number;
  /** The languages that are aligned with English, Greek first. */
  languages: string[];
  /** Options for `decipherLetters` and `alignLetters`, and the seeds to repeat them with. */
  decipher: DecipherOptions & { restarts: number };
  seeds: number[];
  /** For a cell's own decipherment, which is slower. */
  em: { restarts: number; rounds: number };
  /** The pairs that each round of mining keeps. */
  miningCounts: number[];
  /** Options for every run of `induceLexicon`. */
  induction: InduceLexiconOptions;
  /** So many words are read from a file of vectors. */
  vectorWords: number;
  /** The vocabulary of the small runs that try a cell's own method, and their options for `selfLearn`. */
  trialWords: number;
  trial: SelfLearnOptions;
  /** The languages whose place names are matched with English, and so many names of each. */
  nameLanguages: string[];
  names: number;
}

const QUICK: Omit<InductionPreset, "name"> = {
  corpusWords: Infinity,
  languages: ["el", "de", "fi"],
  decipher: { restarts: 16 },
  seeds: [1, 2, 3],
  em: { restarts: 8, rounds: 60 },
  miningCounts: [50, 50, 100, 100, 200, 300],
  induction: {},
  vectorWords: 20_000,
  trialWords: 5000,
  trial: { maxRounds: 100 },
  nameLanguages: ["ja", "ru", "ka", "he", "ar", "hi", "th", "ko"],
  names: Infinity,
};

const PRESETS: Record<PresetName, Omit<InductionPreset, "name">> = {
  smoke: {
    corpusWords: 150,
    languages: ["el"],
    decipher: { restarts: 1 },
    seeds: [1],
    em: { restarts: 2, rounds: 3 },
    miningCounts: [50],
    induction: { letters: false, cutoff: 200 },
    vectorWords: 200,
    trialWords: 200,
    trial: { maxRounds: 1 },
    nameLanguages: ["ja", "ru"],
    names: 60,
  },
  quick: QUICK,
  // Neither paper has these experiments. Only the set-ups that they share with the papers' grow.
  paper: QUICK,
};

/** The preset of that name, or else the one that ORTHOLAB_PRESET names. */
export function inductionPreset(name?: PresetName): InductionPreset {
  const preset = presetName(name);
  return { name: preset, ...structuredClone(PRESETS[preset]) };
}
