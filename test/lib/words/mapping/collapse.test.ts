import assert from "node:assert/strict";
import { test } from "node:test";
import { selectWords } from "../../../../lib/core/embeddings";
import { createRandom } from "../../../../lib/core/random";
import { loadNamedDictionary, loadNamedEmbeddings } from "../../../../lib/io";
import { createMapping, diagnose, evaluate, selfLearn } from "../../../../lib/words";
import { makeLanguages, warningsOf } from "../languages";

const quiet = { cache: false, warnings: false, solver: "exact" } as const;

for (const [size, width] of [
  [40, 8],
  [120, 10],
  [400, 5],
  [400, 16],
]) {
  test(`${size} words of width ${width} are told from unrelated ones`, async () => {
    const { source, target, gold } = makeLanguages({ size, width, noise: 0.01, numerals: 12 });
    const working = await selfLearn(source, target, quiet);
    assert.ok(evaluate(working, gold).accuracy > 0.5);
    assert.equal(working.training.collapsed, false);
    for (const seed of [2, 3, 4]) {
      const unrelated = makeLanguages({ size, width, seed, numerals: 12 }).target;
      const failed = await selfLearn(source, unrelated, quiet);
      assert.equal(failed.training.collapsed, true);
      assert.equal(diagnose(failed).collapsed, true);
    }
  });
}

test("a collapse is warned of with what to try, and a good run says nothing", async () => {
  const { source, target } = makeLanguages();
  const order = createRandom(1).shuffle([...target.words]);
  const shuffled = { ...selectWords(target, order), words: target.words };
  const warnings = (to: typeof target) => warningsOf(() => selfLearn(source, to, { cache: false }));
  assert.equal(await warnings(target), "");
  assert.match(await warnings(shuffled), /collapsed.*random seeds keeps.*identical/);
});

test("vectors mapped onto themselves keep every link, also where no word has letters", async () => {
  const { source } = makeLanguages({ size: 100, numerals: 100 });
  const { mutual, linksKept, excess } = diagnose(await createMapping({ source, target: source }));
  assert.deepEqual([mutual, linksKept, excess], [1, 1, 1]);
});

test("a run that gets only its numerals and punctuation right has collapsed", async () => {
  const [en, it] = await Promise.all(
    ["en-fasttext", "it"].map((name) => loadNamedEmbeddings(name, { limit: 500 })),
  );
  const mapping = await selfLearn(en, it, { ...quiet, seeds: "identical" });
  const { nonIdentical } = evaluate(mapping, await loadNamedDictionary("en-it", "dev"));
  assert.ok(nonIdentical.accuracy < 0.05, `${nonIdentical.accuracy}`);
  assert.equal(mapping.training.collapsed, true);
});
