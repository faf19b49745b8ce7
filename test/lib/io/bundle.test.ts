import assert from "node:assert/strict";
import { test } from "node:test";
import { vectorOf } from "../../../lib/core/embeddings";
import { hasData, listData } from "../../../lib/io/datasets/catalogue";
import { loadCorpus } from "../../../extras/readers/load-corpus";
import { loadDictionary } from "../../../extras/readers/load-dictionary";
import { loadEmbeddings } from "../../../extras/readers/load-embeddings";
import { file, scratch, withWarnings } from "./scratch";

const bundled = (kind: string): string[] =>
  listData().flatMap((set) => (set.bundled && set.kind === kind ? set.name : []));

test("every bundled data set is present", () => {
  const sets = listData().filter((set) => set.bundled);
  assert.equal(sets.filter((set) => set.present).length, 32);
  assert.ok(hasData("en-de") && !hasData("en-xx"));
});

test("each corpus holds one script only, so no shared letter gives an alignment away", async () => {
  for (const name of bundled("corpus")) {
    const { words, counts } = await loadCorpus(name, { lowerCase: false });
    assert.doesNotMatch(words.join(""), name === "el" ? /\P{Script=Greek}/u : /\P{Script=Latin}/u);
    assert.ok(counts.reduce((sum, count) => sum + count) > 300_000, name);
  }
});

test("folded Greek has its 24 letters", async () => {
  const { words } = await loadCorpus("el", { foldAccents: true });
  assert.equal([...new Set(words.join(""))].sort().join(""), "αβγδεζηθικλμνξοπρστυφχψω");
});

test("bundled vectors are in frequency order, and each row belongs to its word", async () => {
  const probes = {
    de: ["und", "zwei", "drei"],
    el: ["και", "δύο", "τρεις"],
    en: ["and", "two", "three"],
    "en-fasttext": ["and", "two", "three"],
    fi: ["ja", "kaksi", "kolme"],
    it: ["e", "due", "tre"],
  };
  for (const [name, [and, two, three]] of Object.entries(probes)) {
    const { words, width, vectors } = await loadEmbeddings(name, { limit: 2000 });
    const row = (word: string) => vectors.subarray(width * words.indexOf(word)).subarray(0, width);
    const closeness = (word: string): number =>
      row(word).reduce((sum, x, at) => sum + x * row(two)[at], 0) / Math.hypot(...row(word));
    assert.ok(words.slice(0, 10).includes(and), name);
    assert.ok(words.filter((word) => closeness(word) > closeness(three)).length < 5, name);
  }
});

test("English keeps the words that spaCy files under a symbol's number", async () => {
  const { words } = await loadEmbeddings("en");
  assert.equal(new Set(words).size, 20_000);
  for (const word of ["number", "root", "agent", "mark"]) assert.ok(words.includes(word), word);
});

test("Finnish keeps the words of release d9e1dd6, with their vectors", async () => {
  const finnish = await loadEmbeddings("fi");
  for (const [word, sum] of Object.entries({
    siihen: -33.32,
    edistäneet: -30.82,
    tunnustettiin: -32.73,
  })) {
    assert.ok(Math.abs(vectorOf(finnish, word).reduce((a, b) => a + b) - sum) < 0.01, word);
  }
});

test("the dev and test parts of a dictionary share no English word", async () => {
  for (const name of bundled("dictionary")) {
    const [dev, warnings] = await withWarnings(() => loadDictionary(name, "dev"));
    const sources = new Set(dev.map(([source]) => source));
    assert.ok((await loadDictionary(name, "test")).every(([source]) => !sources.has(source)));
    assert.ok(sources.size > (name.endsWith("-names") ? 300 : 4000));
    assert.deepEqual(warnings, []);
  }
});

test("a user's file wins over a data set of its name, with a warning", async (t) => {
  const before = process.cwd();
  t.after(() => process.chdir(before));
  process.chdir(scratch);
  file("mine", "en");
  const [{ words }, warnings] = await withWarnings(() => loadCorpus("en"));
  assert.deepEqual(words, ["mine"]);
  assert.match(warnings.join(), /file \.\/en/);
});
