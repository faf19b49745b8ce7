import assert from "node:assert/strict";
import { test } from "node:test";
import type { Dictionary } from "../../../../lib/core/language-data";
import { wilson } from "../../../../lib/core/wilson";
import { sweep } from "../../../../entries/experiments";
import { errorAnalysis, evaluate } from "../../../../entries/words";

const gold: Dictionary = [
  ["hotel", "hotel"],
  ["modern", "moderno"],
  ["dog", "cane"],
  ["cat", "gatto"],
  ["__proto__", "x"],
];
const guesses = ["hotel", "cane", "cane", "cane", "hotel"];
const sources = gold.map(([word]) => word);
const translator = {
  source: { words: sources },
  target: { words: gold.map(([, word]) => word) },
  translateAll: (words: readonly string[]) =>
    words.map((word) => [{ word: guesses[sources.indexOf(word)], score: 1 }]),
};

test("mistakes are grouped by spelling, by frequency and by hub", () => {
  const { bySpelling, byFrequency, hubs } = errorAnalysis(
    evaluate(translator, gold, { bands: [2] }),
  );
  const brief = (rows: typeof bySpelling) =>
    rows.map((row) => [row.group, row.words, row.accuracy]);
  assert.deepEqual(brief(bySpelling), [
    ["identical", 1, 1],
    ["similar", 1, 0],
    ["unlike", 3, 1 / 3],
  ]);
  assert.deepEqual(brief(byFrequency), [
    ["1–2", 2, 0.5],
    ["3–5", 3, 1 / 3],
  ]);
  assert.deepEqual(hubs, [{ target: "cane", wrong: 2, right: 1, examples: "modern, cat" }]);
});

test("a sweep's rows give the mean of their runs, over no more words than one has", async () => {
  const perfect = {
    ...translator,
    translateAll: () => gold.map(([, word]) => [{ word, score: 1 }]),
  };
  const rows = await sweep(
    (options: { by: typeof translator }) => evaluate(options.by, gold, { bands: [2] }),
    { by: { first: translator, again: translator, perfect } },
  );
  const one = errorAnalysis(rows[0].result);
  assert.deepEqual(errorAnalysis(rows[0]), one);
  assert.deepEqual(errorAnalysis(rows.slice(0, 2)), one);
  const { byFrequency, hubs } = errorAnalysis(rows);
  const [low, high] = wilson(4 / 3, 2).interval;
  assert.deepEqual(byFrequency[0], { group: "1–2", words: 2, accuracy: 2 / 3, low, high });
  assert.deepEqual(hubs, [{ target: "cane", wrong: 4 / 3, right: 1, examples: "modern, cat" }]);
});

test("what is no evaluation of words is refused", () => {
  const letters = { predictions: [{ source: "a", predicted: "a", correct: true }] };
  for (const given of [[], undefined, [{ accuracy: 1 }], letters]) {
    assert.throws(() => errorAnalysis(given as never), /expected results of evaluate/);
  }
});
