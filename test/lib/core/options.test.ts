import assert from "node:assert/strict";
import { test } from "node:test";
import * as ortholab from "../../..";

const corpus = { name: "tiny", words: ["abc", "cab"], counts: [2, 1] };
const space = { name: "tiny", words: ["a", "b"], width: 2, vectors: Float32Array.of(1, 0, 0, 1) };
const pairs = [["a", "b"]];
const mapping = () => ortholab.createMapping({ source: space, target: space });

const calls = {
  alignLetters: (options) => ortholab.alignLetters(corpus, corpus, options),
  decipherLetters: (options) => ortholab.decipherLetters(corpus, corpus, options),
  mineCognates: (options) => ortholab.mineCognates(corpus, corpus, {}, options),
  trainEditModel: (options) => ortholab.trainEditModel(pairs, options),
  similarPairs: (options) => ortholab.similarPairs(["a"], ["b"], options),
  similarityAdjustment: (options) => ortholab.similarityAdjustment(space, space, options),
  extend: (options) => ortholab.extend(space, space, options),
  developmentSplit: (options) => ortholab.developmentSplit(pairs, options),
  evaluate: async (options) => ortholab.evaluate(await mapping(), pairs, options),
  translate: async (options) => (await mapping()).translate("a", options),
};

for (const [name, call] of Object.entries(calls)) {
  test(`${name} names a misspelt option`, async () => {
    await assert.rejects(async () => call({ sead: 1 }), new RegExp(`${name}: .*"sead"`));
  });
}
