import assert from "node:assert/strict";
import { test } from "node:test";
import { createRandom } from "../../../../lib/core/random";
import { frequencyNull, scoreAlignment } from "../../../../entries/letters";

const letters = [..."abcdef"];
const corpus = (words: string) => ({
  name: words,
  words: [...words],
  counts: [32, 16, 8, 4, 2, 1],
});
const gold = { answers: Object.fromEntries(letters.map((one) => [one, [one]])), targets: letters };

test("where ranks agree, frequency explains a perfect alignment", () => {
  const { byRank, expected, pValue } = frequencyNull([corpus("abcdef"), corpus("abcdef")], gold);
  assert.deepEqual([byRank, expected, pValue(6)], [6, 6, 1]);
});

test("where ranks are reversed, the best guesser is the uniform one", () => {
  const { byRank, pValue } = frequencyNull([corpus("abcdef"), corpus("fedcba")], gold);
  const pairs = letters.map((letter) => ({ source: letter, target: letter }));
  assert.equal(byRank, 0);
  assert.equal(pValue(6), scoreAlignment(pairs, gold).pValue);
});

test("a simulated guesser that knows only ranks is seldom significant", () => {
  const order = "bacedf";
  const { byRank, pValue } = frequencyNull([corpus("abcdef"), corpus(order)], gold);
  const random = createRandom(1);
  // The largest of Gumbel-perturbed scores is a draw from their softmax.
  const guess = (rank: number) => {
    const scores = letters.map(
      (_, at) => -Math.abs(at - rank) - Math.log(-Math.log(random.uniform())),
    );
    return order[scores.indexOf(Math.max(...scores))];
  };
  const counts = Array.from(
    { length: 4000 },
    () => letters.filter((one, at) => guess(at) === one).length,
  );
  assert.equal(byRank, 2);
  for (const least of [2, 3, 4]) {
    const share = counts.filter((count) => count >= least).length / counts.length;
    assert.ok(share <= pValue(least) + 0.015, `${share} against ${pValue(least)}`);
  }
  assert.ok(pValue(5) < 0.05);
});
