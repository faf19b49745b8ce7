import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { parse } from "csv-parse/sync";
import type { Embeddings } from "../../../../lib/core/language-data";
import { saveLexicon } from "../../../../extras/lexicons/mapping/lexicon-file";
import { createMapping } from "../../../../extras/lexicons/mapping/mapping";
import { loadMapping } from "../../../../extras/lexicons/mapping/mapping-file";
import { saveMapping } from "../../../../extras/lexicons/mapping/mapping-file";
import type { Mapping } from "../../../../extras/lexicons/mapping/mapping";
import type { RetrievalRule } from "../../../../lib/words/mapping/retrieval";
import { createMapping as createPlainMapping } from "../../../../lib/words/mapping/mapping";
import { letterMap } from "../../../../lib/words/paper/letter-map";
import { selfLearn } from "../../../../lib/words/self-learning";
import { dot, makeLanguages, vectorOf, warningsOf } from "../languages";

const folder = mkdtempSync(join(tmpdir(), "ortholab-"));
after(() => rmSync(folder, { recursive: true }));

const { source, target } = makeLanguages({ size: 120 });
const learned = selfLearn(source, target, { extension: 1 / 8, similarity: 1, cache: false });
const word = source.words[61];

const renamed = (words: string[]): Embeddings => ({
  ...source,
  words,
  vectors: source.vectors.slice(0, words.length * source.width),
});

test("translations are ranked by the dot product alone, without the adjustment", async () => {
  const mapping = await learned;
  const [x, z] = [mapping.mapped("source"), mapping.mapped("target")];
  const score = (other: string): number => dot(vectorOf(x, word), vectorOf(z, other));
  const found = mapping.translate(word, { k: 5 });
  assert.deepEqual(
    found.map(({ word }) => word),
    [...z.words].sort((a, b) => score(b) - score(a)).slice(0, 5),
  );
  assert.ok(Math.abs(found[0].score - score(found[0].word)) < 1e-6);
});

test("CSLS takes each target's hubness off twice the dot product", async () => {
  const mapping = await learned;
  const hubness = Float32Array.from(target.words, (_, row) => (row % 7) / 4);
  const csls = await createMapping({ ...mapping, retrieval: { kind: "csls", hubness } });
  const [expected] = mapping
    .translate(word, { k: 120 })
    .map(({ word, score }) => ({ word, score: 2 * score - hubness[target.words.indexOf(word)] }))
    .sort((a, b) => b.score - a.score);
  assert.equal(csls.translate(word)[0].word, expected.word);
  assert.ok(Math.abs(csls.translate(word)[0].score - expected.score) < 1e-6);
});

test("a word with no vector is an error alone, and has no translations in a list", async () => {
  const mapping = await learned;
  assert.throws(() => mapping.translate(word.toUpperCase()), new RegExp(`It has "${word}"`));
  assert.deepEqual(mapping.translateAll(["?", word]), [[], mapping.translate(word)]);
  assert.deepEqual(mapping.translateAll([]), []);
});

test("new vectors are mapped as the vocabulary's were", async () => {
  const mapping = await learned;
  const again = mapping.mapVectors(renamed([source.words[0], "ünseen"]));
  const length = (vector: number[]): number => Math.sqrt(dot(vector, vector));
  assert.ok(dot(vectorOf(again, "0"), vectorOf(mapping.mapped("source"), "0")) > 1 - 1e-5);
  assert.ok(Math.abs(length(vectorOf(again, "ünseen")) - 1) < 1e-5);
  assert.throws(() => mapping.mapVectors(makeLanguages({ width: 4 }).source), /width 16.* have 4/);
});

test("a saved mapping translates as before, also with a user's own features", async () => {
  const features = (word: string): string[] => [word[0], "__proto__"];
  const mapping = await selfLearn(source, target, { extension: 0.2, features, cache: false });
  await saveMapping(join(folder, "own"), mapping);
  const loaded = await loadMapping(join(folder, "own"));
  assert.deepEqual(await loaded.lexicon(), await mapping.lexicon());
  assert.deepEqual(loaded.training, mapping.training);
  assert.throws(() => loaded.mapVectors(renamed(["new"])), /"features" function/);
  assert.equal(loaded.mapVectors(renamed(["new"]), { features }).width, mapping.w.rows);
});

test("a mapping saved in format 1 still opens", async () => {
  const mapping = await loadMapping(
    join(__dirname, "../../../fixtures/words", "mapping-1.safetensors"),
  );
  const lexicon = await mapping.lexicon();
  assert.deepEqual(
    lexicon.map(({ source, target }) => [source, target]),
    [
      ["sun", "sole"],
      ["moon", "luna"],
      ["sea", "mare"],
    ],
  );
});

test("a cut, altered, newer or foreign file is refused with the reason", async () => {
  const path = join(folder, "damaged");
  await saveMapping(path, await learned);
  const whole = readFileSync(path, "latin1");
  for (const [content, reason] of [
    [whole.slice(0, -9), /cut short/],
    [`${whole.slice(0, -4)}abcd`, /damaged/],
    [whole.replace('"version":"3"', '"version":"5"'), /format 5.*Upgrade/],
    ["2 3\nsun 1 0 0\n", /Cannot open the mapping/],
    ["", /Cannot open the mapping/],
  ] as const) {
    writeFileSync(path, content, "latin1");
    await assert.rejects(loadMapping(path), reason);
  }
});

test("odd words stay text: as they are in TSV, and never a formula in a spreadsheet", async () => {
  const odd = renamed(["=A1", "007", "__proto__", '"a,b', "-1+1"]);
  const entries = await (
    await createMapping({ source: odd, target: odd })
  ).lexicon({ identity: true });
  const path = join(folder, "lexicon");
  await saveLexicon(path, entries);
  const lines = readFileSync(path, "utf8").trimEnd().split("\n");
  assert.deepEqual(
    lines.map((line) => line.split("\t").slice(0, 2)),
    odd.words.map((word) => [word, word]),
  );
  await saveLexicon(path, entries, { format: "spreadsheet" });
  const rows = parse<{ target: string }>(readFileSync(path), { bom: true, columns: true });
  assert.deepEqual(
    rows.map(({ target }) => target),
    ["'=A1", "007", "__proto__", '"a,b', "'-1+1"],
  );
  await saveLexicon(path, entries.slice(0, 1), { format: "pairs" });
  await assert.rejects(saveLexicon(path, [{ source: "a\tb", target: "c", score: 1 }]), /be split/);
  assert.equal(readFileSync(path, "utf8"), "=A1\t=A1\n");
});

test("the pairs format holds nothing but its tabs that Python would split at", async () => {
  // The code points for which Python's str.isspace() is true.
  const spaces = [
    ...[9, 10, 11, 12, 13, 28, 29, 30, 31, 32, 0x85, 0xa0, 0x1680],
    ...Array.from({ length: 11 }, (_, n) => 0x2000 + n),
    ...[0x2028, 0x2029, 0x202f, 0x205f, 0x3000],
  ];
  const entries = spaces.map((code) => ({
    source: `a${String.fromCodePoint(code)}b`,
    target: "c\u200bd",
    score: 1,
  }));
  const path = join(folder, "pairs");
  assert.match(
    await warningsOf(() => saveLexicon(path, entries, { format: "pairs" })),
    /29 of the words.*"a_b"/,
  );
  assert.equal(readFileSync(path, "utf8"), "a_b\tc\u200bd\n".repeat(29));
});

test("a retrieval function ranks the targets, and saving says that it cannot be kept", async () => {
  const mapping = await learned;
  const hubness = Float32Array.from(target.words, (_, row) => (row % 7) / 4);
  const csls = await createMapping({ ...mapping, retrieval: { kind: "csls", hubness } });
  const own = await selfLearn(source, target, {
    extension: 1 / 8,
    similarity: 1,
    cache: false,
    retrieval: () => (dots) => dots.map((dot, row) => 2 * dot - hubness[row]),
  });
  const words = (found: Mapping) =>
    found
      .translateAll(source.words, { k: 3 })
      .flat()
      .map(({ word }) => word);
  assert.deepEqual(words(own), words(csls));
  assert.deepEqual(words(await createMapping({ ...own })), words(csls));
  await assert.rejects(
    saveMapping(join(folder, "rule"), own),
    /"retrieval" function cannot be saved/,
  );
});

test("a retrieval function may rule targets out, and what it gets wrong is named", async () => {
  const by = (retrieval: unknown) =>
    createMapping({ source, target, retrieval: retrieval as RetrievalRule });
  const itself: RetrievalRule =
    (_, { words }) =>
    (_, word) =>
      words.map((other) => (other === word ? 1 : -Infinity));
  assert.deepEqual(
    (await (await by(itself)).lexicon()).map(({ target }) => target),
    source.words.filter((word) => target.words.includes(word)),
  );
  for (const [rule, message] of [
    [() => [1], /should return a function/],
    [() => () => [1], /120 targets, but gave 1 numbers/],
    [() => (dots: Float32Array) => dots.fill(NaN), /gave NaN for "0"/],
  ] as const) {
    await assert.rejects(async () => (await by(rule)).translate("0"), message);
  }
});

test("NaN and Infinity are refused in any part of a mapping, by its word or its name", async () => {
  const { transforms, w } = await learned;
  const holed = (numbers: Float32Array, value = NaN) => numbers.slice().fill(value, 20, 21);
  const matrix = { ...w, data: holed(w.data) };
  const cases: [object, RegExp][] = [
    [{ source: { ...source, vectors: holed(source.vectors) } }, /"1" in aa holds NaN/],
    [{ target: { ...target, vectors: holed(target.vectors, Infinity) } }, /"1" in bb holds Inf/],
    [
      {
        transforms: {
          ...transforms,
          source: transforms.source.with(-1, { kind: "linear", matrix }),
        },
      },
      /transforms.source.matrix.data holds NaN/,
    ],
    [{ retrieval: { kind: "csls", hubness: holed(new Float32Array(120)) } }, /hubness holds NaN/],
  ];
  for (const create of [createMapping, createPlainMapping]) {
    for (const [change, message] of cases) {
      await assert.rejects(create({ source, target, ...change }), message);
    }
  }
});

test("letterMap reads an iterator as it reads a string", async () => {
  const mapping = await learned;
  const expected = letterMap(mapping, "abc");
  const letters = new Set("abc").values();
  assert.deepEqual(expected.columns, ["a", "b", "c"]);
  assert.deepEqual(letterMap(mapping, new Set("abc").values()), expected);
  assert.deepEqual(letterMap(mapping, letters, letters), expected);
});
