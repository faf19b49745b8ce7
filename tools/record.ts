// npm run record -- NAME [option=value,value …] remakes the runs in data/recorded/NAME, or those that match.
// Runs are cached and checkpointed, so the same command goes on after a stop.
// For the flags --dictionaries DIR and --converge, see recordings/paper-test.ts.
import { execFileSync } from "node:child_process";
import { availableParallelism, cpus } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { useTerminal } from "../workbench/cli/terminal";
import { InputError } from "../lib/core/errors";
import { writeAtomically } from "../lib/core/files";
import { packageRoot } from "../lib/core/paths";
import { lexiconLanguages, lexiconMethods } from "../entries/experiments";
import { COLLAPSE_TRIALS } from "../lib/experiments/finnish-collapse";
import { gridPoints } from "../lib/experiments/sweep";
import {
  plannedSeeds,
  recordBert,
  recordSkipGram,
  recordVariant,
  VARIANTS,
} from "./recordings/bert";
import { recordCollapse } from "./recordings/finnish-collapse";
import {
  isOnLadder,
  LADDER_LANGUAGES,
  LADDER_NOTEBOOK,
  recordStep,
  STEPS,
} from "./recordings/ladder";
import { recordFigure1, recordLargeTable1, recordTable1 } from "./recordings/lexicon";
import {
  recordConvergedCheck,
  recordPaperCounts,
  recordPaperTest,
  type Flags,
} from "./recordings/paper-test";
import { recordScale, SETTINGS } from "./recordings/scales";

interface Recording {
  grid: object;
  /** Leaves out points of the grid. */
  isPlanned?(options: never): boolean;
  run(options: never, flags: Flags): Promise<object>;
}

const setup = ["EngDeu", "EngEll", "EngFake"];
const seedsUpTo = (last: number): number[] => Array.from({ length: last }, (_, at) => at + 1);
const RECORDINGS: Record<string, Recording> = {
  "bert-seeds": {
    grid: { seed: seedsUpTo(plannedSeeds("EngDeu")), variant: Object.keys(VARIANTS) },
    isPlanned: (run: { variant: string; seed: number }) => run.seed <= plannedSeeds(run.variant),
    run: recordVariant,
  },
  ladder: {
    grid: { seed: seedsUpTo(10), step: STEPS, language: LADDER_LANGUAGES },
    isPlanned: isOnLadder,
    run: recordStep,
  },
  "skip-gram": { grid: { seed: seedsUpTo(10) }, run: recordSkipGram },
  "bert-small": {
    grid: { seed: [1, 2, 3], setup },
    run: (options) => recordBert("quick", 40e6, options),
  },
  "bert-paper": {
    grid: { seed: [1], setup },
    run: (options) => recordBert("paper", 20e6, options),
  },
  "table-1": {
    grid: {
      seed: [0, 1, 2, 3, 4],
      language: lexiconLanguages,
      method: Object.keys(lexiconMethods),
    },
    run: recordTable1,
  },
  "large-table-1": { grid: { language: ["de", "fi"] }, run: recordLargeTable1 },
  "paper-test": {
    grid: {
      seed: [0, 1, 2, 3, 4],
      language: lexiconLanguages,
      method: Object.keys(lexiconMethods),
    },
    isPlanned: (run: { language: string; seed: number }) => run.language === "it" || run.seed < 3,
    run: recordPaperTest,
  },
  "paper-counts": { grid: { language: lexiconLanguages }, run: recordPaperCounts },
  "converged-check": {
    grid: { language: ["de", "fi"], method: Object.keys(lexiconMethods) },
    run: recordConvergedCheck,
  },
  "finnish-collapse": { grid: { trial: Object.keys(COLLAPSE_TRIALS) }, run: recordCollapse },
  "figure-1": {
    grid: {
      language: lexiconLanguages,
      point: [0, 1, 2, 3, 4, 5, 6],
      option: ["extension", "similarity"],
    },
    run: recordFigure1,
  },
  scales: {
    grid: { seed: [0, 1, 2], language: lexiconLanguages, setting: Object.keys(SETTINGS) },
    run: recordScale,
  },
};

const git = (...args: string[]): string =>
  execFileSync("git", args, { cwd: packageRoot, encoding: "utf8" }).trim();

async function main(args: string[]): Promise<void> {
  const { values: flags, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { dictionaries: { type: "string" }, converge: { type: "boolean" } },
  });
  const [name, ...filters] = positionals;
  if (!Object.hasOwn(RECORDINGS, name)) {
    throw new InputError(`Expected one of ${Object.keys(RECORDINGS).join(", ")}.`);
  }
  const { grid, isPlanned = () => true, run } = RECORDINGS[name];
  const isEdited = git("status", "--porcelain", "lib", "tools", LADDER_NOTEBOOK) !== "";
  const threads = process.env.TF_NUM_INTRAOP_THREADS ?? availableParallelism();
  const made = {
    command: `npm run record -- ${name}${flags.converge ? " --converge" : ""}`,
    commit: git("rev-parse", "--short", "HEAD") + (isEdited ? " with edits" : ""),
    hardware: `${cpus()[0].model}, ${threads} thread(s), no GPU`,
  };
  const planned = gridPoints(grid).filter(({ options }) => isPlanned(options as never));
  const points = planned.filter(({ labels }) =>
    filters.every((filter) => {
      const [option, values = ""] = filter.split("=");
      return values.split(",").includes(String(labels[option]));
    }),
  );
  if (points.length === 0) throw new InputError(`No run of ${name} has ${filters.join(" and ")}.`);
  for (const { options, labels } of points) {
    const file = `${Object.values(labels).reverse().join("-")}.json.gz`;
    const result = { ...labels, made, ...(await run(options as never, flags)) };
    const path = join(packageRoot, "data", "recorded", name, file);
    await writeAtomically(path, gzipSync(JSON.stringify(result)));
    console.log(`Recorded ${name}/${file}`);
  }
}

const signal = useTerminal();
main(process.argv.slice(2)).catch((error: Error) => {
  console.error(signal.aborted ? "Stopped." : error instanceof InputError ? error.message : error);
  process.exitCode = signal.aborted ? 130 : 1;
});
