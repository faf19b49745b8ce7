// Runs that are too long for a notebook. tools/record.ts makes them, in data/recorded/.
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { rowsByWord } from "../core/embeddings";
import { InputError } from "../core/errors";
import type { LabelledMatrix } from "../core/matrix";
import { packageRoot } from "../core/paths";
import { dataHash, type Provenance } from "../core/provenance";
import type { Evaluation } from "../letters/bert/char-bert";
import type { Layer } from "../letters/bert/inference";
import type { Translator } from "../words/mapping/evaluation";
import type { Translation } from "../words/mapping/retrieval";
import type { SelfLearnOptions } from "../words/self-learning";
import type { BertSetupName } from "./bert-setups";
import { lexiconPreset } from "./lexicon-presets";
import type { LexiconLanguage, LexiconMethod } from "./lexicon-published";
import { lexiconMethods, lexiconSetup, methodOptions, type LexiconSetup } from "./lexicon-setups";
import { lexiconTrial } from "./trials";

/** What every recorded run holds. */
export interface Recorded {
  seed: number;
  made: { command: string; commit: string; hardware: string };
  provenance: Provenance;
}

/** A long run of the first paper. It keeps cosines, and not the model. */
export interface RecordedBert extends Recorded {
  /** The preset whose model was trained. */
  size: "quick" | "paper";
  setup: BertSetupName;
  /** Through the run, with `characterSimilarity` at each point. */
  evaluations: (Evaluation & { similarity: LabelledMatrix })[];
  /** The same at the end, for every layer. */
  layers: { layer: Layer; similarity: LabelledMatrix }[];
  /** For Greek, the cosines of Table 2's three pairs of words. */
  context: LabelledMatrix[];
}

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

type StoredLexicon = Recorded & Table1Run & { language: LexiconLanguage; translations: number[] };

async function readRuns<Run>(name: string, part = ""): Promise<Run[]> {
  const folder = join(packageRoot, "data", "recorded");
  const files = await readdir(folder, { recursive: true });
  const own = files
    .filter((file) => file.startsWith(name) && file.includes(part) && file.endsWith(".gz"))
    .sort();
  const read = async (file: string): Promise<Run> =>
    JSON.parse(gunzipSync(await readFile(join(folder, file))).toString());
  return Promise.all(own.map(read));
}

/** The recorded runs of Fake-English, German and Greek, by size, set-up and seed. */
export async function recordedBert(): Promise<RecordedBert[]> {
  const [small, large] = await Promise.all(
    ["bert-small", "bert-paper"].map((name) => readRuns<RecordedBert>(name)),
  );
  return [
    ...small.map((run) => ({ ...run, size: "quick" as const })),
    ...large.map((run) => ({ ...run, size: "paper" as const })),
  ];
}

async function recordedTable1(language: LexiconLanguage): Promise<Table1Runs> {
  const setup = await lexiconSetup(language, { preset: "quick" });
  const { source, target } = setup;
  const [rowOf, data] = [rowsByWord(source.words), dataHash([source, target])];
  const stored = await readRuns<StoredLexicon>("table-1", `-${language}-`);
  // A recording that is under way may have only some methods of a start, which could not be paired.
  const isWhole = ({ seed }: StoredLexicon): boolean =>
    stored.filter((run) => run.seed === seed).length === Object.keys(lexiconMethods).length;
  const runs = stored.filter(isWhole).map(({ translations, ...run }) => {
    if (run.provenance.data !== data) {
      throw new InputError(`These are not the vectors of the recording. Run: ${run.made.command}`);
    }
    const translate = (word: string): Translation[] =>
      rowOf.has(word) ? [{ word: target.words[translations[rowOf.get(word)!]], score: NaN }] : [];
    const translateAll = (words: readonly string[]): Translation[][] => words.map(translate);
    return { ...run, source, target, translateAll, training: { provenance: run.provenance } };
  });
  const order = (run: Table1Run): number => Object.keys(lexiconMethods).indexOf(run.method);
  runs.sort((a, b) => order(a) - order(b));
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
  const runs: Table1Run[] = [];
  for (const method of Object.keys(lexiconMethods) as LexiconMethod[]) {
    for (const seed of seeds) {
      const trial = await lexiconTrial(setup, { ...methodOptions(setup, method, shared), seed });
      const { mapping, rounds, converged, collapsed } = trial;
      runs.push(Object.assign(mapping, { method, seed, rounds, converged, collapsed }));
    }
  }
  return { setup, runs, description: `Run here by the ${shared.solver} solver, seeds ${seeds}.` };
}

/** The label to show beside recorded runs. */
export function describeRecorded(runs: readonly Recorded[]): string {
  const all = (part: (run: Recorded) => unknown): string => [...new Set(runs.map(part))].join(", ");
  const [command, commit, hardware] = (["command", "commit", "hardware"] as const).map((field) =>
    all(({ made }) => made[field]),
  );
  return `Recorded, not run here: ${runs.length} runs with seeds ${all(({ seed }) => seed)}, made by “${command}” at commit ${commit} (${hardware}).`;
}
