// The second paper's Figure 1: development accuracy at each value of c_e and of c_s.
import { notify } from "../core/host";
import type { LearnedMapping, SelfLearnOptions } from "../words/self-learning";
import type { LexiconData } from "./lexicon-data";
import { lexiconPreset } from "./lexicon-presets";
import { recordedLexicons } from "./lexicon-recordings";
import { endingOf, lexiconRun, type LexiconRun } from "./lexicon-runs";
import { isPapersLanguage, lexiconSetup, type LexiconSetup } from "./lexicon-setups";
import { describeExactTime } from "./lexicon-time";
import { describeRecorded } from "./recordings";

/** One point of Figure 1, for `evaluate`. */
export interface Figure1Run extends LexiconRun {
  option: "extension" | "similarity";
  scale: number;
  /** Identical strings, where the baseline collapses from the numerals. */
  seeds: "numerals" | "identical";
}

/** What `figure1Runs` gives. */
export interface Figure1Runs {
  setup: LexiconSetup;
  /** By option, and then by scale. */
  runs: Figure1Run[];
  /** Says whether they are recorded, and by which solver they were made. */
  description: string;
}

export async function figure1Run(
  setup: LexiconSetup,
  { option, scale }: Pick<Figure1Run, "option" | "scale">,
  options: SelfLearnOptions,
): Promise<LearnedMapping & Figure1Run> {
  const unscaled = { ...options, extension: undefined, similarity: undefined };
  const baseline = await lexiconRun(setup, unscaled);
  const seeds: Figure1Run["seeds"] = baseline.training.collapsed ? "identical" : "numerals";
  const mapping = await lexiconRun(setup, { ...options, [option]: scale, seeds });
  const point = { option, scale, seeds, seed: options.seed ?? 0 };
  return Object.assign(mapping, point, endingOf(mapping));
}

/**
 * The second paper's Figure 1: one run of the exact loop for each value of c_e and of c_s. These are the
 * recorded runs, at the size of the `quick` preset's sweeps. Given `options` for `selfLearn` or another
 * language, or under the `paper` preset, the runs are made here instead.
 */
export async function figure1Runs(
  language: string | LexiconData,
  options?: SelfLearnOptions,
): Promise<Figure1Runs> {
  const { name, solverOptions, extensionScales, similarityScales } = lexiconPreset();
  if (!options && name !== "paper" && isPapersLanguage(language)) {
    const setup = await lexiconSetup(language, { sweep: true, preset: "quick" });
    const runs = await recordedLexicons<Figure1Run>("figure-1", setup);
    runs.sort((a, b) => a.option.localeCompare(b.option) || a.scale - b.scale);
    return { setup, runs, description: `Exact solver. ${describeRecorded(runs)}` };
  }
  const setup = await lexiconSetup(language, { sweep: true });
  const shared: SelfLearnOptions = { ...solverOptions, solver: "exact", ...options };
  const points = [
    ...extensionScales.map((scale) => ({ option: "extension" as const, scale })),
    ...similarityScales.map((scale) => ({ option: "similarity" as const, scale })),
  ];
  if (name === "paper") notify(await describeExactTime(setup, points.length));
  const runs: Figure1Run[] = [];
  for (const point of points) runs.push(await figure1Run(setup, point, shared));
  return { setup, runs, description: `Run here by the ${shared.solver} solver.` };
}
