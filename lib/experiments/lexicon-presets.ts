import type { SelfLearnOptions } from "../words/self-learning";
import { presetName, type PresetName } from "./preset";

/** The size of the second paper's experiments. */
export interface LexiconPreset {
  name: PresetName;
  /** The vocabulary of the main runs, and their options for `selfLearn`. */
  words: number;
  options: SelfLearnOptions;
  /** The same for sweeps, which are many. */
  sweepWords: number;
  sweepOptions: SelfLearnOptions;
  /** The values of c_e, c_s and k to sweep. */
  extensionScales: number[];
  similarityScales: number[];
  deletions: number[];
  /** Keeps only this many numbers of each vector. */
  width?: number;
  /**
   * For methods that a notebook's own cells carry out, which only the exact solver can run: the
   * vocabulary, the cap on rounds, and a lower cap for rounds that are fitted in plain JavaScript.
   */
  cellWords: number;
  cellRounds: number;
  plainRounds: number;
  /** For runs that are repeated from several starts. Seed 0 starts from all the numerals. */
  seeds: number[];
  /** The options of runs that follow the paper's stopping rule. */
  solverOptions: SelfLearnOptions;
}

const PAPER_SWEEPS = {
  extensionScales: [1e-6, 1 / 16, 1 / 8, 1 / 6, 1 / 4, 1 / 2, 1],
  similarityScales: [1e-6, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 2],
  deletions: [1, 2, 3],
};

const CELLS = {
  cellWords: 10_000,
  cellRounds: 20,
  plainRounds: 12,
  solverOptions: { threshold: 1e-6, maxRounds: undefined },
};

const PRESETS: Record<PresetName, Omit<LexiconPreset, "name">> = {
  smoke: {
    words: 1000,
    options: { maxRounds: 2 },
    sweepWords: 1000,
    sweepOptions: { maxRounds: 2 },
    cellWords: 1000,
    cellRounds: 2,
    plainRounds: 2,
    seeds: [0, 1],
    solverOptions: { maxRounds: 2 },
    extensionScales: [1 / 8, 1],
    similarityScales: [1 / 8, 1],
    deletions: [1, 2],
    width: 32,
  },
  quick: {
    words: 20_000,
    options: { maxRounds: 200, threshold: 1e-5 },
    sweepWords: 10_000,
    sweepOptions: { maxRounds: 100, threshold: 1e-4 },
    seeds: [0, 1, 2],
    ...CELLS,
    ...PAPER_SWEEPS,
  },
  paper: {
    words: 200_000,
    options: {},
    sweepWords: 200_000,
    sweepOptions: {},
    seeds: [0, 1, 2, 3, 4],
    ...CELLS,
    ...PAPER_SWEEPS,
  },
};

/** The preset of that name, or else the one that ORTHOLAB_PRESET names. */
export function lexiconPreset(name?: PresetName): LexiconPreset {
  const preset = presetName(name);
  return { name: preset, ...structuredClone(PRESETS[preset]) };
}
