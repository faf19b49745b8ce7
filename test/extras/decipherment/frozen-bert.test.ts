import assert from "node:assert/strict";
import { test } from "node:test";
import { trainFrozenBert } from "../../../extras/decipherment/frozen-bert";
import { bertSetup, loadNamedCorpus, type Corpus } from "../../../lib";
import { ladderMethod } from "../../../tools/recordings/ladder";
import { scratchFolder } from "../../helpers";

process.env.ORTHOLAB_CACHE = scratchFolder();

/** With no ties in its counts, so that its order is the only one. */
async function commonest(name: string, size: number): Promise<Corpus> {
  const words = (await loadNamedCorpus(name, { foldAccents: true })).words.slice(0, size);
  return { name, words, counts: words.map((_, rank) => size - rank) };
}

test("it trains the very model that the top of the notebook's ladder does", async () => {
  const corpora = [await commonest("en", 3000), await commonest("de", 3000)];
  const { preset, ladder, frozenBert } = ladderMethod("smoke");
  const { model } = await frozenBert(await bertSetup(corpora, preset), ladder.balanced, 3);
  const tokens = 2 * preset.model.tokens!;
  const ours = await trainFrozenBert(corpora, { ...preset.model, tokens, seed: 3 });
  assert.deepEqual(ours.parameters, model.parameters);
});

test("a list's words in the other language are set aside, or they would match themselves", async () => {
  const [english, greek] = [await commonest("en", 3000), await commonest("el", 3000)];
  const words = [...greek.words, ...english.words.slice(1000, 1200)];
  const mixed = { name: "mixed", words, counts: words.map(() => 1) };
  const { languages } = await trainFrozenBert([english, mixed], {
    layers: 1,
    width: 8,
    tokens: 64,
    graph: false,
  });
  assert.doesNotMatch([...languages[1].spelling.keys()].join(""), /[a-z]/);
});
