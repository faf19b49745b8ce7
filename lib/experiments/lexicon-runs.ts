// The second paper's Figure 1 and Table 1 by its exact loop: recorded, or else made here.
import { rowsByWord } from "../core/embeddings";
import { InputError } from "../core/errors";
import { notify } from "../core/host";
import { dataHash } from "../core/provenance";
import type { Translator } from "../words/mapping/evaluation";
import type { Translation } from "../words/mapping/retrieval";
import type { SelfLearnOptions } from "../words/self-learning";
import { lexiconPreset } from "./lexicon-presets";
import type { LexiconLanguage, LexiconMethod } from "./lexicon-published";
import { lexiconMethods, lexiconSetup, methodOptions, type LexiconSetup } from "./lexicon-setups";
import { describeExactTime } from "./lexicon-time";
import { describeRecorded, readRuns, type Recorded } from "./recordings";
import { lexiconTrial, type LexiconTrial } from "./trials";

/** One run of Table 1, for `evaluate`. A recorded one knows each word's first translation, and no score. */
export interface Table1Run extends Translator {
  method: LexiconMethod;
  seed: number;
  rounds: number;
  converged: boolean;
  collapsed: boolean;
}

/** What `table1Runs` gives. */
export interface Table1Runs {
  setup: LexiconSetup;
  /** By method, and then by seed. */
  runs: Table1Run[];
  /** Says whether they are recorded, and by which solver they were made. */
  description: string;
}

/** One point of Figure 1, for `evaluate`. */
export interface Figure1Run extends Omit<Table1Run, "method"> {
  option: "extension" | "similarity";
  scale: number;
  /** Identical strings, where the baseline collapses from the numerals. */
  seeds: "numerals" | "identical";
}

/** What `figure1Runs` gives. */
export interface Figure1Runs extends Omit<Table1Runs, "runs"> {
  /** By option, and then by scale. */
  runs: Figure1Run[];
}

type Stored<Run> = Recorded & Run & { translations: number[] };

/** `translations` holds a row of `targets` for each of `sources`. */
function lookUpIn(
  sources: readonly string[],
  targets: readonly string[],
  translations: number[],
): Translator {
  const rowOf = rowsByWord(sources);
  const translate = (word: string): Translation[] =>
    rowOf.has(word) ? [{ word: targets[translations[rowOf.get(word)!]], score: NaN }] : [];
  return {
    source: { words: sources },
    target: { words: targets },
    translateAll: (words) => words.map(translate),
  };
}

async function recordedRuns<Run>(name: string, setup: LexiconSetup): Promise<(Run & Recorded)[]> {
  const { source, target } = setup;
  const data = dataHash([source, target]);
  const stored = await readRuns<Stored<Run>>(name, `-${setup.language}`);
  return stored.map((run) => {
    if (run.provenance.data !== data) {
      throw new InputError(`These are not the vectors of the recording. Run: ${run.made.command}`);
    }
    const { translateAll } = lookUpIn(source.words, target.words, run.translations);
    return { ...run, source, target, translateAll, training: { provenance: run.provenance } };
  });
}

async function recordedTable1(language: LexiconLanguage): Promise<Table1Runs> {
  const setup = await lexiconSetup(language, { preset: "quick" });
  const stored = await recordedRuns<Table1Run>("table-1", setup);
  const methods = Object.keys(lexiconMethods);
  // A recording that is under way may have only some methods of a start, which could not be paired.
  const runs = stored
    .filter(({ seed }) => stored.filter((run) => run.seed === seed).length === methods.length)
    .sort((a, b) => methods.indexOf(a.method) - methods.indexOf(b.method));
  return { setup, runs, description: `Exact solver. ${describeRecorded(runs)}` };
}

/**
 * The four methods of the second paper's Table 1, each by the exact loop from several starts: all the
 * numerals, then resamples of them. These are the recorded runs, at the size of the `quick` preset.
 * Given `options` for `selfLearn`, or under the `paper` preset, the runs are made here instead.
 */
export async function table1Runs(
  language: LexiconLanguage,
  options?: SelfLearnOptions,
): Promise<Table1Runs> {
  const { name, seeds, solverOptions } = lexiconPreset();
  if (!options && name !== "paper") return recordedTable1(language);
  const setup = await lexiconSetup(language);
  const shared: SelfLearnOptions = { ...solverOptions, solver: "exact", ...options };
  const methods = Object.keys(lexiconMethods) as LexiconMethod[];
  if (name === "paper") notify(await describeExactTime(setup, methods.length * seeds.length));
  const runs: Table1Run[] = [];
  for (const method of methods) {
    for (const seed of seeds) {
      const trial = await lexiconTrial(setup, { ...methodOptions(setup, method, shared), seed });
      const { mapping, rounds, converged, collapsed } = trial;
      runs.push(Object.assign(mapping, { method, seed, rounds, converged, collapsed }));
    }
  }
  return { setup, runs, description: `Run here by the ${shared.solver} solver, seeds ${seeds}.` };
}

type StoredLarge = Pick<Recorded, "made"> & {
  language: LexiconLanguage;
  sourceWords: string[];
  targetWords: string[];
  runs: Stored<Table1Run>[];
};

/**
 * Table 1 at the paper's 200,000 words, for each language that has been recorded: one run of each
 * method, by the shortlist solver. A run knows the translations of the 20,000 commonest English words,
 * which it chose among all targets. `setup` is that of the `quick` preset, for its dictionaries.
 */
export async function recordedLargeTable1(): Promise<Table1Runs[]> {
  const tables: Table1Runs[] = [];
  for (const {
    language,
    made,
    sourceWords,
    targetWords,
    runs: stored,
  } of await readRuns<StoredLarge>("large-table-1")) {
    const runs = stored.map((run) => ({
      ...run,
      ...lookUpIn(sourceWords, targetWords, run.translations),
      made,
      training: { provenance: run.provenance },
    }));
    const setup = await lexiconSetup(language, { preset: "quick" });
    tables.push({ setup, runs, description: `Shortlist solver. ${describeRecorded(runs)}` });
  }
  return tables;
}

/** One run of Figure 1, which starts from identical strings if the baseline collapses from numerals. */
export async function figure1Trial(
  setup: LexiconSetup,
  options: SelfLearnOptions,
): Promise<LexiconTrial & Pick<Figure1Run, "seeds">> {
  const shared = { ...options, extension: undefined, similarity: undefined };
  const seeds = (await lexiconTrial(setup, shared)).collapsed ? "identical" : "numerals";
  return Object.assign(await lexiconTrial(setup, { ...options, seeds }), { seeds } as const);
}

/**
 * The second paper's Figure 1: one run of the exact loop for each value of c_e and of c_s. These are the
 * recorded runs, at the size of the `quick` preset's sweeps. Given `options` for `selfLearn`, or under
 * the `paper` preset, the runs are made here instead.
 */
export async function figure1Runs(
  language: LexiconLanguage,
  options?: SelfLearnOptions,
): Promise<Figure1Runs> {
  const { name, solverOptions, extensionScales, similarityScales } = lexiconPreset();
  if (!options && name !== "paper") {
    const setup = await lexiconSetup(language, { sweep: true, preset: "quick" });
    const runs = await recordedRuns<Figure1Run>("figure-1", setup);
    runs.sort((a, b) => a.option.localeCompare(b.option) || a.scale - b.scale);
    return { setup, runs, description: `Exact solver. ${describeRecorded(runs)}` };
  }
  const setup = await lexiconSetup(language, { sweep: true });
  const shared: SelfLearnOptions = { ...solverOptions, solver: "exact", ...options };
  const points = extensionScales.length + similarityScales.length;
  if (name === "paper") notify(await describeExactTime(setup, points));
  const runs: Figure1Run[] = [];
  for (const option of ["extension", "similarity"] as const) {
    for (const scale of option === "extension" ? extensionScales : similarityScales) {
      const trial = await figure1Trial(setup, { ...shared, [option]: scale });
      const { mapping, seeds, rounds, converged, collapsed } = trial;
      const run = { option, scale, seeds, seed: shared.seed ?? 0, rounds, converged, collapsed };
      runs.push(Object.assign(mapping, run));
    }
  }
  return { setup, runs, description: `Run here by the ${shared.solver} solver.` };
}
