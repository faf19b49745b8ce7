import assert from "node:assert/strict";
import { test } from "node:test";
import { createMapping, evaluate, lookUp, restrictTargets } from "../../../entries/words";
import type { Corrections } from "../../../entries/words";
import { mergeCorrections } from "../../../extras/lexicons/mapping/corrections";
import { warningsOf } from "../../lib/words/languages";

/** Each word as a vocabulary lists it, and as someone types it. */
const SPELLINGS = [
  ["خانهها", "خانه\u200cها"],
  ["گل\u200cها", "گلها"],
  ["don't", "Don’t"],
  ["école", "E\u0301COLE"],
  ["ışık", "Işık"],
  ["كتاب", "\u200fﻛﺘﺎﺏ"],
  ["Haus", "haus"],
];
const [listed, typed] = [0, 1].map((at) => SPELLINGS.map((pair) => pair[at]));
const width = listed.length;
const vectors = new Float32Array(width * width).map((_, at) => Number(at % (width + 1) === 0));
const side = { name: "words", words: listed, width, vectors };
/** Translates each word as itself. */
const copying = (corrections?: Corrections) =>
  createMapping({ source: side, target: side, corrections });

test("a word is found however it is typed, and is no guess", async () => {
  assert.deepEqual(
    lookUp(await copying(), typed),
    listed.map((word) => [{ word, score: 1 }]),
  );
});

test("a list of targets and a correction hold however they are typed", async () => {
  const whole = await copying();
  for (const [word, spelling] of SPELLINGS) {
    const warnings = await warningsOf(() =>
      assert.deepEqual(restrictTargets(whole, [spelling]).target.words, [word]),
    );
    assert.equal(warnings, "");
    const rejected = await copying({ rejected: [[spelling, spelling]] });
    assert.notEqual(rejected.translate(word)[0].word, word);
    const accepted = await copying({ accepted: [[spelling, "L’Aquila"]] });
    assert.equal(accepted.translate(word)[0].word, "L’Aquila");
    assert.equal((await accepted.lexicon()).length, listed.length);
  }
});

test("two verdicts on one pair meet however it is typed, but a correction may be of case alone", async () => {
  const earlier: Corrections = { accepted: [["don't", "école"]] };
  const merged = mergeCorrections(earlier, { rejected: [["don’t", "e\u0301cole"]] });
  assert.deepEqual(merged.accepted, []);
  const recased = await copying({ accepted: [["école", "École"]], rejected: [["école", "école"]] });
  assert.equal(recased.translate("école")[0].word, "École");
});

test("corrections overrule the identity rule in an evaluation too", async () => {
  const mapping = await copying({ accepted: [["Haus", "école"]], rejected: [["don't", "don't"]] });
  const gold = ["Haus", "don't", "école"].map((word): [string, string] => [word, word]);
  const { predictions } = evaluate(mapping, gold, { identity: true });
  assert.deepEqual(
    predictions.map(({ correct, confidence }) => [correct, confidence]),
    [
      [false, 1],
      [false, undefined],
      [true, undefined],
    ],
  );
});
