import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import type { WordPair } from "../../../lib/core/language-data";
import { createRandom } from "../../../lib/core/random";
import { loadEditModel, saveEditModel, trainEditModel } from "../../../entries/spelling";
import { trainTransliterator, transliterate, transliterations } from "../../../entries/spelling";
import { NgramModel } from "../../../extras/respelling/ngram-model";
import { scratchFolder } from "../../helpers";
import { placeNames } from "./names";

const korean = placeNames("ko").then((pairs) => trainTransliterator(pairs));
const russian = placeNames("ru").then((pairs) => trainTransliterator(pairs));

test("an n-gram model's probabilities sum to 1 after any history", () => {
  const sequence = fc.array(fc.integer({ min: 1, max: 4 }), { maxLength: 8 });
  const order = fc.integer({ min: 1, max: 5 });
  const sumsToOne = (sequences: number[][], history: number[], n: number) => {
    const model = new NgramModel(sequences, 6, n);
    let state = model.start;
    for (const symbol of history) {
      model.probability(state, symbol);
      state = model.next;
    }
    const total = [0, 1, 2, 3, 4, 5].reduce((sum, next) => sum + model.probability(state, next), 0);
    return Math.abs(total - 1) < 1e-9;
  };
  fc.assert(fc.property(fc.array(sequence, { minLength: 1 }), sequence, order, sumsToOne), {
    seed: 1,
  });
});

test("it learns a rule that depends on the next letter, in both directions", async () => {
  const random = createRandom(1);
  const pick = (letters: string) => letters[random.integer(letters.length)];
  const greek = (word: string) =>
    Array.from(word.replace(/c(?=[ei])/g, "s"), (one) => "κσταειορ"["cstaeior".indexOf(one)]);
  const pairs = Array.from({ length: 500 }, (): WordPair => {
    const word = Array.from({ length: 4 }, () => pick("ctr") + pick("aeio")).join("");
    return [word, greek(word).join("")];
  });
  const model = await trainTransliterator(pairs, { blind: true });
  assert.equal(transliterate(model, "cecacicoce"), "σεκασικοσε");
  assert.equal(transliterations(model, "σεκασικοσε", { reverse: true })[0].target, "cecacicoce");
});

test("spellings are distinct, ranked, wholly in the target script, and sum to at most 1", async () => {
  const model = await korean;
  for (const [word] of [...(await placeNames("ko", "test")), ["new york"], ["yqx"]]) {
    const found = transliterations(model, word, { k: 10 });
    const scores = found.map(({ score }) => score);
    assert.match(found.map(({ target }) => target).join(""), /^[가-힣 ]+$/, word);
    assert.equal(new Set(found.map(({ target }) => target)).size, found.length);
    assert.deepEqual(
      scores,
      scores.toSorted((a, b) => b - a),
    );
    assert.ok(scores.reduce((a, b) => a + b) < 1 + 1e-9);
  }
});

test("capitals, hyphens and digits carry over, and unknown letters do not", async () => {
  const model = await russian;
  assert.equal(transliterate(model, "Bora-Bora 2"), "Бора-Бора 2");
  assert.equal(transliterate(model, "NATO"), "НАТО");
  assert.equal(transliterate(model, "Malmő"), transliterate(model, "Malmo"));
  assert.deepEqual(transliterations(model, "東京"), []);
});

test("a name of any length is spelled word by word, between its own signs", async () => {
  const model = await russian;
  const name = "The United Kingdom of Great Britain and Northern Ireland (O’Brien)";
  const wordByWord = name.replace(/\p{L}+/gu, (word) => transliterate(model, word));
  assert.equal(transliterate(model, name), wordByWord);
  assert.match(transliterate(model, "malabo".repeat(40)), /^[а-я]{200,}$/);
});

test("every way to type a word gives one spelling, in both directions", async () => {
  const model = await russian;
  for (const [typed, plain] of [
    ["Łukasz Søren", "Lukasz Soren"],
    ["\u200eOs\u00adlo", "Oslo"],
    ["Ｓoﬁa", "Sofia"],
  ]) {
    assert.deepEqual(transliterations(model, typed), transliterations(model, plain));
  }
  const japanese = await trainTransliterator(await placeNames("ja"), { networks: [] });
  const back = (word: string) => transliterations(japanese, word, { reverse: true });
  assert.equal(back("ロンドン")[0].target, "london");
  for (const typed of ["ﾛﾝﾄﾞﾝ", "ろんどん", "ロンドン\u200f".normalize("NFD")]) {
    assert.deepEqual(back(typed), back("ロンドン"));
  }
});

test("a Georgian name opens with no capital", async () => {
  const model = await trainTransliterator(await placeNames("ka"), { networks: [] });
  assert.equal(transliterate(model, "Marina"), "მარინა");
});

test("a saved model spells as it did, and other files are refused", async () => {
  const [model, path] = [await korean, join(scratchFolder(), "model.json.gz")];
  await saveEditModel(path, model);
  const loaded = await loadEditModel(path);
  assert.deepEqual(transliterations(loaded, "salamanca"), transliterations(model, "salamanca"));
  writeFileSync(path, JSON.stringify({ ...model, version: 3 }));
  await assert.rejects(loadEditModel(path), /see its "version"/);
  writeFileSync(path, JSON.stringify(model).slice(0, 999));
  await assert.rejects(loadEditModel(path), /cut short/);
});

test("a model with no context is sent to trainTransliterator", async () => {
  const model = await trainEditModel(await placeNames("ru"));
  assert.throws(() => transliterations(model, "oslo"), /trainTransliterator/);
});
