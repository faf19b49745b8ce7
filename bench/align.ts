// Letters right of 26, time and peak memory of alignLetters, with the target alphabet enciphered.
// Options: --pairs en-el,fr-sv or --pairs held-out; --seeds N; --no-large skips ten times the size.
import { execFile } from "node:child_process";
import { join } from "node:path";
import { parseArgs, promisify } from "node:util";
import { InputError } from "../lib/core/errors";
import { currentHost } from "../lib/core/host";
import type { Run } from "./align/measure";

/** The method was developed on these alone. */
const DEVELOPMENT = "en-el,en-de,en-fi";
const HELD_OUT = ["da", "es", "fr", "it", "nl", "pt", "sv"];

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];

async function summarise(pair: string, seeds: number, times: number): Promise<object> {
  const runs: Run[] = [];
  for (let seed = 1; seed <= seeds; seed++) {
    const script = join(__dirname, "align", "measure.ts");
    const args = ["--import", "tsx", script, ...pair.split("-"), `${seed}`, `${times}`];
    const { signal } = currentHost();
    runs.push(JSON.parse((await promisify(execFile)(process.execPath, args, { signal })).stdout));
  }
  const correct = runs.map((run) => run.correct);
  console.error(`${pair} at ${times} times the words: ${correct.join(" ")}`);
  return {
    pair,
    words: runs[0].words,
    correct,
    median: median(correct),
    missed: runs.flatMap((run) => run.missed),
    confidence: median(runs.map((run) => run.confidence)),
    slowestSeconds: Math.max(...runs.map((run) => run.seconds)),
    peakMB: Math.max(...runs.map((run) => run.peakMB)),
  };
}

export async function run(args: string[]): Promise<object> {
  const { values } = parseArgs({
    args,
    options: {
      pairs: { type: "string", default: DEVELOPMENT },
      seeds: { type: "string", default: "5" },
      "no-large": { type: "boolean" },
    },
  });
  const seeds = Number(values.seeds);
  if (!Number.isInteger(seeds) || seeds < 1) {
    throw new InputError(`Expected --seeds of 1 or more, got ${values.seeds}.`);
  }
  const pairs =
    values.pairs === "held-out"
      ? HELD_OUT.flatMap((a) => HELD_OUT.filter((b) => b !== a).map((b) => `${a}-${b}`))
      : values.pairs.split(",");
  const odd = pairs.find((pair) => !/^[a-z]{2}-[a-z]{2}$/.test(pair));
  if (odd !== undefined) throw new InputError(`Expected pairs such as en-el, got "${odd}".`);

  const [usual, tenTimes]: object[][] = [[], []];
  for (const pair of pairs) {
    usual.push(await summarise(pair, seeds, 1));
    if (!values["no-large"]) tenTimes.push(await summarise(pair, seeds, 10));
  }
  return { usual, tenTimes };
}
