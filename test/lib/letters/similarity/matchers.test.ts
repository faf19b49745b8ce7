import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { gold, scoreAlignment } from "../../../../lib/letters/similarity/gold";
import {
  csls,
  maxAlignment,
  mutualAlignment,
  oneToOneAlignment,
} from "../../../../lib/letters/similarity/matchers";
import { publishedBert } from "../../../../lib/experiments/bert-published";

const labelled = (values: number[][]) => ({
  rows: [..."abcde"].slice(0, values.length),
  columns: [..."vwxyz"].slice(0, values[0].length),
  values,
});
const spelt = (pairs: { source: string; target: string }[]) =>
  pairs.map(({ source, target }) => source + target).join(" ");
const withHub = labelled([
  [0.9, 0.1],
  [0.8, 0.7],
]);

test("max alignment lets a hub take every letter, and the other matchers do not", () => {
  assert.equal(spelt(maxAlignment(withHub)), "av bv");
  assert.equal(spelt(mutualAlignment(withHub)), "av");
  assert.equal(spelt(oneToOneAlignment(withHub)), "av bw");
  assert.equal(spelt(maxAlignment(csls(withHub, { k: 2 }))), "av bw");
});

test("NaN or a missing score is refused, by its row and column", () => {
  for (const matcher of [maxAlignment, mutualAlignment, oneToOneAlignment, csls]) {
    const error = { name: "InputError", message: new RegExp(`${matcher.name}: .* "b" and "w"`) };
    assert.throws(
      () =>
        matcher(
          labelled([
            [1, 0],
            [0, NaN],
          ]),
        ),
      error,
    );
    assert.throws(() => matcher(labelled([[1, 0], [0]])), error);
  }
  assert.equal(spelt(maxAlignment(labelled([[-Infinity, 0]]))), "aw");
});

function bestTotal([row, ...rest]: number[][], free: number[]): number {
  if (!row || free.length === 0) return 0;
  const taken = free.map(
    (one) =>
      row[one] +
      bestTotal(
        rest,
        free.filter((other) => other !== one),
      ),
  );
  return Math.max(...taken, rest.length >= free.length ? bestTotal(rest, free) : -Infinity);
}

test("one-to-one matching reaches the brute-force total on any shape", () => {
  const matrices = fc.integer({ min: 1, max: 5 }).chain((width) => {
    const row = fc.array(fc.integer({ min: -9, max: 9 }), { minLength: width, maxLength: width });
    return fc.array(row, { minLength: 1, maxLength: 5 });
  });
  const property = fc.property(matrices, (values) => {
    const total = oneToOneAlignment(labelled(values)).reduce((sum, { score }) => sum + score, 0);
    return total === bestTotal(values, [...values[0].keys()]);
  });
  fc.assert(property, { seed: 1 });
});

test("the paper's Table 1 scores 11 for German and 2 for Greek under our gold", () => {
  const { EngDeu, EngEll } = publishedBert.table1;
  assert.equal(scoreAlignment(EngDeu, gold.sameLetter).correct, 11);
  assert.equal(scoreAlignment(EngEll, gold.englishGreek).correct, 2);
});

test("Greek is scored without accents, and chance counts every right answer", () => {
  const pairs = [
    { source: "a", target: "ά" },
    { source: "s", target: "ς" },
  ];
  const { correct, missed, chance } = scoreAlignment(pairs, gold.englishGreek);
  assert.deepEqual([correct, missed.length], [2, 24]);
  assert.ok(Math.abs(chance - 37 / 24) < 1e-12);
});

test("the p-value of one right letter is the chance of not missing all 26", () => {
  const { pValue } = scoreAlignment([{ source: "a", target: "a" }], gold.sameLetter);
  assert.ok(Math.abs(pValue - (1 - (25 / 26) ** 26)) < 1e-12);
});
