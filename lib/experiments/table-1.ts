// The second paper's Table 1. `table1Run` makes every run of it, in a notebook or for a recording.
import { notify } from "../core/host";
import { evaluate } from "../words/mapping/evaluation";
import type { Seeds } from "../words/mapping/seeds";
import type { LearnedMapping, SelfLearnOptions } from "../words/self-learning";
import type { LexiconData } from "./lexicon-data";
import { lexiconPreset } from "./lexicon-presets";
import { publishedLexicon, type LexiconLanguage, type LexiconMethod } from "./lexicon-published";
import { recordedLexicons, restored, type RecordedLexicon } from "./lexicon-recordings";
import { endingOf, lexiconRun, type LexiconRun, type RunSetup } from "./lexicon-runs";
import { isPapersLanguage, lexiconSetup, type LexiconSetup } from "./lexicon-setups";
import { describeExactTime } from "./lexicon-time";
import { describeRecorded, readRuns, type Recorded } from "./recordings";

/** The four methods of the paper's Table 1, as options for `selfLearn`. */
export const lexiconMethods: Record<LexiconMethod, SelfLearnOptions> = {
  baseline: {},
  extension: { extension: 1 / 8 },
  similarity: { similarity: 1 },
  combined: { extension: 1 / 8, similarity: 1 },
};

export const METHODS = Object.keys(lexiconMethods) as LexiconMethod[];

/** One run of Table 1, for `evaluate`. A recorded one knows each word's first translation, and no score. */
export interface Table1Run extends LexiconRun {
  method: LexiconMethod;
}

/** What `table1Runs` gives. */
export interface Table1Runs {
  setup: LexiconSetup;
  /** By method, and then by seed. */
  runs: Table1Run[];
  /** Says whether they are recorded, and by which solver they were made. */
  description: string;
}

/** One cell of Table 1. Accuracies are in percent, like the paper's. */
export interface TableRow {
  method: LexiconMethod;
  identity: boolean;
  language: string;
  solver: LearnedMapping["training"]["solver"];
  accuracy: number;
  /** The ends of Wilson's 95% interval over tested words. */
  low: number;
  high: number;
  collapsed: boolean;
  converged: boolean;
  /** The paper's figure for this cell, on its own data and from numerals. NaN for any other language. */
  paper: number;
}

/** A scale among the `options` reaches only the methods that use it. */
export async function table1Run(
  setup: RunSetup,
  method: LexiconMethod,
  options: SelfLearnOptions = {},
): Promise<LearnedMapping & Table1Run> {
  const scale = (name: "extension" | "similarity"): number => {
    const chosen = lexiconMethods[method][name];
    return chosen ? (options[name] ?? chosen) : (setup.options[name] ?? 0);
  };
  const mapping = await lexiconRun(setup, {
    ...lexiconMethods[method],
    ...options,
    extension: scale("extension"),
    similarity: scale("similarity"),
  });
  return Object.assign(mapping, { method, seed: options.seed ?? 0 }, endingOf(mapping));
}

/**
 * One language's column of Table 1: four methods on test data, without and with the identity rule.
 * All four are given `options`, such as an `induction` rule, but a scale among them reaches only the
 * methods that use it. `seeds` defaults to the set-up's.
 */
export async function lexiconTable(
  setup: LexiconSetup,
  seeds?: Seeds,
  options: SelfLearnOptions = {},
): Promise<TableRow[]> {
  const rows: TableRow[] = [];
  for (const method of METHODS) {
    const run = await table1Run(setup, method, seeds ? { ...options, seeds } : options);
    const published = publishedLexicon.table1[method];
    for (const identity of [false, true]) {
      const { accuracy, interval } = evaluate(run, setup.test, { identity });
      rows.push({
        method,
        identity,
        language: setup.name,
        solver: run.training.solver,
        accuracy: 100 * accuracy,
        low: 100 * interval[0],
        high: 100 * interval[1],
        collapsed: run.collapsed,
        converged: run.converged,
        paper: isPapersLanguage(setup.language)
          ? published[identity ? "withIdentity" : "alone"][setup.language]
          : NaN,
      });
    }
  }
  return rows;
}

async function recordedTable1(language: LexiconLanguage): Promise<Table1Runs> {
  const setup = await lexiconSetup(language, { preset: "quick" });
  const stored = await recordedLexicons<Table1Run>("table-1", setup);
  // A recording that is under way may have only some methods of a start, which could not be paired.
  const runs = stored
    .filter(({ seed }) => stored.filter((run) => run.seed === seed).length === METHODS.length)
    .sort((a, b) => METHODS.indexOf(a.method) - METHODS.indexOf(b.method));
  return { setup, runs, description: `Exact solver. ${describeRecorded(runs)}` };
}

/**
 * The four methods of the second paper's Table 1, each by the exact loop from several starts: all the
 * numerals, then resamples of them. These are the recorded runs, at the size of the `quick` preset.
 * Given `options` for `selfLearn` or another language, or under the `paper` preset, they are made here.
 */
export async function table1Runs(
  language: string | LexiconData,
  options?: SelfLearnOptions,
): Promise<Table1Runs> {
  const { name, seeds, solverOptions } = lexiconPreset();
  if (!options && name !== "paper" && isPapersLanguage(language)) return recordedTable1(language);
  const setup = await lexiconSetup(language);
  const shared: SelfLearnOptions = { ...solverOptions, solver: "exact", ...options };
  if (name === "paper") notify(await describeExactTime(setup, METHODS.length * seeds.length));
  const runs: Table1Run[] = [];
  for (const method of METHODS) {
    for (const seed of seeds) runs.push(await table1Run(setup, method, { ...shared, seed }));
  }
  return { setup, runs, description: `Run here by the ${shared.solver} solver, seeds ${seeds}.` };
}

/** Its vectors are not bundled, so it holds their words. */
interface LargeRecording extends Pick<Recorded, "made"> {
  language: LexiconLanguage;
  sourceWords: string[];
  targetWords: string[];
  runs: RecordedLexicon<Table1Run>[];
}

/**
 * Table 1 at the paper's 200,000 words, for each language that has been recorded: one run of each
 * method, by the shortlist solver. A run knows the translations of the 20,000 commonest English words,
 * which it chose among all targets. `setup` is that of the `quick` preset, for its dictionaries.
 */
export async function recordedLargeTable1(): Promise<Table1Runs[]> {
  const tables: Table1Runs[] = [];
  for (const recording of await readRuns<LargeRecording>("large-table-1")) {
    const { language, made, sourceWords, targetWords } = recording;
    const runs = recording.runs.map((run) =>
      restored({ ...run, made }, { words: sourceWords }, { words: targetWords }),
    );
    const setup = await lexiconSetup(language, { preset: "quick" });
    tables.push({ setup, runs, description: `Shortlist solver. ${describeRecorded(runs)}` });
  }
  return tables;
}
