import assert from "node:assert/strict";
import { test } from "node:test";
import { createRandom } from "../../../lib/core/random";
import { wordList } from "../../../extras/decipherment/word-list";
import { mutualScorer } from "../../../extras/respelling/edit-marginals";
import { trainEditModel } from "../../../extras/respelling/edit-training";
import { buildTrie, trieSearch } from "../../../extras/respelling/word-trie";
import { placeNames, sidesOf } from "./names";

async function prepare() {
  const pairs = await placeNames("ja");
  const [sources, targets] = sidesOf(pairs);
  const list = wordList({ name: "ja", words: targets, counts: targets.map(() => 1) });
  const model = await trainEditModel(pairs);
  return { sources, list, model, trie: buildTrie(list.letters, list.spelled) };
}
const prepared = prepare();

test("a search of the trie finds the word and the odds that scoring every pair does", async () => {
  const { sources, list, model, trie } = await prepared;
  const [search, score] = [trieSearch(trie, model, { width: 400, count: 1 }), mutualScorer(model)];
  let compared = 0;
  for (const source of sources.slice(0, 100)) {
    const best = Math.max(...list.words.map((target) => score(source, target)));
    if (best < 5) continue;
    const [{ index, odds }] = search(source);
    assert.equal(score(source, list.words[index]), best);
    assert.ok(Math.abs(Math.log(odds) - best) < 1e-6, source);
    compared++;
  }
  assert.ok(compared > 80);
});

test("words drawn by lot add up to the odds of all words, on average", async () => {
  const { list, model, trie } = await prepared;
  const search = trieSearch(trie, model, { width: 32, count: 3, random: createRandom(1) });
  const score = mutualScorer(model);
  const exact = list.words.reduce((sum, target) => sum + Math.exp(score("mana", target)), 0);
  const draws = Array.from({ length: 2000 }, () => search("mana")).flat();
  const estimate = draws.reduce((sum, { odds }) => sum + odds, 0) / 2000;
  assert.ok(Math.abs(estimate / exact - 1) < 0.1, `${estimate} ${exact}`);
});
