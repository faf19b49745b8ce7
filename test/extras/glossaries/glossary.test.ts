import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import type { Dictionary } from "../../../lib/core/language-data";
import { createMapping, evaluate, induceLexicon, intoTargetSpace } from "../../../entries/words";
import {
  loadMapping,
  lookUp,
  restrictTargets,
  reverseMapping,
  saveMapping,
} from "../../../entries/words";
import type { Reranker } from "../../../extras/lexicons/reranker";
import { scratchFolder } from "../../helpers";
import { dot, makeLanguages, vectorOf, warningsOf } from "../../lib/words/languages";

const { source, target, gold } = makeLanguages({ size: 300, noise: 0.3 });
const fresh = { cache: false, letters: false };
const best = induceLexicon(source, target, fresh);
const folder = scratchFolder();

test("the reverse of a mapping translates back, under every kind of retrieval", async () => {
  const back: Dictionary = gold.map(([a, b]) => [b, a]);
  const reranker = (await best).retrieval as Reranker;
  const csls = { kind: "csls", hubness: reranker.hubness } as const;
  for (const retrieval of [reranker, csls, { kind: "dot" } as const]) {
    const mapping = await createMapping({ ...(await best), retrieval });
    assert.ok(evaluate(await reverseMapping(mapping), back).accuracy > 0.95);
  }
});

test("restricted to a list, it gives listed words in the order that it would have", async () => {
  const listed = target.words.filter((_, row) => row % 3 === 1);
  const warnings = await warningsOf(async () => {
    const mapping = restrictTargets(await best, [...listed, "absent"]);
    assert.ok((await mapping.lexicon()).every((entry) => listed.includes(entry.target)));
    assert.ok(evaluate(mapping, gold).accuracy > 0.98);
  });
  assert.match(warnings, /1 of the 101 listed words.*absent/);
  await assert.rejects(async () => restrictTargets(await best, ["absent"]), /None of the 1/);
});

test("a list does not make its best word look certain, and cannot be reversed", async () => {
  const terms = gold.slice(100, 110);
  const mapping = restrictTargets(
    await best,
    terms.map(([, word]) => word),
  );
  const isSure = ([word]: Dictionary[number]) => mapping.translate(word)[0].confidence! >= 0.8;
  assert.ok(terms.every(isSure));
  const unlisted = gold.slice(110);
  assert.ok(unlisted.filter(isSure).length < 0.1 * unlisted.length);
  await assert.rejects(reverseMapping(mapping), /Reverse it first/);
});

test("a rejected pair teaches nothing, even as a seed", async () => {
  const [seeds, wrong] = [gold.slice(30, 130), [[gold[200][0], gold[201][1]]] as Dictionary];
  const once = { ...fresh, selfLearning: false };
  const clean = await induceLexicon(source, target, { ...once, seeds });
  const mended = await induceLexicon(source, target, {
    ...once,
    seeds: [...seeds, ...wrong],
    corrections: { rejected: wrong },
  });
  assert.deepEqual([mended.transforms, mended.retrieval], [clean.transforms, clean.retrieval]);
});

test("corrections are never overruled: not by the fit, the identity rule, a file or the way back", async () => {
  const corrections = {
    accepted: [
      [gold[40][0], gold[90][1]],
      ["new term", "neuer Begriff"],
    ] as Dictionary,
    rejected: [gold[41], gold[50]],
  };
  await saveMapping(
    join(folder, "pinned"),
    await induceLexicon(source, target, { ...fresh, corrections }),
  );
  const mapping = await loadMapping(join(folder, "pinned"));
  const lexicon = (await mapping.lexicon({ identity: true })).map((entry) => [
    entry.source,
    entry.target,
  ]);
  assert.deepEqual([lexicon[40], lexicon.at(-1)], corrections.accepted);
  const reversed = await reverseMapping(mapping);
  for (const [from, to] of corrections.rejected) {
    const found = mapping.translate(from, { k: 300, identity: true });
    assert.ok(found.length === 299 && found.every(({ word }) => word !== to));
    assert.notEqual(reversed.translate(to)[0].word, from);
  }
  assert.equal(reversed.translate("neuer Begriff")[0].word, "new term");
});

test("accepted pairs improve the next fit, on the other words too", async () => {
  const options = {
    ...fresh,
    seeds: gold.slice(0, 4),
    selfLearning: false,
    rerank: false,
    warnings: false,
  };
  const accuracy = async (accepted: Dictionary) =>
    evaluate(
      await induceLexicon(source, target, { ...options, corrections: { accepted } }),
      gold.slice(100),
    ).accuracy;
  assert.ok((await accuracy(gold.slice(40, 80))) > (await accuracy([])) + 0.3);
});

test("a word with no vector is guessed and marked, and one in capitals is found", async () => {
  const [word, answer] = gold.find(([from, to]) => from.length === 7 && !to.startsWith(from))!;
  const copied = gold.find(([, to]) => to.length > 6 && !source.words.includes(to))![1];
  const found = lookUp(await best, [word.toUpperCase(), `${word}s`, copied]);
  assert.deepEqual(
    found.map(([one]) => [one.word, one.basis]),
    [
      [answer, undefined],
      [answer, "subwords"],
      [copied, "spelling"],
    ],
  );
  assert.equal(found[1][0].confidence, undefined);
});

test("vectors taken into the target's space lie by their translations' own vectors", async () => {
  const moved = intoTargetSpace(await best);
  const cosine = (a: number[], b: number[]) => dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
  const cosines = gold.map(([from, to]) => cosine(vectorOf(moved, from), vectorOf(target, to)));
  assert.ok(cosines.reduce((a, b) => a + b) / gold.length > 0.9);
});

test("a correction that is typed with capitals holds for the vocabulary's word", async () => {
  const loud = (pair: string[]) => pair.map((word) => word.toUpperCase()) as [string, string];
  const corrections = { accepted: [loud([gold[41][0], gold[43][1]])], rejected: [loud(gold[42])] };
  const mapping = await createMapping({ ...(await best), corrections });
  const [[accepted], [rejected]] = lookUp(mapping, [gold[41][0], loud(gold[42])[0]]);
  assert.equal(accepted.word, corrections.accepted[0][1]);
  assert.notEqual(rejected.word, gold[42][1]);
});
