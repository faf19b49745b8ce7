import assert from "node:assert/strict";
import { test } from "node:test";
import { createRandom } from "../../../lib/core/random";
import { compare, meanOverRuns } from "../../../entries/experiments";

const near = (actual: number, expected: number, tolerance: number) =>
  assert.ok(Math.abs(actual - expected) < tolerance, `${actual} is not ${expected}`);

const runOf = (hits: (number | boolean)[]) => ({
  predictions: hits.map((hit, at) => ({
    source: `w${at}`,
    predicted: hit ? "right" : "wrong",
    correct: Boolean(hit),
  })),
});

test("Student's sleep data of 1908 give the textbook interval and p-value", () => {
  const { mean, interval, pValue } = meanOverRuns([1.2, 2.4, 1.3, 1.3, 0, 1, 1.8, 0.8, 4.6, 1.4]);
  near(mean, 1.58, 1e-12);
  near(interval[0], 0.7001, 1e-4);
  near(interval[1], 2.4599, 1e-4);
  near(pValue, 0.002833, 1e-6);
});

test("the interval follows the table of t, from 1 degree of freedom to very many", () => {
  for (const [count, t] of [
    [2, 12.706],
    [4, 3.182],
    [30, 2.045],
    [200_000, 1.96],
  ]) {
    const values = Array.from({ length: count }, (_, at) => (at % 2 ? 1 : -1));
    near(meanOverRuns(values).interval[1] * Math.sqrt(count - 1), t, 1e-3);
  }
});

test("one run has no interval, and none or NaN is refused", () => {
  assert.deepEqual(meanOverRuns([3]).interval, [-Infinity, Infinity]);
  assert.deepEqual(meanOverRuns([3, 3]).interval, [3, 3]);
  assert.throws(() => meanOverRuns([]), /a number for each run/);
  assert.throws(() => meanOverRuns([1, NaN]), /a number for each run/);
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
  assert.deepEqual([interval, pValue, changed], [[0, 0], 1, []]);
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
