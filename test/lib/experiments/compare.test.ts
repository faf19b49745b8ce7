import assert from "node:assert/strict";
import { test } from "node:test";
import { createRandom } from "../../../lib/core/random";
import { compare } from "../../../entries/experiments";
import { evaluate } from "../../../entries/words";

const near = (actual: number, expected: number, tolerance: number) =>
  assert.ok(Math.abs(actual - expected) < tolerance, `${actual} is not ${expected}`);

const runOf = (hits: (number | boolean)[]) => ({
  predictions: hits.map((hit, at) => ({
    source: `w${at}`,
    predicted: hit ? "right" : "wrong",
    correct: Boolean(hit),
  })),
});

test("two runs are compared on the words that both were tested on, and the changes are listed", () => {
  const { words, before, after, difference, changed } = compare(
    runOf([1, 0, 0, 1, 1]),
    runOf([0, 1, 1, 1]),
  );
  assert.deepEqual([words, before, after, difference], [4, 0.5, 0.75, 0.25]);
  assert.deepEqual(changed, [
    { source: "w1", before: "wrong", after: "right", gain: 1 },
    { source: "w2", before: "wrong", after: "right", gain: 1 },
    { source: "w0", before: "right", after: "wrong", gain: -1 },
  ]);
});

test("a run differs from itself by nothing", () => {
  const { interval, pValue, changed } = compare(runOf([1, 0, 1]), runOf([1, 0, 1]));
  assert.deepEqual([pValue, changed], [1, []]);
  assert.ok(interval[0] >= -1 && interval[0] < 0 && interval[1] === -interval[0]);
});

test("one pair of runs gets McNemar's exact p-value", () => {
  // 9 gained and 2 lost: 2 × (1 + 11 + 55) / 2¹¹.
  const before = [...Array(9).fill(0), ...Array(50).fill(1)];
  const after = [...Array(57).fill(1), 0, 0];
  near(compare(runOf(before), runOf(after)).pValue, 134 / 2048, 1e-12);
});

test("the interval holds the true gain 19 times in 20, even where few words change", () => {
  const random = createRandom(2);
  const held = Array.from({ length: 400 }).filter(() => {
    const drawn = Array.from({ length: 60 }, () => random.uniform());
    const [low, high] = compare(
      runOf(drawn.map((value) => value > 0.03)),
      runOf(drawn.map(() => true)),
    ).interval;
    return low <= 0.03 && 0.03 <= high;
  });
  assert.ok(held.length >= 376, `${held.length} of 400`);
});

test("equal methods seldom differ, even when each run is lucky or unlucky as a whole", () => {
  const random = createRandom(1);
  const draw = () => {
    const skill = 0.5 + 0.08 * random.normal();
    return runOf(Array.from({ length: 200 }, () => random.uniform() < skill));
  };
  const falseAlarms = (runs: number) =>
    Array.from({ length: 200 }).filter(() => {
      const [a, b] = [0, 1].map(() => Array.from({ length: runs }, draw));
      return compare(a, b).pValue < 0.05;
    }).length;
  assert.ok(falseAlarms(5) <= 14);
  assert.ok(falseAlarms(1) > 40, "one run cannot see the luck of a seed");
});

test("what cannot be paired is refused", () => {
  assert.throws(() => compare([runOf([1])], [runOf([1]), runOf([0])]), /got 1 and 2/);
  assert.throws(() => compare(runOf([]), runOf([1])), /no tested word/);
  assert.throws(() => compare({} as never, runOf([1])), /results of evaluate/);
});

test("each frequency band is compared as its words alone would be, in evaluate's bands", () => {
  const random = createRandom(3);
  const words = Array.from({ length: 90 }, (_, row) => `w${row}`);
  // No tested word has a rank from 31 to 40.
  const tested = words.filter((_, row) => row < 30 || (row >= 40 && row < 80));
  function run(skill: number) {
    const translateAll = (asked: readonly string[]) =>
      asked.map((word) => [{ word: random.uniform() < skill ? word : "?", score: 0 }]);
    const translator = { source: { words }, target: { words }, translateAll };
    return evaluate(
      translator,
      tested.map((word) => [word, word]),
      { bands: [30, 40] },
    );
  }
  const [before, after] = [0.4, 0.7].map((skill) => [run(skill), run(skill)]);
  assert.deepEqual(
    compare(before[0], after[0]).bands.map((band) => [band.from, band.to, band.words, band.after]),
    after[0].bands.map((band) => [band.from, band.to, band.words, band.accuracy]),
  );
  const { bands } = compare(before, after, { bands: [10] });
  assert.deepEqual(
    bands.map(({ to }) => to),
    [10, 90],
  );
  for (const { from, to, ...band } of bands) {
    const own = new Set(words.slice(from - 1, to));
    const only = ({ predictions }: (typeof before)[0]) => ({
      predictions: predictions.filter(({ source }) => own.has(source)),
    });
    const alone = compare(before.map(only), after.map(only));
    assert.deepEqual({ ...alone, ...band }, alone);
  }
});

test("letters have no bands", () => {
  assert.deepEqual(compare(runOf([1, 0]), runOf([1, 1])).bands, []);
  assert.throws(() => compare(runOf([1]), runOf([1]), { bands: [5] }), /no frequency ranks/);
});
