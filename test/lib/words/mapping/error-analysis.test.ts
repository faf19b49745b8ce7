import assert from "node:assert/strict";
import { test } from "node:test";
import type { Dictionary } from "../../../../lib/core/language-data";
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
