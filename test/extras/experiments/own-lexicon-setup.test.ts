import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { figure1Runs, lexiconSetup, table1Runs } from "../../../entries/experiments";
import {
  hasData,
  lexiconSetup as papersSetup,
  lexiconTable,
  lexiconTrial,
  loadNamedDictionary,
  loadNamedEmbeddings,
  saveEmbeddings,
  type Dictionary,
} from "../../../lib";
import { scratchFolder } from "../../helpers";
import { makeLanguages, warningsOf } from "../../lib/words/languages";

const folder = scratchFolder();
process.env.ORTHOLAB_CACHE = join(folder, "cache");
process.env.ORTHOLAB_PRESET = "smoke";

const { source, target, gold } = makeLanguages({ size: 1200, noise: 0.2, numerals: 60 });
const sources = (pairs: Dictionary) => new Set(pairs.map(([word]) => word));

function file(name: string, content: string | Buffer): string {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

test("a bundled language beyond the paper's three has its own data, and no published figure", async () => {
  const greek = await lexiconSetup("el");
  assert.equal(greek.name, "Greek");
  assert.deepEqual(greek.target.words, (await loadNamedEmbeddings("el", { limit: 1000 })).words);
  assert.deepEqual(greek.test, await loadNamedDictionary("en-el", "test"));
  const named = await lexiconSetup({ target: "el", dictionary: "en-el" });
  assert.deepEqual([named.development, named.test], [greek.development, greek.test]);
  const rows = await lexiconTable(greek, greek.training, { warnings: false });
  assert.ok(rows.length === 8 && rows.every(({ paper }) => Number.isNaN(paper)));
});

test("files give what their data gives, at the preset's size, and no word is in both parts", async () => {
  // Each word has a second translation, which must fall on the same side.
  const pairs = gold.flatMap(([from, to], row): Dictionary => [
    [from, to],
    [from, gold.at(-row)![1] + "s"],
  ]);
  const paths = { source: join(folder, "aa.vec"), target: join(folder, "bb.vec.gz") };
  await saveEmbeddings(paths.source, source);
  await saveEmbeddings(paths.target, target);
  const dictionary = file("pairs.tsv", pairs.map((pair) => pair.join("\t")).join("\r\n"));
  const read = await lexiconSetup({ ...paths, dictionary });
  const given = await lexiconSetup({ source, target, dictionary: pairs, name: "Made up" });
  assert.deepEqual([read.name, given.name], ["bb.vec.gz", "Made up"]);
  assert.deepEqual(read.target.vectors, target.vectors.slice(0, 1000 * target.width));
  assert.deepEqual([read.training, read.test], [given.training, given.test]);
  const tested = sources(read.test);
  assert.deepEqual([tested.size, read.test.length], [600, 1200]);
  assert.ok(read.training.length > 400 && read.training.every(([word]) => !tested.has(word)));
  assert.ok((await lexiconTrial(read, { warnings: false })).accuracy > 0.9);
  assert.deepEqual(
    (await lexiconSetup({ source, target, dictionary }, { preset: "quick" })).test,
    read.test,
  );

  const own = await lexiconSetup({ source, target, dictionary: gold, test: gold.slice(100) });
  assert.deepEqual([own.training, own.test], [gold.slice(0, 100), gold.slice(100)]);
});

test("a dictionary as people save it gives the same set-up", async () => {
  const clean = await lexiconSetup({ source, target, dictionary: gold });
  for (const [name, lines, end] of [
    ["old-mac.tsv", gold.map((pair) => pair.join("\t")), "\r"],
    ["padded.tsv", gold.map(([a, b]) => ` ${a} \t${b} `), "\n"],
    ["quoted.csv", ["source;target", ...gold.map(([a, b]) => `"${a}";"${b}"`)], "\r\n"],
  ] as const) {
    const read = await lexiconSetup({ source, target, dictionary: file(name, lines.join(end)) });
    assert.deepEqual([read.training, read.test], [clean.training, clean.test], name);
  }
});

test("Table 1 and Figure 1 take files too, and the papers' entry says where", async () => {
  const dictionary = file("plain.tsv", gold.map((pair) => pair.join("\t")).join("\n"));
  for (const runsOf of [table1Runs, figure1Runs]) {
    const { setup } = await runsOf(
      { source, target, dictionary },
      { maxRounds: 1, warnings: false },
    );
    assert.equal(setup.test.length, gold.length / 2);
  }
  await assert.rejects(papersSetup({ source, target, dictionary }), /from "ortholab\/experiments"/);
});

test("data that cannot serve is refused, with what to do", async () => {
  const good = { source, target, dictionary: gold };
  const swapped = gold.filter(([a, b]) => a !== b).map(([a, b]) => [b, a]);
  for (const [given, expected] of [
    ["da", /de, it, fi, el, ru, but not for "da".*\{ target/],
    [{ target }, /"dictionary": expected a name, a file or a list/],
    [{ ...good, target: "none.vec" }, /"none.vec" is no file, and none of the names de, el/],
    [{ ...good, dictionary: file("old.tsv", Buffer.from("a\tä\n", "latin1")) }, /not utf-8/],
    [{ ...good, dictionary: swapped }, /0 of the .* columns swapped/],
  ] as const) {
    await assert.rejects(lexiconSetup(given as never), expected);
  }
  const mostly = [...swapped, gold[0]] as Dictionary;
  assert.match(await warningsOf(() => lexiconSetup({ ...good, dictionary: mostly })), /swapped/);
  if (!hasData("en-ru-muse")) await assert.rejects(lexiconSetup("ru"), /fetch .*en-ru-muse/);
});
