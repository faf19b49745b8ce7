import assert from "node:assert/strict";
import { test } from "node:test";
import { loadNamedCorpus } from "../../../lib/io/named-data";
import { drifted, trigramDistance } from "../../../lib/spelling";

const listOf = (words: string[], counts = words.map(() => 1)) => ({ name: "list", words, counts });
const total = (counts: number[]) => counts.reduce((a, b) => a + b);

test("a drift is regular, and changes about its share of the pairs of letters", async () => {
  const { words } = await loadNamedCorpus("en", { lowerCase: true });
  // Each word has its own count, which finds it again, since long words do not merge.
  const long = words.filter((word) => /^[a-z]{12}$/.test(word));
  const counts = long.map((_, at) => long.length - at);
  const after = drifted(listOf(long, counts), 0.2);
  assert.deepEqual(after.counts, counts);
  const rules = new Map<string, string>();
  long.forEach((word, index) =>
    [...word].forEach((letter, at) => {
      const [pair, written] = [(word[at - 1] ?? " ") + letter, after.words[index][at]];
      assert.equal(rules.get(pair) ?? written, written, pair);
      rules.set(pair, written);
    }),
  );
  const changed = [...rules].filter(([pair, written]) => pair[1] !== written).length / rules.size;
  assert.ok(Math.abs(changed - 0.2) < 0.06, `${changed}`);
});

test("more drift is further away, keeps every running word, and follows its seed", async () => {
  const english = await loadNamedCorpus("en", { lowerCase: true });
  const relatives = [0, 0.05, 0.2, 1].map((share) => drifted(english, share));
  assert.deepEqual(relatives[0].words, english.words);
  for (const { counts } of relatives) assert.equal(total(counts), total(english.counts));
  const distances = relatives.map((relative) => trigramDistance(english, relative));
  assert.equal(distances[0], 0);
  assert.ok(distances.slice(1).every((distance, at) => distance > distances[at]));
  assert.deepEqual(drifted(english, 0.2, { seed: 1 }), relatives[2]);
  assert.notDeepEqual(drifted(english, 0.2, { seed: 2 }).words, relatives[2].words);
  assert.throws(() => drifted(english, 20), /from 0 to 1/);
});

test("the distance is the entropy of the mixture less that of its parts", () => {
  const entropy = (...shares: number[]) => -total(shares.map((p) => p * Math.log2(p)));
  // " a " and " b " at 3 to 1, against " a ", " ab" and "ab " at a third each.
  const [first, second] = [listOf(["a", "b"], [3, 1]), listOf(["a", "ab"])];
  const mixture = entropy((3 / 4 + 1 / 3) / 2, 1 / 8, 1 / 6, 1 / 6);
  const expected = mixture - (entropy(3 / 4, 1 / 4) + Math.log2(3)) / 2;
  assert.ok(Math.abs(trigramDistance(first, second) - expected) < 1e-12);
  assert.equal(trigramDistance(first, listOf(["𐌰"])), 1);
  assert.throws(() => trigramDistance(first, listOf([])), /got none/);
});
