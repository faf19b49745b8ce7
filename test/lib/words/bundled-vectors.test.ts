// The method on real vectors: the 5,000 commonest words of the bundled English and Italian.
import assert from "node:assert/strict";
import { before, test } from "node:test";
import type { Dictionary, Embeddings } from "../../../lib/core/language-data";
import { loadDictionary, loadEmbeddings } from "../../../entries/io";
import {
  evaluate,
  selfLearn,
  type LearnedMapping,
  type SelfLearnOptions,
} from "../../../entries/words";
import { warningsOf } from "./languages";

let en: Embeddings, it: Embeddings, gold: Dictionary, shortlist: LearnedMapping;
const learn = (options: SelfLearnOptions) =>
  selfLearn(en, it, {
    seeds: "identical",
    threshold: 1e-4,
    cache: false,
    warnings: false,
    ...options,
  });
const accuracy = (mapping: LearnedMapping) => evaluate(mapping, gold).nonIdentical.accuracy;

before(async () => {
  [en, it] = await Promise.all(["en", "it"].map((name) => loadEmbeddings(name, { limit: 5000 })));
  gold = await loadDictionary("en-it", "test");
  shortlist = await learn({});
});

test("self-learning translates far more words than its seeds do", async () => {
  const seedsAlone = accuracy(await learn({ maxRounds: 1 }));
  assert.ok(accuracy(shortlist) > 0.35, `${accuracy(shortlist)}`);
  assert.ok(accuracy(shortlist) > seedsAlone + 0.1, `${seedsAlone} from the seeds`);
  assert.equal(shortlist.training.collapsed, false);
});

test("the shortlist solver agrees with the exact one", async () => {
  const exact = await learn({ solver: "exact" });
  const [ours, theirs] = [shortlist, exact].map((mapping) => evaluate(mapping, gold).predictions);
  const right = [...theirs.keys()].filter((at) => theirs[at].correct);
  const same =
    right.filter((at) => ours[at].predicted === theirs[at].predicted).length / right.length;
  assert.ok(shortlist.training.history.some(({ kind }) => kind === "shortlist"));
  assert.ok(shortlist.training.objective > exact.training.objective - 1e-3);
  assert.ok(accuracy(shortlist) > accuracy(exact) - 0.02);
  assert.ok(same > 0.8, `${same} of the exact solver's right answers`);
});

test("swapped columns are named, however few pairs the vocabularies hold", async () => {
  const padding = Array.from({ length: 100_000 }, (_, n): [string, string] => [`?${n}`, `!${n}`]);
  const swapped = [...gold.map(([from, to]): [string, string] => [to, from]), ...padding];
  assert.match(await warningsOf(() => learn({ seeds: swapped, maxRounds: 1 })), /columns swapped/);
  assert.match(await warningsOf(() => evaluate(shortlist, swapped)), /columns swapped/);
  assert.equal(await warningsOf(() => evaluate(shortlist, gold)), "");
});
