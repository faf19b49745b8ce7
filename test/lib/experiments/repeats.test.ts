// Today's code repeats the recorded runs, as far as a recording and the bundled data allow.
// Rounding differs between processors and versions. scales.test.ts and paper-test.test.ts repeat two more.
import assert from "node:assert/strict";
import { before, test } from "node:test";
import { setHost, type Progress } from "../../../lib/core/host";
import type { LabelledMatrix } from "../../../lib/core/matrix";
import { bertPreset, bertSetup, lexiconRun, lexiconSetup } from "../../../lib/experiments";
import {
  figure1Runs,
  recordedBert,
  recordedLadder,
  recordedSeeds,
  table1Runs,
} from "../../../lib/experiments";
import { spellingFacts } from "../../../lib/experiments/lexicon-measurements";
import { readRuns, type Recorded } from "../../../lib/experiments/recordings";
import { characterSimilarity, trainCharBert, trainSkipGram } from "../../../lib/letters";
import { selfLearn, type Translator } from "../../../lib/words";
import { VARIANTS } from "../../../tools/recordings/bert";
import { ladderMethod } from "../../../tools/recordings/ladder";
import { scratchFolder } from "../../helpers";
import { largestGap } from "../letters/bert/helpers";

process.env.ORTHOLAB_CACHE = scratchFolder();
process.env.ORTHOLAB_PRESET = "smoke";
before(() => setHost({ onWarning() {} }));

const quick = bertPreset("quick");

function assertWithin(gap: number, most: number, what: string): void {
  assert.ok(gap < most, `${what}: ${gap} apart`);
}

const cosineGap = (a: LabelledMatrix, b: LabelledMatrix): number =>
  largestGap(a.values.flat(), b.values.flat());

const translations = (run: Translator, words: string[]): string[] =>
  run.translateAll(words, { k: 1 }).map(([{ word }]) => word);

/** The share of the commonest words that two runs translate differently. */
function disagreement(a: Translator, b: Translator): number {
  const words = a.source.words.slice(0, 2000);
  const [ours, theirs] = [a, b].map((run) => translations(run, words));
  return ours.filter((word, at) => word !== theirs[at]).length / words.length;
}

async function gapOfFirstLosses(recorded: number[], train: (watching: object) => Promise<unknown>) {
  const stop = new AbortController();
  let losses: number[] = [];
  function onProgress({ curve }: Progress): void {
    losses = [...(curve?.y ?? losses)].slice(0, recorded.length);
    if (losses.length === recorded.length) stop.abort();
  }
  await assert.rejects(train({ signal: stop.signal, onProgress }), { name: "AbortError" });
  return largestGap(losses, recorded);
}

for (const [variant, seed] of [
  ["EngFake", 1],
  ["no-positions", 2],
  ["split-60-20-20", 3],
] as const) {
  test(`bert-seeds: the first 60 steps of ${variant} have the recorded losses`, async () => {
    const recorded = (await recordedSeeds(variant))[seed - 1].curve.slice(0, 3);
    const { setup, options } = VARIANTS[variant];
    const { text } = await setup(seed);
    const gap = await gapOfFirstLosses(
      recorded.map(({ loss }) => loss),
      (watching) => trainCharBert(text, { ...quick.model, ...options, seed, ...watching }),
    );
    assertWithin(gap, 0.002, "losses");
  });
}

for (const step of ["frozen", "stems"]) {
  test(`ladder: the notebook's cells start the step "${step}" with the recorded losses`, async () => {
    const [{ language, seed, earlyLosses }] = await recordedLadder(step);
    const { ladder, frozenBert } = ladderMethod();
    const gap = await gapOfFirstLosses(earlyLosses, async (watching) => {
      const recipe = { ...ladder[step], first: { ...ladder[step].first, ...watching } };
      return frozenBert(await bertSetup(language, quick), recipe, seed);
    });
    assertWithin(gap, 0.002, "losses");
  });
}

// These keep no loss curve, so their first trace is a twentieth of the way in.
test("bert-small: a run has the recorded cosines at its first evaluation", async () => {
  const runs = await recordedBert();
  const { setup, seed, evaluations } = runs.find(({ size }) => size === "quick")!;
  const { text, letters } = await bertSetup(setup, quick);
  const stop = new AbortController();
  let similarity: LabelledMatrix | undefined;
  const training = trainCharBert(text, {
    ...quick.model,
    seed,
    tokens: evaluations.at(-1)!.tokens,
    evaluations: evaluations.length,
    signal: stop.signal,
    cache: false,
    measure(sofar) {
      similarity = characterSimilarity(sofar, letters);
      stop.abort();
      return {};
    },
  });
  await assert.rejects(training, { name: "AbortError" });
  assertWithin(cosineGap(similarity!, evaluations[0].similarity), 0.02, "cosines");
});

test("skip-gram: a whole run has the recorded cosines", async () => {
  const [{ seed, similarity }] = await recordedSeeds("skip-gram");
  const { text, letters } = await bertSetup("EngFake", quick);
  const model = await trainSkipGram(text, { tokens: quick.skipGramTokens, seed });
  assertWithin(cosineGap(characterSimilarity(model, letters), similarity), 0.001, "cosines");
});

type Ended = Recorded & { objective: number };

// These keep only their end, which one more round must leave as it is.
for (const [method, extension] of [
  ["baseline", 0],
  ["extension", 1 / 8],
] as const) {
  test(`table-1: a round leaves the recorded lexicon of the ${method} where it is`, async () => {
    const { setup, runs } = await table1Runs("it");
    const { source, target } = setup;
    const recorded = runs.find((run) => run.method === method) as (typeof runs)[0] & Ended;
    const found = translations(recorded, source.words);
    const mapping = await selfLearn(source, target, {
      seeds: source.words.map((word, row) => [word, found[row]]),
      extension,
      solver: "exact",
      maxRounds: 1,
    });
    assertWithin(disagreement(mapping, recorded), 0.01, "translations");
    assertWithin(Math.abs(mapping.training.objective - recorded.objective), 1e-4, "objectives");
  });
}

test("figure-1: a whole run of the adjustment ends with the recorded lexicon", async () => {
  const { setup, runs } = await figure1Runs("de");
  const recorded = runs.find(({ option, scale }) => option === "similarity" && scale === 1)!;
  const { objective, provenance } = recorded as typeof recorded & Ended;
  const mapping = await lexiconRun(setup, {
    similarity: recorded.scale,
    seeds: recorded.seeds,
    solver: "exact",
    threshold: provenance.options.threshold as number,
  });
  // With fewer seeds than dimensions the first W is not unique, and so the ends lie a little apart.
  assertWithin(disagreement(mapping, recorded), 0.1, "translations");
  assertWithin(Math.abs(mapping.training.objective - objective), 0.002, "objectives");
});

test("paper-counts: Italian's vocabularies give the recorded counts", async () => {
  const [{ facts }] = await readRuns<{ facts: object }>("paper-counts", "it.json");
  const setup = await lexiconSetup("it", { preset: "quick" });
  const { alphabet, similarPairs, allPairs, skippedShare } = await spellingFacts(setup);
  assert.deepEqual(facts, { ...facts, alphabet, similarPairs, allPairs, skippedShare });
});

test("paper-test and converged-check score the runs that are recorded now", async () => {
  type Run = Ended & { language: string; method: string };
  const objectives = (runs: Run[]): string[] =>
    runs.map((run) => `${run.language} ${run.method} ${run.seed} ${run.objective}`).sort();
  const large = await readRuns<{ language: string; runs: Run[] }>("large-table-1");
  assert.deepEqual(
    objectives(await readRuns("converged-check")),
    objectives(large.flatMap(({ language, runs }) => runs.map((run) => ({ ...run, language })))),
  );
  assert.deepEqual(
    objectives(await readRuns("paper-test", "-it-")),
    objectives(await readRuns("table-1", "-it-")),
  );
});
