import assert from "node:assert/strict";
import { test } from "node:test";
import { bertPreset, describeBertPreset } from "../../../lib/experiments/bert-presets";
import { publishedBert } from "../../../lib/experiments/bert-published";
import {
  bertSetup,
  loadBertCorpus,
  type BertSetupName,
} from "../../../lib/experiments/bert-setups";
import { PRESET_NAMES } from "../../../lib/experiments/preset";
import { prepareText, tokenize, type Lines } from "../../../entries/letters";
import { planRun } from "../../../lib/letters/bert/train";
import { greek, latin, warningsOf } from "../letters/bert/helpers";

const quick = bertPreset("quick");
const toyText = prepareText([latin, greek]);
const sum = (values: number[]) => values.reduce((a, b) => a + b);

const FAKE_OF: Record<BertSetupName, [word: string, tokens: string]> = {
  EngFake: ["of", "114 105"],
  EngFakeF1F2: ["of", "114 200 201"],
  EngFakeOverlapping: ["of", "114 115 116 105 106 107"],
  EngFakeTrigrams: ["of", "114 105"],
  EngDeu: ["ab", "100 101"],
  EngEll: ["αβ", "α β"],
  DeuEll: ["αβ", "α β"],
};

for (const [name, [word, tokens]] of Object.entries(FAKE_OF)) {
  test(`${name} spells as the paper does, shares no token, and holds out 30%`, async (t) => {
    warningsOf(t);
    const { text, letters, gold } = await bertSetup(name as BertSetupName, quick);
    const [source, target] = text.languages;
    assert.equal(tokenize(target, word).join(" "), tokens);
    const [first, second] = text.training.map(({ ids }) => new Set(ids.flat()));
    assert.deepEqual(
      [...first].filter((id) => second.has(id)),
      [],
    );
    assert.ok(letters.sourceLetters.every((letter) => source.spelling.has(letter)));
    assert.ok(letters.targetLetters.every((letter) => target.spelling.has(letter)));
    assert.ok(
      Object.values(gold.answers)
        .flat()
        .every((one) => letters.targetLetters.includes(one)),
    );
    const size = (parts: Lines[]) => sum(parts.map(({ counts }) => sum(counts)));
    const heldOut = size(text.heldOut) / (size(text.heldOut) + size(text.training));
    assert.ok(Math.abs(heldOut - 0.3) < 0.005);
    const longest = text.training[0].ids.reduce((most, { length }) => Math.max(most, length), 0);
    assert.equal(longest === 3, name === "EngFakeTrigrams");
  });
}

test("the control deals out all of English, and Greek has no accents", async () => {
  const { corpora } = await bertSetup("EngFake", quick);
  const english = await loadBertCorpus("en", quick);
  assert.equal(sum(corpora.map(({ counts }) => sum(counts))), sum(english.counts));
  assert.doesNotMatch((await loadBertCorpus("el", quick)).words.join(""), /[άέήίόύώς]/);
  await assert.rejects(
    bertSetup("EngFra" as BertSetupName),
    /Unknown set-up "EngFra": use EngFake/,
  );
});

test("every preset is valid at each of its depths, and an edit to one does not last", () => {
  for (const name of PRESET_NAMES) {
    const { model, depths } = bertPreset(name);
    for (const layers of depths) {
      assert.equal(planRun(toyText, { ...model, layers }).plan.config.layers, layers);
    }
  }
  bertPreset("quick").model.layers = 99;
  assert.equal(bertPreset("quick").model.layers, 3);
});

test("the paper preset has a quarter of each of BERT-base's widths, 6 layers and 50 epochs", () => {
  const { model } = bertPreset("paper");
  const { layers, width, heads, innerWidth } = planRun(toyText, model).plan.config;
  assert.deepEqual([layers, width, heads, innerWidth], [6, 768 / 4, 12 / 4, 3072 / 4]);
  assert.equal(model.epochs, 50);
});

test("a preset is described by its size, and the paper's with a time", async () => {
  assert.match(
    await describeBertPreset(quick, toyText),
    /3 layers of width 64 on 2,000,000 tokens\.$/,
  );
  const paper = {
    ...bertPreset("paper"),
    model: { layers: 1, width: 8, epochs: 2, batchTokens: 64 },
  };
  assert.match(
    await describeBertPreset(paper, toyText, { runs: 3 }),
    /about \d+\.\d hours, and 3 will take \d+\./,
  );
});

test("the published tables have a cosine for each English letter", () => {
  for (const pairs of Object.values(publishedBert.table1)) {
    assert.equal(pairs.map(({ source }) => source).join(""), "abcdefghijklmnopqrstuvwxyz");
    assert.ok(pairs.every(({ target, score }) => target && score >= 0.92 && score <= 0.99));
  }
  for (const { english, cosines } of publishedBert.table2)
    assert.equal(cosines.length, english.length);
});
