// Letters right of 26, time and peak memory of alignLetters, with the target alphabet enciphered.
// Options: --pairs en-el,fr-sv or --pairs held-out; --seeds N; --no-large skips ten times the size.
import { join } from "node:path";
import { parseArgs } from "node:util";
import { InputError } from "../lib/core/errors";
import type { Run } from "./align/measure";
import { countOption, measureApart, median } from "./measuring";

/** The method was developed on these alone. */
const DEVELOPMENT = "en-el,en-de,en-fi";
const HELD_OUT = ["da", "es", "fr", "it", "nl", "pt", "sv"];

async function summarise(pair: string, seeds: number, times: number): Promise<object> {
  const runs: Run[] = [];
  for (let seed = 1; seed <= seeds; seed++) {
    const script = join(__dirname, "align", "measure.ts");
    runs.push(await measureApart(script, [...pair.split("-"), `${seed}`, `${times}`]));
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
  const seeds = countOption("seeds", values.seeds);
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
