import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setHost } from "../../../lib/core/host";
import {
  createMapping,
  evaluate,
  induceLexicon,
  loadMapping,
  rerankerCandidates,
  restrictTargets,
  reverseMapping,
  saveMapping,
  tuneReranker,
  type InduceLexiconOptions,
  type Mapping,
  type OwnFeatures,
  type Reranker,
} from "../../../entries/words";
import { scratchFolder } from "../../helpers";
import { makeLanguages, warningsOf } from "../../lib/words/languages";

const folder = scratchFolder();
process.env.ORTHOLAB_CACHE = join(folder, "cache");

const { source, target, gold } = makeLanguages({ size: 500, noise: 0.9 });
const [development, held] = [gold.slice(0, 250), gold.slice(250)];
const induce = (options: InduceLexiconOptions = {}) =>
  induceLexicon(source, target, { letters: false, warnings: false, ...options });
const weightsOf = (mapping: Mapping) => (mapping.retrieval as Reranker).weights;
const answers = (mapping: Mapping) => mapping.translateAll(mapping.source.words, { k: 3 });
const accuracy = (mapping: Mapping) => evaluate(mapping, held).accuracy;

// Word i translates word i, so this is true of every right pair and of a fifth of the wrong ones.
const [from, to] = [source, target].map(
  ({ words }) => new Map(words.map((word, row) => [word, row % 5])),
);
const hint = (a: string, b: string) => from.get(a) === to.get(b);
const features = { hint };
const plain = induce();
const hinted = induce({ features, weights: { hint: 5 } });

test("a feature that copies a built-in one does just what that one did, in the rounds too", async () => {
  const copy: OwnFeatures[string] = (_a, _b, known) => known.similarity;
  const weights = { similarity: 0, copy: weightsOf(await plain).similarity };
  const mapping = await induce({ features: { copy }, weights });
  assert.deepEqual(mapping.transforms, (await plain).transforms);
  const words = (one: Mapping) => answers(one).map((found) => found.map(({ word }) => word));
  assert.deepEqual(words(mapping), words(await plain));
  assert.notDeepEqual(words(await induce({ weights: { similarity: 0 } })), words(mapping));
});

test("a telling feature raises accuracy, whether its weight is given or fitted", async () => {
  assert.ok(accuracy(await hinted) > accuracy(await plain) + 0.05);
  const tuned = tuneReranker(await plain, development, { features });
  assert.ok(accuracy(tuned) > accuracy(await plain) + 0.05);
  assert.ok(weightsOf(await induce({ features, weights: "induced" })).hint > 0);

  const without = await induce({ seeds: development });
  const fitted = await induce({ seeds: development, features: { against: (a, b) => !hint(a, b) } });
  const { against, ...others } = weightsOf(fitted);
  assert.deepEqual(others, weightsOf(without));
  assert.ok(against < -0.5 && accuracy(fitted) > accuracy(without), `${against}`);
});

test("the cache follows what a feature reaches, and gives the feature back", async () => {
  await hinted;
  let value = 1;
  const options = { features: { same: () => value }, weights: { same: 1 }, selfLearning: false };
  await induce(options);
  const notices: string[] = [];
  setHost({ onNotice: (message) => notices.push(message) });
  const again = await induce({ features, weights: { hint: 5 } });
  value = 2;
  await induce(options);
  setHost({});
  assert.deepEqual(notices, ["From the cache: best"]);
  assert.deepEqual(answers(again), answers(await hinted));
});

test("a saved mapping asks for its features again, and notices another function", async () => {
  const path = join(folder, "hinted.safetensors");
  await saveMapping(path, await hinted);
  assert.match(readFileSync(path, "latin1"), /"version":"4"/);
  await assert.rejects(
    loadMapping(path),
    /loadMapping\(path, \{ features \}\).*hint: .*from\.get/s,
  );
  await assert.rejects(loadMapping(path, { features: { hint, more: hint } }), /no feature "more"/);
  const reopen = async () =>
    assert.deepEqual(answers(await loadMapping(path, { features })), answers(await hinted));
  assert.equal(await warningsOf(reopen), "");
  const other = () => loadMapping(path, { features: { hint: () => 1 } });
  assert.match(await warningsOf(other), /"hint" gives other values/);

  await saveMapping(path, await plain);
  assert.match(readFileSync(path, "latin1"), /"version":"3"/);
});

test("a feature gets its words in its own order in every mapping that follows", async () => {
  const reversed = await reverseMapping(await hinted);
  const path = join(folder, "reversed.safetensors");
  await saveMapping(path, reversed);
  const cases: [Mapping, typeof hint][] = [
    [restrictTargets(await hinted, target.words.slice(200)), hint],
    [await loadMapping(path, { features }), (b, a) => hint(a, b)],
    [await reverseMapping(reversed), hint],
  ];
  for (const [mapping, expected] of cases) {
    const word = mapping.source.words[303];
    const [candidates] = rerankerCandidates(mapping, [word]);
    assert.ok(candidates.some((one) => one.hint === 1));
    for (const one of candidates) assert.equal(one.hint, Number(expected(word, one.word)));
  }
});

test("a feature that could have no effect, or a wrong one, is refused", async () => {
  for (const [options, message] of [
    [{ features: hint }, /expected functions by name/],
    [{ features: { cosine: hint } }, /another name/],
    [{ features }, /"hint" needs a weight.*tuneReranker/],
    [{ features, rerank: false }, /never be called/],
    [{ features, weights: { hnit: 1 } }, /"hnit", which is none of .*hint/],
    [
      { features: { bad: () => NaN }, weights: { bad: 1 }, selfLearning: false },
      /"bad" should give .* NaN for "/,
    ],
  ] as const) {
    await assert.rejects(induce(options as InduceLexiconOptions), message);
  }
  const retrieval = { ...((await plain).retrieval as Reranker), features };
  await assert.rejects(createMapping({ ...(await plain), retrieval }), /a number in "weights"/);
});
