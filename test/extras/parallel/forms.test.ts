import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { loadParallel, type ParallelOptions } from "../../../entries/io";
import { warningsOf } from "../../lib/words/languages";
import { file, pairsOf, sources, targets, text } from "./texts";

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

const read = async (files: string | string[], options?: ParallelOptions) =>
  pairsOf(await loadParallel(files, options));

const PAIRS = ["yes he said = ja sagte er", "big dogs = große hunde", "go = geh"];
const english = ["Yes, he said", "big dogs", "Go"];
const german = ["Ja, sagte er", "große Hunde", "Geh"];
const rows = (row: (a: string, b: string, n: number) => string) =>
  english.map((line, n) => row(line, german[n], n));

const oneFile: Record<string, string[]> = {
  "bars.txt": rows((a, b) => `${a} ||| ${b}`),
  "speech.tsv": rows((a, b) => `"${a}\t<<${b}>>`),
  "headed.tsv": ["id\ttarget\tsource", ...rows((a, b, n) => `${n}\t${b}\t${a}`)],
  "margin.tsv": rows((a, b) => `\t${a}\t${b}\t`),
  "sheet.csv": ["English;German", ...rows((a, b) => `${a};"${b.replace(" ", "\n")}"`)],
  "pairs.jsonl": rows((en, de) => JSON.stringify({ translation: { en, de } })),
};
for (const [name, lines] of Object.entries(oneFile)) {
  test(`${name} holds both sides`, async () =>
    assert.deepEqual(await read(file(name, lines)), PAIRS));
}

const sourceFile: Record<string, string[]> = {
  "stray-return.txt": english.map((line) => line.replace(" ", "\r")),
  "double-spaced.txt": english.flatMap((line) => [line, ""]),
  "records.jsonl": english.map((text, id) => JSON.stringify({ id, text }).replace("o", "\\u006f")),
  "references.txt": english.map((line, n) => `GEN 1:${n + 1} ${line}`),
};
for (const [name, lines] of Object.entries(sourceFile)) {
  test(`${name} holds one side`, async () => {
    assert.deepEqual(await read([file(name, lines), file("de.txt", german)]), PAIRS);
  });
}

test("each file has its own encoding", async () => {
  const files = [file("en.txt", english), file("de.txt", [])];
  writeFileSync(files[1], german.join("\n"), "latin1");
  assert.deepEqual(await read(files, { encoding: [undefined, "latin1"] }), PAIRS);
});

test("verses are paired by reference, whatever their books are called", async () => {
  const files = [
    file("en.txt", ["John 1:1 Yes, he said", "John 1:2 Lost", "John 1:3 big dogs", "John 2:1 Go"]),
    file("de.txt", ["Joh 1,1 Ja, sagte er", "Joh 1,3 große Hunde", "Joh 1,4 Weg", "Joh 2,1 Geh"]),
  ];
  const warnings = await warningsOf(async () => assert.deepEqual(await read(files), PAIRS));
  assert.match(warnings, /en\.txt.*line 2.*de\.txt.*line 3/s);
});

test("USFM is paired by verse, however its lines break", async () => {
  const usfm = (name: string, text: string) => file(name, text.replaceAll("#", "\\").split(" / "));
  const files = [
    usfm(
      "en.usfm",
      "#id JHN A draft / #mt John / #c 1 / #p / #v 1 Yes,#f + #ft Or no#f* / #q1 he said / " +
        '#s Dogs / #v 2 big #w dogs|strong="H1"#w* / #c 2 / #v 1 Go',
    ),
    usfm("de.usfm", "#id JHN / #c 1 #v 1 Ja, sagte er #v 2 große Hunde / #c 2 / #p #v 1 Geh"),
  ];
  assert.deepEqual(await read(files), PAIRS);
});

function memory(units: Record<string, string>[]): string {
  const variant = ([code, text]: string[]) => `<tuv xml:lang="${code}"><seg>${text}</seg></tuv>`;
  const body = units.map((unit) => `<tu>${Object.entries(unit).map(variant).join("")}</tu>`);
  return file("memory.tmx", ['<tmx><header srclang="en"/><body>', ...body, "</body></tmx>"]);
}

test("a code that stands for a break parts words, and one for a style does not", async () => {
  const codes = {
    '<x ctype="lb"/>': "a b",
    "<ph>{1}</ph>": "a b",
    "<ut>&lt;br&gt;</ut>": "a b",
    "<ept>&lt;/li&gt;</ept>": "a b",
    "<bpt>&lt;b&gt;</bpt>": "ab",
    "<ph>&lt;i&gt;</ph>": "ab",
    "<hi></hi>": "ab",
  };
  assert.deepEqual(
    await read(memory(Object.keys(codes).map((code) => ({ en: "c", de: `a${code}b` })))),
    Object.values(codes).map((words) => `c = ${words}`),
  );
});

test("of three languages two must be named, and they set the casing", async () => {
  const path = memory([
    { "en-GB": "It", de: "Es" },
    { "en-US": "It", "tr-TR": "Irmak" },
  ]);
  await assert.rejects(loadParallel(path), /holds en-gb, de, en-us, tr-tr.*--languages/);
  const languages = ["en", "tr"];
  const warnings = await warningsOf(async () => {
    assert.deepEqual(await read(path, { languages }), ["it = ırmak"]);
  });
  assert.equal(warnings, "");
  const table = file("three.tsv", ["tr\tde\ten", "Irmak\tEs\tIt"]);
  await assert.rejects(loadParallel(table), /holds tr, de, en.*--languages/);
  assert.deepEqual(await read(table, { languages }), ["it = ırmak"]);
});

test("two variants of one language are two sides", async () => {
  assert.deepEqual(await read(memory([{ "en-US": "color", en: "colour" }])), ["colour = color"]);
});
