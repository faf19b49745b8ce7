// Runs that are too long for a notebook. tools/record.ts makes them, in data/recorded/.
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import type { LabelledMatrix } from "../core/matrix";
import { packageRoot } from "../core/paths";
import type { Provenance } from "../core/provenance";
import type { CharBert, Evaluation } from "../letters/bert/char-bert";
import type { Layer } from "../letters/bert/inference";
import type { ReadingOptions } from "../letters/similarity/letter-vectors";
import type { BertSetupName } from "./bert-setups";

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

/** One seed of the `quick` model, or of the skip-gram, which has no `curve` or `evaluations`. */
export interface RecordedSeed extends Recorded {
  variant: string;
  curve: CharBert["curve"];
  /** Through the run, with `characterSimilarity` at each point. */
  evaluations: (Evaluation & { similarity: LabelledMatrix })[];
  /** The same at the end. */
  similarity: LabelledMatrix;
  /** For EngFakeF1F2: the same with the columns f1 and f2. */
  parts?: LabelledMatrix;
  /** For EngFake, EngDeu and EngEll: the same under every reading of a letter's vector. */
  readings?: (Required<Pick<ReadingOptions, "layer" | "pool">> & { similarity: LabelledMatrix })[];
  /** For EngEll and no-positions: the cosines of Table 2's three pairs of words, by layer. */
  context?: { layer: number | "mean"; cognates: LabelledMatrix[] }[];
  /** For those two: the cosines of 40 pairs of unrelated words, at the last layer but one. */
  unrelated?: LabelledMatrix[];
}

/** One seed of one step of notebook 06b's ladder, from the paper's set-up to a frozen BERT that aligns. */
export interface RecordedStep extends Recorded {
  step: string;
  /** What `bertSetup` was given, such as "de" or "EngFake". */
  language: string;
  /** The first points of the English model's curve. */
  earlyLosses: number[];
  /** That model's last loss on its own words. */
  englishLoss: number;
  /** Between the embeddings of the set-up's `letters`. */
  similarity: LabelledMatrix;
  /** The same between all the letters of both languages. */
  everyLetter: LabelledMatrix;
}

export async function readRuns<Run>(name: string, part = ""): Promise<Run[]> {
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

/**
 * The recorded seeds of one variant of the `quick` model, in order, or none if it has none. A variant is:
 *
 * - a set-up's name, such as "EngDeu", or "no-positions", which is EngEll without them;
 * - on Fake-English, "layers-2", "split-80-20-0", "split-60-20-20", "split-50-50-0",
 *   "split-50-50-0-longer" (twice the tokens) or "skip-gram";
 * - against English, "da", "es", "fi", "fr", "it", "nl", "pt" or "sv", or Fake-English `drifted` by a
 *   percentage: "drift-5", "drift-10", "drift-20" or "drift-40".
 */
export async function recordedSeeds(variant: string): Promise<RecordedSeed[]> {
  const isStatic = variant === "skip-gram";
  const runs = await readRuns<RecordedSeed>(isStatic ? variant : join("bert-seeds", `${variant}-`));
  const unstored = (run: RecordedSeed): object =>
    isStatic
      ? { variant, curve: [], evaluations: [] }
      : { similarity: run.evaluations.at(-1)!.similarity };
  return runs
    .map((run) => ({ ...run, ...unstored(run) }))
    .filter((run) => run.variant === variant)
    .sort((a, b) => a.seed - b.seed);
}

/**
 * The runs of one step of notebook 06b, or of all. Each step has German and Greek, and the last,
 * "balanced", has five more languages.
 */
export async function recordedLadder(step: string = ""): Promise<RecordedStep[]> {
  return (await readRuns<RecordedStep>("ladder", step)).sort((a, b) => a.seed - b.seed);
}

function describeSeeds(runs: readonly Recorded[]): string {
  const seeds = [...new Set(runs.map(({ seed }) => seed))].sort((a, b) => a - b);
  const isUnbroken = seeds.length > 3 && seeds.every((seed, at) => seed === seeds[0] + at);
  const list = isUnbroken ? `${seeds[0]} to ${seeds.at(-1)}` : seeds.join(", ");
  return `${seeds.length > 1 ? "seeds" : "seed"} ${list}`;
}

/** The label to show beside recorded runs. */
export function describeRecorded(runs: readonly Recorded[]): string {
  if (runs.length === 0) return "No run of this is recorded.";
  const all = (field: keyof Recorded["made"], between = ", "): string =>
    [...new Set(runs.map(({ made }) => made[field]))].join(between);
  const count = `${runs.length} ${runs.length > 1 ? "runs" : "run"}`;
  return `Recorded, not run here: ${count} with ${describeSeeds(runs)}, made by “${all("command", "” and “")}” at commit ${all("commit")} (${all("hardware", "; ")}).`;
}
