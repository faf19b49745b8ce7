import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { batchSampler } from "../../../../lib/letters/bert/batches";
import { halves, trigrams } from "../../../../lib/letters/bert/corpus-splits";
import { maskingRule } from "../../../../lib/letters/bert/masking";
import { pack } from "../../../../lib/letters/bert/packing";
import {
  prepareText,
  sampleLines,
  withExtraLines,
} from "../../../../lib/letters/bert/training-text";
import { setHost } from "../../../../lib/core/host";
import { createRandom } from "../../../../lib/core/random";
import { loadCorpus } from "../../../../extras/readers/load-corpus";
import { greek, latin } from "./helpers";

const sum = (values: Iterable<number>) => [...values].reduce((a, b) => a + b, 0);
const warnings: string[] = [];
setHost({ onWarning: (message) => warnings.push(message) });

test("halves deals every line to exactly one side", () => {
  const corpus = { name: "x", words: ["the", "of", "rare"], counts: [5e9, 700, 1] };
  const parts = halves(corpus);
  corpus.words.forEach((word, index) => {
    const [a, b] = parts.map(({ words, counts }) => counts[words.indexOf(word)] ?? 0);
    assert.equal(a + b, corpus.counts[index]);
    assert.ok(Math.abs(a - b) <= 4 * Math.sqrt(a + b));
  });
});

test("trigrams overlap, and short words stay whole", () => {
  const cut = trigrams({ name: "x", words: ["exam", "of", "𐌰am𐌱", "xam"], counts: [5, 4, 2, 1] });
  assert.deepEqual(cut.words, ["xam", "exa", "of", "𐌰am", "am𐌱"]);
  assert.deepEqual(cut.counts, [6, 5, 4, 2, 2]);
});

test("lines alternate between the languages, each with a start and an end", () => {
  sampleLines(prepareText([latin, greek]), 20).forEach((line, turn) => {
    assert.deepEqual([line[0], line.at(-1)], ["[CLS]", "[SEP]"]);
    assert.ok([latin, greek][turn % 2].words.includes(line.slice(1, -1).join("")));
  });
});

test("extra lines take a third turn", () => {
  const text = withExtraLines(prepareText([latin, greek]), [["c", "α", "b"]]);
  assert.deepEqual(sampleLines(text, 3)[2], ["[CLS]", "c", "α", "b", "[SEP]"]);
});

test("two languages in one script share no token", () => {
  const [source, target] = prepareText([latin, latin]).languages;
  assert.deepEqual([source.spelling.get("a"), target.spelling.get("a")], [["a"], ["100"]]);
});

test("30% of lines are held out, and unseen words are on no training line", async () => {
  const english = await loadCorpus("en");
  const { training, heldOut, unseen, tooLong } = prepareText([english, greek]);
  const [kept, held] = [sum(training[0].counts), sum(heldOut[0].counts)];
  assert.equal(kept + held + tooLong[0], sum(english.counts));
  assert.ok(Math.abs(held / (kept + held) - 0.3) < 0.005);
  const trained = new Set(training[0].ids.map(String));
  assert.ok(unseen[0].ids.length > 500 && unseen[0].ids.every((ids) => !trained.has(String(ids))));
});

test("words over the length limit are counted and reported", () => {
  assert.deepEqual(prepareText([latin, greek], { maxLength: 3 }).tooLong, [40, 40]);
  assert.match(warnings.at(-1)!, /greek: left out 40 word\(s\) of over 3 tokens/);
});

test("an empty corpus is refused by name", () => {
  const empty = { name: "blank", words: [], counts: [] };
  assert.throws(() => prepareText([latin, empty]), /blank has no words/);
});

test("masking follows the rate and the split", () => {
  const rule = maskingRule({ rate: 0.4, atLeastOne: false, mask: 0.6, keep: 0.1, random: 0.3 });
  const drawn = rule(Array(50_000).fill("a"), createRandom(1));
  for (const [kind, share] of Object.entries({ mask: 0.24, keep: 0.04, random: 0.12 })) {
    assert.ok(Math.abs(drawn.filter((one) => one === kind).length / 50_000 - share) < 0.006, kind);
  }
});

test("the original BERT's rule chooses 15% of a word's tokens, at least one, at any place", () => {
  const rule = maskingRule();
  const random = createRandom(1);
  const draw = (length: number) => rule(Array(length).fill("a"), random);
  // With [CLS] and [SEP], a word of 8 letters has 10 tokens.
  const counts = [1, 2, 7, 8, 14, 15].map((length) => draw(length).filter(Boolean).length);
  assert.deepEqual(counts, [1, 1, 1, 2, 2, 3]);
  const words = Array.from({ length: 10_000 }, () => draw(4));
  for (const place of [0, 1, 2, 3]) {
    const masked = words.filter((word) => word[place] === "mask").length / words.length;
    assert.ok(Math.abs(masked - 0.8 / 4) < 0.015, `${masked} at ${place}`);
  }
});

test("packing keeps each word whole, in one row, and uses none twice", () => {
  const word = fc.array(fc.integer({ min: 4, max: 9 }), { minLength: 1, maxLength: 14 });
  const property = fc.property(fc.array(word, { maxLength: 20 }), (words) => {
    const { ids, positions, segments, placed } = pack(words, words.length, 16);
    assert.deepEqual(new Set(placed.map((one) => one.word)), new Set(words));
    assert.equal(segments.filter(Boolean).length, sum(words.map(({ length }) => length + 2)));
    for (const { word, at } of placed) {
      assert.deepEqual([...ids.slice(at - 1, at + word.length + 1)], [1, ...word, 2]);
      assert.equal(positions[at + word.length], word.length + 1);
      assert.equal((at - 1) >> 4, (at + word.length) >> 4);
    }
  });
  fc.assert(property, { seed: 1 });
});

test("a real batch is under 3% padding, and predicts 15% of the letters read", async () => {
  const text = prepareText([await loadCorpus("en"), await loadCorpus("el")]);
  const rule = maskingRule({ mask: 0.8, keep: 0.1, random: 0.1, atLeastOne: false });
  const draw = batchSampler(text.training, { ...text, batchTokens: 1024, rule });
  const batches = Array.from({ length: 50 }, (_, step) => draw(createRandom(1, step)));
  const padding = sum(batches.map(({ segments }) => segments.filter((one) => !one).length));
  assert.ok(padding / sum(batches.map(({ ids }) => ids.length)) < 0.03);
  const lines = sampleLines(text, 5000).map(({ length }) => length);
  const lettersRead = 50 * 1024 * (1 - (2 * lines.length) / sum(lines));
  const predicted = sum(batches.map(({ shares }) => shares.filter(Boolean).length));
  assert.ok(Math.abs(predicted / lettersRead - 0.15) < 0.01);
});
