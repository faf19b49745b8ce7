import assert from "node:assert/strict";
import { test } from "node:test";
import { createRandom } from "../../../lib/core/random";
import { wilson } from "../../../lib/core/wilson";
import {
  differenceOverRuns,
  meanOverRuns,
  signFlipTest,
} from "../../../lib/experiments/statistics";

const near = (actual: number, expected: number, tolerance: number) =>
  assert.ok(Math.abs(actual - expected) < tolerance, `${actual} is not ${expected}`);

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
  assert.deepEqual(meanOverRuns([0.1, 0.1, 0.1]).interval, [-Infinity, Infinity]);
  assert.deepEqual(meanOverRuns([3], { outOf: 26 }).interval, [0, 26]);
  assert.throws(() => meanOverRuns([27], { outOf: 26 }), /from 0 to 26/);
  assert.throws(() => meanOverRuns([]), /a number for each run/);
  assert.throws(() => meanOverRuns([1, NaN]), /a number for each run/);
});

test("Wilson's interval ends where the score test starts to reject", () => {
  for (const [right, total] of [
    [81, 263],
    [1, 29],
    [15, 148],
  ]) {
    for (const end of wilson(right, total).interval) {
      near(Math.abs(right / total - end) / Math.sqrt((end * (1 - end)) / total), 1.96, 1e-4);
    }
  }
  assert.equal(wilson(0, 20).interval[0], 0);
  near(wilson(0, 20).interval[1], 1.96 ** 2 / (20 + 1.96 ** 2), 1e-4);
  assert.equal(wilson(20, 20).interval[1], 1);
});

test("counts stay in range, and have a width when the seeds tie", () => {
  for (const counts of [
    [26, 26, 25],
    [26, 26, 26],
    [1, 9, 2],
    [0, 0],
    [3, 3, 3],
    [0, 26],
  ]) {
    const {
      mean,
      interval: [low, high],
    } = meanOverRuns(counts, { outOf: 26 });
    assert.ok(0 <= low && low <= mean && mean <= high && high <= 26 && high - low > 1, `${counts}`);
  }
});

test("over ten seeds that differ in luck, intervals hold the true mean and difference", () => {
  const random = createRandom(3);
  const seeds = (least: number, span: number) =>
    Array.from({ length: 10 }, () => {
      const skill = least + span * random.uniform();
      return Array.from({ length: 26 }).filter(() => random.uniform() < skill).length;
    });
  const held = (count: number, truth: number, draw: () => number[]) =>
    Array.from({ length: count }, draw).filter(([low, high]) => low <= truth && truth <= high)
      .length / count;
  const options = { outOf: 26 };
  assert.ok(held(1000, 26 * 0.2, () => meanOverRuns(seeds(0, 0.4), options).interval) > 0.935);
  assert.ok(held(1000, 26 * 0.97, () => meanOverRuns(seeds(0.94, 0.06), options).interval) > 0.935);
  assert.ok(
    held(60, 26 * 0.3, () => differenceOverRuns(seeds(0, 1), seeds(0.1, 0.2), options).interval) >
      0.9,
  );
});

test("a difference has the p-value of all ways to deal the runs, and Welch's interval", () => {
  // Of the 20 ways to deal six runs into threes, two part them wholly.
  const { mean, interval, pValue } = differenceOverRuns([4, 5, 6], [1, 2, 3]);
  near(pValue, 2 / 20, 0.01);
  near(interval[1] - mean, 2.776 * Math.sqrt(2 / 3), 1e-3);
  assert.deepEqual(differenceOverRuns([4], [1, 2, 3]).interval, [-Infinity, Infinity]);
});

test("the exact test agrees with trying every choice of signs", () => {
  const gains = [3, -1, 2, 2, 0, -3, 1, 3, 1, 2];
  const total = (signs: number) =>
    Math.abs(gains.reduce((sum, gain, at) => sum + (signs & (1 << at) ? -gain : gain), 0));
  const asFar = [...Array(1024).keys()].filter((signs) => total(signs) >= total(0));
  near(signFlipTest(gains), asFar.length / 1024, 1e-12);
});
