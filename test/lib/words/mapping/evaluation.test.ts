import assert from "node:assert/strict";
import { test } from "node:test";
import type { Dictionary } from "../../../../lib/core/language-data";
import { evaluate, type Translator } from "../../../../lib/words/mapping/evaluation";
import { developmentSplit } from "../../../../lib/words/mapping/development-split";
import { warningsOf } from "../languages";

const answers: Record<string, string[]> = {
  dog: ["hund", "katze"],
  cat: ["hund", "katze"],
  hotel: ["haus"],
  gift: ["geschenk"],
};
const translator: Translator = {
  source: { words: ["dog", "cat", "hotel", "gift", "owl"] },
  target: { words: ["hund", "katze", "haus", "hotel", "gift", "geschenk"] },
  translateAll: (words) => words.map((word) => answers[word].map((word) => ({ word, score: 0 }))),
};
const pairs = (text: string): Dictionary =>
  text.split(",").map((pair) => pair.split(" ") as [string, string]);
const dictionary = pairs("dog köter,dog hund,cat katze,hotel hotel,gift geschenk,owl eule,emu emu");

test("only words with a pair in both vocabularies count, and any listed translation is right", () => {
  const scores = evaluate(translator, dictionary, { bands: [1, 3] });
  assert.deepEqual([scores.words, scores.coverage, scores.accuracy], [4, 4 / 6, 2 / 4]);
  assert.deepEqual(scores.precisionAt, { 1: 2 / 4, 5: 3 / 4, 10: 3 / 4 });
  assert.deepEqual([scores.identical.accuracy, scores.nonIdentical.accuracy], [0, 2 / 3]);
  assert.deepEqual(
    scores.bands.map(({ from, to, words, accuracy }) => [from, to, words, accuracy]),
    [
      [1, 1, 1, 1],
      [2, 3, 2, 0],
      [4, 5, 1, 1],
    ],
  );
});

test("the identity rule overrides the prediction, also where that was right", () => {
  const { predictions } = evaluate(translator, dictionary, { identity: true });
  assert.deepEqual(
    predictions.map(({ predicted }) => predicted),
    ["hund", "hund", "hotel", "gift"],
  );
  assert.deepEqual(
    predictions.map(({ correct }) => correct),
    [true, false, true, false],
  );
});

test("a test wholly out of vocabulary is refused, with the cause where there is one", () => {
  assert.throws(() => evaluate(translator, pairs("un one")), /None of .* load more words/);
  assert.throws(() => evaluate(translator, []), /None of/);
  assert.throws(() => evaluate(translator, pairs("hund dog,katze cat")), /columns swapped/);
});

test("coverage lost to letter case is never silent", async () => {
  assert.match(
    await warningsOf(() => evaluate(translator, pairs("dog Hund,cat katze"))),
    /1 more of its 2 .* letter case/,
  );
  assert.equal(await warningsOf(() => evaluate(translator, dictionary)), "");
});

test("the development split holds every pair of its target words, and the rest holds none", () => {
  const all = Array.from({ length: 90 }, (_, at): [string, string] => [`s${at}`, `t${at % 30}`]);
  const { development, rest } = developmentSplit(all, { size: 10, seed: 3 });
  const chosen = new Set(development.map(([, target]) => target));
  assert.deepEqual([chosen.size, development.length, rest.length], [10, 30, 60]);
  assert.ok(rest.every(([, target]) => !chosen.has(target)));
  assert.notDeepEqual(developmentSplit(all, { size: 10, seed: 4 }).development, development);
});

test("swapped columns are named even where each vocabulary holds all of the other's words", async () => {
  const [english, german] = ["dog cat owl", "hund katze eule"].map((words) => words.split(" "));
  const both: Translator = {
    source: { words: [...english, ...german] },
    target: { words: [...german, ...english] },
    translateAll: (words) => words.map(() => []),
  };
  assert.match(
    await warningsOf(() => evaluate(both, pairs("hund dog,katze cat,eule owl"))),
    /columns swapped/,
  );
  assert.equal(await warningsOf(() => evaluate(both, pairs("dog hund,cat katze,owl eule"))), "");
});
