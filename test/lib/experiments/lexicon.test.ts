import assert from "node:assert/strict";
import { test } from "node:test";
import { Matrix } from "ml-matrix";
import type { Dictionary } from "../../../lib/core/language-data";
import {
  extensionCorrections,
  lexiconMethods,
  lexiconPreset,
  lexiconRun,
  lexiconSetup,
  lexiconTrial,
  lexiconTable,
  publishedLexicon,
  spellingFacts,
  type LexiconSetup,
} from "../../../entries/experiments";
import { describeExactTime } from "../../../lib/experiments/lexicon-time";
import { resampleSeeds } from "../../../lib/words/mapping/seeds";
import { evaluate, numerals, selfLearn, type PairScores } from "../../../entries/words";
import { makeLanguages, warningsOf } from "../words/languages";
import { scratchFolder } from "../../helpers";

process.env.ORTHOLAB_CACHE = scratchFolder();
process.env.ORTHOLAB_PRESET = "smoke";

const { source, target, gold } = makeLanguages({ noise: 0.8, numerals: 60 });
const setup: LexiconSetup = {
  language: "it",
  name: "Italian",
  description: "Made up.",
  source,
  target,
  development: gold.slice(60, 200),
  training: gold.slice(60, 200),
  test: gold.slice(200),
  options: { seeds: "numerals", maxRounds: 4, solver: "exact", warnings: false },
};
const sources = (pairs: Dictionary) => new Set(pairs.map(([word]) => word));

test("the time of long runs is worked out from a part of one round", async (t) => {
  let clock = 0;
  t.mock.method(performance, "now", () => (clock += 60_000));
  // A quarter of the source words are timed, in what the clock makes a minute.
  const words = Array.from({ length: 4096 }, (_, row) => `w${row}`);
  const long = { ...source, words, vectors: new Float32Array(words.length * source.width).fill(1) };
  assert.match(
    await describeExactTime({ source: long, target }, 20),
    /round will take about 4 minutes, and 20 runs of the exact solver about 40 hours/,
  );
});

test("a set-up has the preset's size, and never tests on a word that it tunes or seeds on", async () => {
  for (const language of ["it", "fi"] as const) {
    const { source, development, training, test, options } = await lexiconSetup(language, {
      sweep: true,
    });
    assert.equal(source.words.length, lexiconPreset().sweepWords);
    const tested = sources(test);
    assert.ok(
      development.length > 0 && [...training, ...development].every(([word]) => !tested.has(word)),
    );
    assert.deepEqual([source.name, options.seeds], ["en-fasttext", "numerals"]);
  }
});

test("Table 1 scores each method on the test pairs, beside the paper's figure", async () => {
  const rows = await lexiconTable(setup);
  assert.equal(new Set(rows.map(({ method, identity }) => method + identity)).size, 8);
  for (const { method, identity, accuracy, low, high, paper, solver } of rows) {
    const mapping = await selfLearn(source, target, {
      ...setup.options,
      ...lexiconMethods[method],
    });
    assert.equal(accuracy, 100 * evaluate(mapping, setup.test, { identity }).accuracy);
    assert.ok(low < accuracy && accuracy < high && solver === "exact");
    assert.equal(paper, publishedLexicon.table1[method][identity ? "withIdentity" : "alone"].it);
  }
});

test("hooks reach every method of the table, and a scale only those that use it", async () => {
  const plain = await lexiconTable(setup);
  const induction = ({ sourceWords }: PairScores) =>
    sourceWords.map((_, row) => ({ source: row, target: 399 - row }));
  const reversed = await lexiconTable(setup, "numerals", { induction });
  const unturned = await lexiconTable(setup, undefined, {
    start: (X) => Matrix.eye(X.width),
    maxRounds: 1,
  });
  for (const rows of [reversed, unturned])
    rows.forEach((row, at) => assert.ok(row.accuracy < plain[at].accuracy));
  const options = { extension: 1, k: 2, features: (word: string) => word };
  const warnings = await warningsOf(async () => {
    const [baseline, , extension] = await lexiconTable(setup, "numerals", options);
    assert.deepEqual(baseline, plain[0]);
    assert.notEqual(extension.accuracy, plain[2].accuracy);
  });
  assert.equal(warnings, "");
});

test("a seed means one start, in a run, a trial and a table alike", async () => {
  const seeds = resampleSeeds(numerals(source, target), 2);
  const expected = await selfLearn(source, target, { ...setup.options, seeds, seed: 2 });
  assert.equal(expected.training.seeds, 54);
  assert.deepEqual((await lexiconRun(setup, { seed: 2 })).w, expected.w);
  const trial = await lexiconTrial(setup, { seed: 2 });
  assert.deepEqual(trial.predictions, evaluate(expected, setup.development).predictions);
  const [baseline] = await lexiconTable(setup, "numerals", { seed: 2 });
  assert.equal(baseline.accuracy, 100 * evaluate(expected, setup.test).accuracy);
});

test("corrections are the test words that the extension alone gets right", async () => {
  const [before, after] = [await lexiconRun(setup), await lexiconRun(setup, { extension: 1 / 8 })];
  const expected = setup.test.filter(
    ([from, to]) => before.translate(from)[0].word !== to && after.translate(from)[0].word === to,
  );
  assert.ok(expected.length > 0);
  assert.deepEqual(
    (await extensionCorrections(setup)).map(({ source, extension }) => [source, extension]),
    expected,
  );
});

test("spelling facts are those of a count by hand", async () => {
  const side = (...words: string[]) => ({ ...source, words });
  const facts = await spellingFacts({
    ...setup,
    source: side("ab", "cd", "a".repeat(31), "x"),
    target: side("ab", "cde"),
    test: [
      ["ab", "ab"],
      ["ab", "cde"],
      ["cd", "cde"],
      ["zz", "ab"],
    ],
  });
  assert.deepEqual(facts, {
    language: "Italian",
    alphabet: 6,
    similarPairs: 2,
    allPairs: 8,
    skippedShare: 1 / 4,
    identicalShare: 1 / 3,
    translationsPerWord: 3 / 2,
  });
});
