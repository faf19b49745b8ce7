import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { compare, lexiconSetup } from "../../../entries/experiments";
import { recordedFinnishCollapse, recordedPaperTest } from "../../../entries/experiments";
import { selfLearn } from "../../../entries/words";
import { COLLAPSE_TRIALS } from "../../../lib/experiments/finnish-collapse";
import { readRuns } from "../../../lib/experiments/recordings";
import { scoreByLine } from "../../../tools/recordings/paper-test";
import { scratchFolder } from "../../helpers";

process.env.ORTHOLAB_CACHE = scratchFolder();

test("a run is scored by the first line of each covered word", async () => {
  const filler = Array.from({ length: 298 }, (_, at) => `absent${at} fehlt`);
  const text = ["dog hund", "dog köter", "hotel hotel", ...filler, "gift geschenk", "house haus\n"];
  const path = join(scratchFolder(), "test.txt");
  writeFileSync(path, text.join("\n"));
  const guesses = { dog: "köter", hotel: "haus", gift: "geschenk", house: "hund" };
  const { test, alone, withIdentity } = await scoreByLine(
    {
      source: { words: Object.keys(guesses) },
      target: { words: ["hund", "köter", "hotel", "geschenk", "haus", "gift"] },
      translateAll: (words) =>
        words.map((word) => [{ word: guesses[word as keyof typeof guesses], score: 0 }]),
    },
    path,
  );
  const hash = createHash("sha256").update(text.join("\n")).digest("hex");
  assert.deepEqual(test, { hash, lines: 303, words: 302 });
  assert.deepEqual(alone.predictions.map(Object.values), [
    ["1", "a listed translation", true, 1, "unlike"],
    ["3", "another word", false, 1, "identical"],
    ["302", "a listed translation", true, 2, "unlike"],
    ["303", "another word", false, 2, "similar"],
  ]);
  assert.deepEqual(
    withIdentity.predictions.map(({ predicted, correct }) => `${predicted} ${correct}`),
    ["a listed translation true", "itself true", "itself false", "another word false"],
  );
});

test("the recordings on the paper's dictionaries hold no text but labels, numbers and hashes", async () => {
  const label = new RegExp(
    "^(de|it|fi|German|Italian|Finnish|baseline|extension|similarity|combined|exact|shortlist|sample" +
      "|numerals|dictionary|native|wasm|itself|a listed translation|another word|identical|similar|unlike" +
      `|${Object.keys(COLLAPSE_TRIALS).join("|")}|[0-9.]+|([0-9]+ items, hash )?[0-9a-f]{16,64})$`,
  );
  for (const name of ["paper-test", "paper-counts", "converged-check", "finnish-collapse"]) {
    const runs = await readRuns<{ made: { commit: string } }>(name);
    assert.ok(runs.length > 0, name);
    const keys = new Set<string>();
    for (const { made, ...run } of runs) {
      assert.match(made.commit, /^[0-9a-f]{7,}$/);
      JSON.stringify(run, (key, value) => {
        if (typeof value === "string") assert.match(value, label);
        if (Number.isNaN(Number(key))) keys.add(key);
        return value;
      });
    }
    assert.ok(keys.size < 60, "words could hide among the keys");
  }
});

test("every run of a language answers the same lines of one file, so they can be paired", async () => {
  const tests = await recordedPaperTest();
  assert.ok(tests.length >= 2);
  for (const { runs, check, covered, lines, words, description } of tests) {
    assert.equal(new Set([...runs, ...check].map(({ test }) => test.hash)).size, 1);
    assert.ok(covered <= words && words <= lines);
    for (const run of runs) {
      assert.ok(run.converged);
      assert.equal(compare(runs[0].alone, run.withIdentity).words, covered);
      // The identity rule cannot miss a word that is its own translation.
      const identical = run.withIdentity.predictions.filter(({ kind }) => kind === "identical");
      assert.ok(identical.every(({ correct }) => correct));
    }
    assert.match(description, /npm run record -- paper-test/);
  }
});

test("the sampled German runs are on the vectors of the converged ones, and near their objective", async () => {
  const { runs, check } = (await recordedPaperTest()).find(({ language }) => language === "de")!;
  assert.equal(check.length, 4);
  for (const { method, provenance, objective } of check) {
    for (const run of runs.filter((one) => one.method === method)) {
      assert.equal(run.provenance.data, provenance.data);
      assert.ok(Math.abs(run.objective / objective - 1) < 0.03, `${method}: ${run.objective}`);
    }
  }
});

test("today's sample solver repeats the recorded trial on the bundled Finnish", async () => {
  const trials = await recordedFinnishCollapse();
  assert.deepEqual(
    trials.map(({ trial }) => trial),
    Object.keys(COLLAPSE_TRIALS),
  );
  const recorded = trials.find(({ trial }) => trial === "small-from-numerals")!;
  const { source, target } = await lexiconSetup("fi", { preset: "quick" });
  const { training } = await selfLearn(source, target, { solver: "sample" });
  assert.equal(training.provenance.data, recorded.provenance.data);
  // Another processor rounds otherwise, and its run drifts apart.
  assert.ok(Math.abs(training.history[0].objective - recorded.objective.first) < 1e-3);
  assert.ok(Math.abs(training.objective - recorded.objective.last) < 0.015);
});
