import assert from "node:assert/strict";
import { test } from "node:test";
import { dataHash } from "../../../lib/core/provenance";
import { rankTrend, recordedRelatives } from "../../../lib/experiments";
import { prepareText } from "../../../lib/letters";
import { encipher } from "../../../lib/spelling";

function permutations(values: number[]): number[][] {
  if (values.length < 2) return [values];
  return values.flatMap((first, at) =>
    permutations(values.toSpliced(at, 1)).map((rest) => [first, ...rest]),
  );
}

test("a trend is Spearman's correlation, with the p-value of all the permutations", () => {
  const [x, ranks] = [
    [0.1, 0.2, 0.5, 0.7, 3, 90],
    [6, 4, 5, 2, 3, 1],
  ];
  const spearman = (y: number[]) =>
    1 - (6 * y.reduce((sum, rank, at) => sum + (rank - at - 1) ** 2, 0)) / (6 * 35);
  const asFar = permutations(ranks).filter(
    (y) => Math.abs(spearman(y)) >= Math.abs(spearman(ranks)) - 1e-9,
  );
  const { correlation, pValue } = rankTrend(x, ranks.map(Math.exp));
  assert.ok(Math.abs(correlation - spearman(ranks)) < 1e-12);
  assert.ok(Math.abs(pValue - asFar.length / 720) < 0.007);
});

test("ties share a rank, and a list with no order has no trend", () => {
  assert.ok(Math.abs(rankTrend([1, 2, 3], [5, 5, 9]).correlation - Math.sqrt(0.75)) < 1e-12);
  assert.deepEqual(rankTrend([1, 2, 3], [5, 5, 5]), { correlation: 0, pValue: 1 });
  assert.deepEqual(rankTrend([], []), { correlation: 0, pValue: 1 });
  assert.throws(() => rankTrend([1, 2], [1]), /a y for each x/);
});

test("a relative's word lists are those that its runs read, and compare in one script", async (t) => {
  t.mock.method(console, "warn", () => {});
  const relatives = await recordedRelatives();
  assert.ok(relatives.some(({ name }) => name === "Greek"));
  for (const { name, corpora, comparable, runs } of relatives) {
    const text = prepareText([corpora[0], name === "Greek" ? corpora[1] : encipher(corpora[1])]);
    assert.equal(runs[0].provenance.data, dataHash(text), name);
    if (name !== "Greek") continue;
    assert.equal(comparable[1].words[corpora[1].words.indexOf("προγραμμα")], "programma");
  }
});
