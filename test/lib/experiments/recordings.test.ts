import assert from "node:assert/strict";
import { test } from "node:test";
import { dataHash } from "../../../lib/core/provenance";
import {
  bertPreset,
  bertSetup,
  describeRecorded,
  lexiconLanguages,
} from "../../../entries/experiments";
import { figure1Runs, lexiconPreset, recordedBert, table1Runs } from "../../../entries/experiments";
import { lexiconMethods, recordedLargeTable1 } from "../../../entries/experiments";
import { recordedLadder, recordedSeeds } from "../../../entries/experiments";
import { VARIANTS } from "../../../tools/recordings/bert";
import {
  isOnLadder,
  LADDER_LANGUAGES,
  ladderMethod,
  STEPS,
} from "../../../tools/recordings/ladder";
import { BERT_MASKING } from "../../../lib/letters/bert/masking";
import { prepareText } from "../../../lib/letters";
import type { LearnedMapping } from "../../../entries/words";
import { scratchFolder } from "../../helpers";

process.env.ORTHOLAB_CACHE = scratchFolder();
process.env.ORTHOLAB_PRESET = "smoke";

test("Table 1 has five converged runs of each method, from a commit with no edits", async () => {
  for (const language of lexiconLanguages) {
    const { runs, description } = await table1Runs(language);
    const expected = ["baseline", "extension", "similarity", "combined"].flatMap((method) =>
      [0, 1, 2, 3, 4].map((seed) => `${method} ${seed} true`),
    );
    assert.deepEqual(
      runs.map(({ method, seed, converged }) => `${method} ${seed} ${converged}`),
      expected,
    );
    assert.match(description, /Recorded.*npm run record -- table-1.*commit [0-9a-f, ]{7,} \(/);
  }
});

test("Table 1 at 200,000 words has a run of each method that converged or met its cap, whose words are in order", async () => {
  const tables = await recordedLargeTable1();
  assert.deepEqual(
    tables.map(({ setup }) => setup.language),
    ["de", "fi"],
  );
  for (const { runs, description } of tables) {
    assert.deepEqual(
      runs.map(({ method, converged, rounds, target }) => [
        method,
        converged || rounds === 1000,
        target.words.length,
      ]),
      Object.keys(lexiconMethods).map((method) => [method, true, 200_000]),
    );
    assert.match(description, /npm run record -- large-table-1.*commit [0-9a-f]{7} \(/);
  }
  const translations = tables[0].runs[3].translateAll(["water", "january"], { k: 1 });
  assert.deepEqual(
    translations.map(([{ word }]) => word.toLowerCase()),
    ["wasser", "januar"],
  );
});

test("given options, Table 1 is run here and says so", async () => {
  const { runs, description } = await table1Runs("it", { solver: "shortlist" });
  assert.equal(runs.length, 8);
  assert.match(description, /Run here by the shortlist solver/);
});

test("a scale given to Table 1 reaches only the methods that use it", async () => {
  const { runs } = await table1Runs("it", { extension: 0.25, maxRounds: 1 });
  const scales = runs
    .filter(({ seed }) => seed === runs[0].seed)
    .map((run) => (run as unknown as LearnedMapping).training.provenance!.options.extension);
  assert.deepEqual(scales, [0, 0.25, 0, 0.25]);
});

test("the ladder has ten seeds of each step of its notebook, on the text that the step reads today", async (t) => {
  t.mock.method(console, "warn", () => {});
  const [runs, { ladder }] = [await recordedLadder(), ladderMethod()];
  assert.deepEqual(Object.keys(ladder), STEPS);
  for (const language of LADDER_LANGUAGES) {
    const { corpora } = await bertSetup(language, bertPreset("quick"));
    for (const step of STEPS.filter((step) => isOnLadder({ step, language, seed: 1 }))) {
      const own = runs.filter((run) => run.step === step && run.language === language);
      assert.deepEqual(
        own.map(({ seed }) => seed),
        [1, 2, 3, 4, 5, 6, 7, 8, 9, 10],
      );
      const { words, maxLength } = ladder[step];
      const text = prepareText(corpora.map(words), { heldOut: 0, maxLength });
      assert.deepEqual(
        [...new Set(own.map(({ provenance }) => provenance.data))],
        [dataHash(text)],
      );
    }
  }
  assert.match(describeRecorded(runs), /commit [0-9a-f]{7} \(/);
});

test("the recorded BERTs read today's text, with today's presets", async (t) => {
  t.mock.method(console, "warn", () => {});
  const runs = await recordedBert();
  assert.doesNotMatch(describeRecorded(runs), /with edits/);
  for (const { size, setup, provenance, evaluations } of runs.filter(({ seed }) => seed === 1)) {
    const preset = bertPreset(size);
    const { text } = await bertSetup(setup, { ...preset, name: "quick" });
    assert.equal(provenance.data, dataHash(text));
    assert.equal(provenance.options.width, preset.model.width);
    assert.deepEqual(provenance.options.masking, preset.model.masking ?? BERT_MASKING);
    assert.equal(evaluations.at(-1)!.tokens, provenance.options.tokens);
  }
});

test("each variant's seeds are its own and in order, and read today's text", async (t) => {
  t.mock.method(console, "warn", () => {});
  for (const [variant, { setup, options }] of Object.entries(VARIANTS)) {
    const runs = await recordedSeeds(variant);
    if (runs.length === 0) continue;
    assert.deepEqual(
      runs.map((run) => [run.variant, run.seed, run.provenance.seed]),
      runs.map((_, at) => [variant, at + 1, at + 1]),
    );
    assert.doesNotMatch(describeRecorded(runs), /with edits/);
    const [{ provenance, similarity, evaluations }] = runs;
    const { layers, width, positions = true } = { ...bertPreset("quick").model, ...options };
    const masking = { ...BERT_MASKING, ...options?.masking };
    const expected = { layers, width, positions, masking };
    assert.deepEqual(provenance.options, { ...provenance.options, ...expected });
    assert.equal(provenance.data, dataHash((await setup(1)).text), variant);
    assert.deepEqual(similarity, evaluations.at(-1)!.similarity);
  }
  assert.deepEqual(await recordedSeeds("split-50"), []);
});

test("a recording has the cosines that its claims need, under the right labels", async () => {
  const variants = ["EngEll", "no-positions", "EngFakeF1F2", "skip-gram"];
  const [[greek], [unordered], [split], [skipGram]] = await Promise.all(
    variants.map(recordedSeeds),
  );
  const usual = greek.readings!.find(({ layer, pool }) => layer === 1 && pool === "letter")!;
  assert.deepEqual(usual.similarity, greek.similarity);
  const distinct = new Set(greek.readings!.map(({ similarity }) => `${similarity.values}`));
  assert.equal(distinct.size, 16);
  for (const { context, unrelated } of [greek, unordered]) {
    assert.deepEqual(
      context!.map(({ layer, cognates }) => `${layer} ${cognates[1].columns.join("")}`),
      [0, 1, 2, 3, "mean"].map((layer) => `${layer} τεστ`),
    );
    assert.deepEqual([unrelated!.length, unrelated![0].rows.join("")], [40, "council"]);
  }
  assert.deepEqual(split.parts!.columns.slice(5, 8), ["f", "f1", "f2"]);
  assert.deepEqual([skipGram.variant, skipGram.similarity.rows.length], ["skip-gram", 26]);
});

test("the label of many runs gives their seeds as a range", async () => {
  const [run] = await recordedSeeds("EngFake");
  const label = (...seeds: number[]) => describeRecorded(seeds.map((seed) => ({ ...run, seed })));
  assert.match(label(10, 9, 8, 7, 7), /5 runs with seeds 7 to 10, made/);
  assert.match(label(1, 2, 3, 5), /seeds 1, 2, 3, 5, made/);
  assert.match(label(1), /1 run with seed 1, made/);
});

test("Figure 1 has a converged run for every scale, and a run made here has the same shape", async () => {
  const { extensionScales, similarityScales } = lexiconPreset("quick");
  for (const language of lexiconLanguages) {
    const { runs, description } = await figure1Runs(language);
    assert.deepEqual(
      runs.map(({ scale }) => scale),
      [...extensionScales, ...similarityScales],
    );
    assert.ok(runs.every(({ converged }) => converged));
    assert.match(description, /npm run record -- figure-1.*commit [0-9a-f, ]{7,} \(/);
  }
  const { runs } = await figure1Runs("it", { maxRounds: 1 });
  const used = runs.map((run) => run.training!.provenance!.options[run.option]);
  assert.deepEqual(
    used,
    runs.map(({ scale }) => scale),
  );
});
