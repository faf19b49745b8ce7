import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { mineCognates } from "../../../extras/decipherment/cognate-mining";
import {
  countTrigrams,
  decipherLetters,
  emStep,
  refineKey,
  startingChannel,
} from "../../../extras/decipherment/decipherment";
import { gold, scoreAlignment } from "../../../lib/letters/similarity/gold";
import { letterSimilarity } from "../../../extras/decipherment/letter-votes";
import { alignLetters, type LetterAlignment } from "../../../extras/decipherment/align-letters";
import { maxAlignment } from "../../../lib/letters/similarity/matchers";
import { secondLanguage } from "../../../extras/decipherment/second-language";
import { wordList } from "../../../extras/decipherment/word-list";
import { setHost } from "../../../lib/core/host";
import { createRandom } from "../../../lib/core/random";
import { loadCorpus } from "../../../extras/readers/load-corpus";
import type { Corpus } from "../../../lib/core/language-data";
import { alphabetOf } from "../../../lib/spelling/alphabet";
import { alignSpelling, spellingScore } from "../../../extras/respelling/edit-model";
import { transliterate } from "../../../extras/respelling/transliteration";
import { trainEditModel } from "../../../extras/respelling/edit-training";

const fresh = { cache: false, blind: true };
const warnings: string[] = [];
setHost({ onWarning: (message) => warnings.push(message) });

const corpusOf = (words: string[]): Corpus => ({ name: "list", words, counts: words.map(() => 1) });

async function commonest(name: string, size = Infinity): Promise<Corpus> {
  const { words, counts } = await loadCorpus(name, { foldAccents: true });
  return { name, words: words.slice(0, size), counts: counts.slice(0, size) };
}

const small = Promise.all([commonest("en", 1500), commonest("de", 1500)]);
const smallAlignment = small.then(([en, de]) => alignLetters(en, de, fresh));

/** The corpus as a reader would give it had its letters been others: ties sort anew. */
function rewritten({ name, words, counts }: Corpus, rewrite: (word: string) => string): Corpus {
  const entries = words.map((word, n) => ({ word: rewrite(word), count: counts[n] }));
  entries.sort((a, b) => b.count - a.count || (a.word < b.word ? -1 : 1));
  return { name, words: entries.map((e) => e.word), counts: entries.map((e) => e.count) };
}

function cipherOf(corpus: Corpus, substitutes: string[]): (word: string) => string {
  const letters = alphabetOf(corpus);
  const shuffled = createRandom(7).shuffle(substitutes.slice());
  return (word) => Array.from(word, (letter) => shuffled[letters.indexOf(letter)]).join("");
}

test("English and Greek align, with the substrings that a reader would name", async () => {
  const [english, greek] = await Promise.all([commonest("en"), commonest("el")]);
  const { pairs, similarity, confidence, model } = await alignLetters(english, greek, fresh);
  assert.ok(scoreAlignment(pairs, gold.englishGreek).correct >= 23);
  assert.ok(confidence > 0.7);
  const choices = (chosen: { target: string }[]) => chosen.map(({ target }) => target);
  assert.deepEqual(choices(maxAlignment(similarity)), choices(pairs));
  assert.equal(transliterate(model, "phantasma"), "φαντασμα");
  assert.deepEqual(alignSpelling(model, "theatre", "θεατρο")[0], { source: "th", target: "θ" });
});

test("enciphering either alphabet changes nothing but the letters' names", async () => {
  const [en, de] = await small;
  const plain = await smallAlignment;
  assert.ok(scoreAlignment(plain.pairs, gold.sameLetter).correct >= 22);
  const same = (word: string): string => word;
  const deseret = Array.from({ length: 40 }, (_, n) => String.fromCodePoint(0x10428 + n));
  const ciphers = [
    [same, cipherOf(de, alphabetOf(de))],
    [cipherOf(en, deseret), same],
  ];
  const facts = ({ pairs, cognates, model }: LetterAlignment, [a, b] = [same, same]) =>
    [pairs, cognates, model.edits].map((rows) =>
      rows
        .map((row) => JSON.stringify({ ...row, source: a(row.source), target: b(row.target) }))
        .sort(),
    );
  for (const [a, b] of ciphers) {
    const hidden = await alignLetters(rewritten(en, a), rewritten(de, b), fresh);
    assert.deepEqual(facts(hidden), facts(plain, [a, b]));
  }
});

test("words of the other list's language do not map each letter to itself", async () => {
  const [en, de] = await small;
  const withEnglish = ({ words }: Corpus, count: number): Corpus =>
    corpusOf([...new Set([...words, ...en.words.slice(200, 200 + count)])]);
  const runes = Array.from({ length: 40 }, (_, n) => String.fromCodePoint(0x16a0 + n));
  const [inRunes, shuffled] = [runes, alphabetOf(de)].map((signs) => cipherOf(de, signs));
  const right = ({ pairs }: LetterAlignment, hide: (word: string) => string): number =>
    pairs.filter(({ source, target }) => hide(source) === target).length;

  const apart = await alignLetters(en, withEnglish(rewritten(de, inRunes), 75), fresh);
  assert.ok(right(apart, inRunes) >= 22);
  // In one script, a romanisation would find the English words at once.
  const mixed = await alignLetters(en, withEnglish(rewritten(de, shuffled), 400), { cache: false });
  assert.ok(right(mixed, shuffled) >= 22);
});

test("a second language is found at any share, and one language has none", async () => {
  const [[en, de], el] = [await small, await commonest("el", 1500)];
  for (const count of [15, 1000]) {
    const english = en.words.slice(-count);
    const found = secondLanguage(wordList(corpusOf([...el.words, ...english])));
    assert.deepEqual(found.sort(), english.sort());
  }
  for (const corpus of [en, de, el]) assert.deepEqual(secondLanguage(wordList(corpus)), []);
});

test("accents are folded, however the corpus was loaded", async () => {
  const lists = [corpusOf(["café", "cafe", "ﬁn"]), corpusOf(["ίς"])] as const;
  const lettersOf = async (options: object) =>
    (await alignLetters(...lists, { cache: false, restarts: 1, ...options })).similarity;
  const { rows, columns } = await lettersOf({});
  assert.deepEqual([rows.join(""), columns.join("")], ["acefin", "ισ"]);
  assert.deepEqual((await lettersOf({ keepAccents: true })).columns, ["ί", "ς"]);
});

test("unrelated lists read as unsure, with a warning", async () => {
  const [en, de] = await small;
  assert.ok((await smallAlignment).confidence > 0.5);
  const backwards = rewritten(de, (word) => [...word].reverse().join(""));
  warnings.length = 0;
  const { pairs } = await alignLetters(en, backwards, fresh);
  assert.ok(pairs.every(({ confidence }) => confidence < 0.2));
  assert.match(warnings.join(), /are a guess/);
});

test("the public steps, run by hand, improve on the first key", async () => {
  const [en, de] = await small;
  const [key] = await decipherLetters(en, de);
  let cognates = await mineCognates(en, de, key, { count: 50 });
  const learn = () => trainEditModel(cognates.map(({ source, target }) => [source, target]));
  for (const count of [75, 100]) cognates = await mineCognates(en, de, await learn(), { count });
  const [before, after] = [key, letterSimilarity(await learn(), cognates)].map(
    (matrix) => scoreAlignment(maxAlignment(matrix), gold.sameLetter).correct,
  );
  assert.ok(after > before && after >= 20, `${before}, then ${after}`);
});

test("the channel's likelihood is the sum over all source trigrams", () => {
  const [source, target] = [
    ["abcab", "bca", "ccb"],
    ["xyzw", "wwxy", "zy"],
  ].map((words) => countTrigrams(wordList(corpusOf(words))));
  const channel = startingChannel(source, target, createRandom(1).uniform);
  let expected = 0;
  target.shares.forEach((share, t) => {
    const sent = (s: number, at: number): number =>
      channel.key[source.triples[3 * s + at] * target.symbols + target.triples[3 * t + at]];
    const probability = source.shares.reduce(
      (sum, p, s) => sum + p * sent(s, 0) * sent(s, 1) * sent(s, 2),
      0,
    );
    expected += share * Math.log(probability);
  });
  assert.ok(Math.abs(emStep(source, target, channel).logLikelihood - expected) < 1e-5);
});

test("rounds of EM from a rough key raise the likelihood, and recover a cipher", async () => {
  const [en] = await small;
  const rows = alphabetOf(en);
  const hide = cipherOf(
    en,
    rows.map((letter) => letter.toUpperCase()),
  );
  const hidden = rewritten(en, hide);
  // It knows the vowels alone, and has a negative cell for every other pair of letters.
  const values = [..."aeiou"].map((a) => [..."aeiou"].map((b) => (a === b ? 1 : -1)));
  const keys = [
    refineKey(en, hidden, { rows: [..."aeiou"], columns: [..."aeiou"].map(hide), values }),
  ];
  while (keys.length < 25) keys.push(refineKey(en, hidden, keys.at(-1)!));
  assert.ok(
    keys.every((key, n) => n === 0 || key.logLikelihood > keys[n - 1].logLikelihood - 1e-3),
  );
  const right = maxAlignment(keys.at(-1)!).filter(({ source, target }) => hide(source) === target);
  assert.ok(right.length >= 22, `${right.length}`);
});

test("mining ranks by a score of one's own", async () => {
  const [en, de] = await small;
  const { model } = await smallAlignment;
  const usual = await mineCognates(en, de, model, { count: 10 });
  const score = (a: string, b: string): number => spellingScore(model, a, b) + 1;
  const own = await mineCognates(en, de, model, { count: 10, score });
  own.forEach((pair, n) => {
    assert.equal(pair.target, usual[n].target);
    assert.ok(Math.abs(pair.score - usual[n].score - 1) < 1e-9);
  });
  await assert.rejects(mineCognates(en, de, model, { score: () => NaN }), /"score" gave NaN/);
});

test("tiny lists give every letter a finite, unsure answer", async () => {
  const list = (letters: string) =>
    fc.uniqueArray(fc.string({ unit: fc.constantFrom(...letters), minLength: 1 }), {
      minLength: 1,
    });
  await fc.assert(
    fc.asyncProperty(list("abc𐌰"), list("aβγ"), async (a, b) => {
      const { pairs, confidence } = await alignLetters(corpusOf(a), corpusOf(b), {
        ...fresh,
        restarts: 1,
      });
      assert.deepEqual(
        pairs.map(({ source }) => source),
        alphabetOf({ words: a }),
      );
      assert.ok(pairs.every(({ score, confidence }) => score >= 0 && confidence >= 0));
      assert.ok(confidence < 0.5);
    }),
    {
      seed: 1,
      numRuns: 20,
      examples: [
        [["a"], ["β"]],
        [["aaaaa"], ["βββββ"]],
      ],
    },
  );
});

test("an alphabet of thousands, an empty list and a bad option are refused with the cause", async () => {
  const [en] = await small;
  const ideographs = Array.from({ length: 3000 }, (_, n) =>
    String.fromCodePoint(0x4e00 + n, 0x4e01 + n),
  );
  await assert.rejects(
    alignLetters(en, corpusOf(ideographs), fresh),
    /3001 different letters.*limit is 2520/,
  );
  await assert.rejects(alignLetters(corpusOf([]), en, fresh), /holds no word/);
  await assert.rejects(alignLetters(en, en, { restarts: 0 }), /option "restarts"/);
});

test("a run can be stopped", async () => {
  const stop = new AbortController();
  const options = { ...fresh, signal: stop.signal, onProgress: () => stop.abort() };
  await assert.rejects(alignLetters(...(await small), options), { name: "AbortError" });
});
