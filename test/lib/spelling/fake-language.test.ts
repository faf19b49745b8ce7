import assert from "node:assert/strict";
import { test } from "node:test";
import { letterFrequencies } from "../../../lib/spelling/alphabet";
import { encipher, fakeLanguages } from "../../../lib/spelling/fake-language";

const corpus = { name: "de", words: ["abf", "AFZ", "zäß"], counts: [2, 1, 1] };
const spell = (fake = fakeLanguages.base, word = "") =>
  [...word].flatMap((letter) => encipher(corpus, fake).spelling.get(letter)).join(" ");

test("the base language has the paper's numbers, and other letters take the next free ones", () => {
  assert.equal(spell(fakeLanguages.base, "abzAZßä"), "100 101 125 126 151 152 153");
});

test("f and F split in two, and the overlapping language gives three tokens", () => {
  assert.equal(spell(fakeLanguages.splitF, "afF"), "100 200 201 202 203");
  assert.equal(spell(fakeLanguages.overlapping, "ab"), "100 101 102 101 102 103");
});

test("a large alphabet never takes the tokens of f1 and f2", () => {
  const letters = Array.from({ length: 80 }, (_, at) => String.fromCodePoint(0x410 + at));
  const large = { name: "x", words: [`fF${letters.join("")}`], counts: [1] };
  const tokens = [...encipher(large, fakeLanguages.splitF).spelling.values()].flat();
  assert.equal(new Set(tokens).size, 84);
});

test("a user's function spells the letters, and must give tokens", () => {
  assert.equal(
    spell((letter) => [`<${letter}>`], "ab"),
    "<a> <b>",
  );
  assert.throws(() => encipher(corpus, () => []), /for "A" it gave \[\]/);
});

test("letter frequencies weigh each word by its count", () => {
  assert.equal(letterFrequencies(corpus).get("a"), 2 / 12);
});
