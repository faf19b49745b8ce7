import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import type { Dictionary } from "../../../lib/core/language-data";
import { createRandom } from "../../../lib/core/random";
import { loadParallel } from "../../../entries/io";
import {
  evaluate,
  induceFromParallel,
  loadMapping,
  reverseMapping,
  saveMapping,
} from "../../../entries/words";
import { PairTable } from "../../../extras/parallel/pair-table";
import { scratchFolder } from "../../helpers";
import { makeLanguages, warningsOf } from "../../lib/words/languages";

const fresh = { cache: false };
const folder = scratchFolder();
const file = (name: string, lines: string[]) => {
  writeFileSync(join(folder, name), lines.join("\r\n"));
  return join(folder, name);
};

const random = createRandom(1);
const gold = makeLanguages({ size: 150 }).gold;
const sentences = Array.from({ length: 400 }, () =>
  Array.from(
    { length: 3 + random.integer(6) },
    () => gold[Math.floor(150 * random.uniform() ** 2)],
  ),
);
const sources = sentences.map((pairs) => `${pairs.map(([word]) => word).join(" ")}.`);
const targets = sentences.map((pairs) =>
  random.shuffle([...pairs.map(([, word]) => word), "zzz"]).join(", "),
);
const text = loadParallel([file("a.txt", sources), file("b.txt", [...targets, "", ""])]);

test("it finds the dictionary that a text was translated with, in any word order, and back", async () => {
  const mapping = await induceFromParallel(await text, fresh);
  await saveMapping(join(folder, "mapping"), mapping);
  const saved = await loadMapping(join(folder, "mapping"));
  assert.deepEqual(await saved.lexicon(), await mapping.lexicon());
  assert.ok(evaluate(saved, gold).accuracy > 0.97 && !mapping.training.collapsed);
  const back: Dictionary = gold.map(([a, b]) => [b, a]);
  assert.ok(evaluate(await reverseMapping(saved), back).accuracy > 0.97);
  for (const found of saved.translateAll(saved.source.words, { k: 50 })) {
    assert.ok(found.reduce((sum, { confidence }) => sum + confidence!, 0) < 1 + 1e-6);
  }
});

test("lines that are one off are flagged, and nothing is sure", async () => {
  const shifted = await loadParallel([
    file("a.txt", sources),
    file("c.txt", [...targets.slice(1), "zzz"]),
  ]);
  const warnings = await warningsOf(async () => {
    const lexicon = await (await induceFromParallel(shifted, fresh)).lexicon();
    assert.ok(lexicon.every(({ confidence }) => confidence! < 0.5));
  });
  assert.match(warnings, /same number/);
});

test("a real text of 59 lines gives its key words", async () => {
  const mapping = await induceFromParallel(await loadParallel(["en-udhr", "de-udhr"]), fresh);
  const found = mapping.translateAll(["right", "freedom", "everyone", "religion", "and"]);
  assert.deepEqual(
    found.map(([{ word }]) => word),
    ["recht", "freiheit", "jeder", "religion", "und"],
  );
});

test("TSV and TMX read as two files do", async () => {
  const unit = (n: number) =>
    `<tu><tuv xml:lang="de-DE"><seg><bpt i="1">&lt;font bold&gt;</bpt>${targets[n]}</seg></tuv>\n` +
    `<tuv xml:lang="EN"><note>not text</note><seg><![CDATA[${sources[n]}]]></seg></tuv></tu>`;
  const tmx = [
    '<?xml version="1.0"?>',
    '<tmx><header srclang="en-GB"/><body>',
    ...sources.map((_, n) => unit(n)),
    "</body></tmx>",
  ];
  const tsv = sources.map((line, n) => `${n}\t${line}\t${targets[n]}`);
  const unnamed = ({ source, target }: Awaited<typeof text>) =>
    [source, target].map((side) => ({ ...side, name: "" }));
  assert.deepEqual(unnamed(await loadParallel(file("a.tmx", tmx))), unnamed(await text));
  const columns = ["skip", "source", "target"];
  assert.deepEqual(
    unnamed(await loadParallel(file("a.tsv", tsv), { columns })),
    unnamed(await text),
  );
  await assert.rejects(loadParallel(file("a.tsv", tsv)), /line 1: expected two columns/);
  await assert.rejects(
    loadParallel(file("a.tmx", tmx), { languages: ["en", "fr"] }),
    /holds de-de, en/,
  );
  await assert.rejects(loadParallel(file("a.tmx", tmx.slice(0, -1))), /not well-formed/);
});

test("unequal line counts are both named", async () => {
  const files = [file("a.txt", sources), file("d.txt", targets.slice(3))];
  await assert.rejects(loadParallel(files), /has 400 lines and .* has 397/);
});

test("a full table forgets its rarer pairs, and keeps the counts of the others", () => {
  const table = new PairTable(1024);
  for (let n = 0; n < 5000; n++) {
    table.reserve(2);
    table.fresh[table.insert(n % 7, 0)] += 1;
    table.fresh[table.insert(n, n + 1)] += 0.01;
  }
  table.turnOver(0);
  assert.equal(table.counts[table.find(3, 0)], 714);
  assert.ok(table.slots().length <= 1024);
});

test("a script without spaces is split into words, and a stray blank line is pointed out", async () => {
  const files = [
    file("en.txt", ["I like cats.", "", "Dogs"]),
    file("zh.txt", ["我喜欢猫。", "狗", ""]),
  ];
  const warnings = await warningsOf(async () => {
    assert.deepEqual((await loadParallel(files)).target.words.toSorted(), ["喜欢", "我", "猫"]);
  });
  assert.match(
    warnings,
    /2 pairs have words on one side only.*number 2.*3 lines, and the target 2/,
  );
});
