import assert from "node:assert/strict";
import { test } from "node:test";
import type { Embeddings } from "../../../lib/core/language-data";
import { createRandom } from "../../../lib/core/random";
import { loadEmbeddings } from "../../../entries/io";
import { evaluate, induceLexicon } from "../../../entries/words";
import { groupStems } from "../../../extras/lexicons/stems";
import { makeLanguages, warningsOf } from "../../lib/words/languages";

const fresh = { cache: false, letters: false };
const random = createRandom(1);

async function noise(
  name: string,
  size: number,
  width: number,
  distinct = size,
): Promise<Embeddings> {
  const { words } = await loadEmbeddings(name, { limit: size });
  const values = Array.from({ length: distinct * width }, random.normal);
  const vectors = new Float32Array(size * width).map((_, at) => values[at % values.length]);
  return { name, words, width, vectors };
}

for (const [size, width, distinct] of [
  [600, 50],
  [20, 8],
  [400, 3],
  [300, 20, 6],
]) {
  test(`${size} random vectors of width ${width} are flagged, and no unlike pair is sure`, async () => {
    const [source, target] = [
      await noise("en-fasttext", size, width, distinct),
      await noise("de", size, width, distinct),
    ];
    const warnings = await warningsOf(async () => {
      const mapping = await induceLexicon(source, target, fresh);
      assert.ok(mapping.training.collapsed && mapping.training.estimatedAccuracy! < 0.15);
      const sure = (await mapping.lexicon()).filter(({ confidence }) => confidence! >= 0.8);
      assert.deepEqual(
        sure.filter(({ source, target }) => source !== target),
        [],
      );
    });
    assert.match(warnings, /cannot be told from chance/);
  });
}

test("small and narrow vectors that do correspond are not flagged, and the estimate is near", async () => {
  for (const sizes of [
    { size: 60, width: 8, noise: 0.1 },
    { size: 300, noise: 0.5 },
  ]) {
    const { source, target, gold } = makeLanguages(sizes);
    const mapping = await induceLexicon(source, target, fresh);
    assert.equal(mapping.training.collapsed, false);
    assert.ok(
      Math.abs(mapping.training.estimatedAccuracy! - evaluate(mapping, gold).accuracy) < 0.12,
    );
  }
});

test("a word's confidences fall, sum to at most 1, and do not depend on k", async () => {
  const { source, target } = makeLanguages({ size: 300, noise: 0.7 });
  const mapping = await induceLexicon(source, target, fresh);
  const [few, many] = [3, 300].map((k) => mapping.translateAll(source.words, { k }));
  assert.deepEqual(
    few,
    many.map((found) => found.slice(0, 3)),
  );
  for (const found of many) {
    const confidences = found.map(({ confidence }) => confidence!);
    assert.deepEqual(
      confidences,
      confidences.toSorted((a, b) => b - a),
    );
    assert.ok(confidences.reduce((a, b) => a + b) < 1 + 1e-9);
  }
});

test("when a few wrong seeds lead nowhere, another start takes over", async () => {
  const { source, target, gold } = makeLanguages({ size: 1500, width: 50, noise: 0.6 });
  const seeds = gold.slice(100, 105).map(([word], n): [string, string] => [word, gold[200 + n][1]]);
  const mapping = await induceLexicon(source, target, { ...fresh, seeds, warnings: false });
  assert.equal(mapping.training.start, "identical");
  assert.ok(evaluate(mapping, gold.slice(105)).accuracy > 0.9);
});

test("the two sides may differ in width", async () => {
  const { source, target, gold } = makeLanguages({ size: 300, noise: 0.2 });
  const narrow = { ...target, width: 12, vectors: target.vectors.filter((_, at) => at % 16 < 12) };
  assert.ok(evaluate(await induceLexicon(source, narrow, fresh), gold).accuracy > 0.9);
  const reversed = gold.map(([a, b]): [string, string] => [b, a]);
  assert.ok(evaluate(await induceLexicon(narrow, source, fresh), reversed).accuracy > 0.9);
});

test("forms of one word share a stem, and words that only start alike do not", () => {
  const vectors = Float32Array.from([1, 0, 0, 0.8, 0.6, 0, 0, 0, 1, 1, 0, 0]);
  const words = ["talo", "talossa", "talous", "koti"];
  const { stemOf, heads } = groupStems({ name: "fi", words, width: 3, vectors });
  assert.deepEqual(
    [stemOf, heads],
    [
      [0, 0, 1, 2],
      [0, 2, 3],
    ],
  );
});
