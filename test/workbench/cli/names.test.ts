import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import { loadDictionary, loadWords } from "../../../entries/io";
import { scratchFolder } from "../../helpers";
import { commandIn } from "./command";

const cwd = scratchFolder();
const ortholab = commandIn(cwd);
const save = (name: string, lines: string[]) =>
  writeFileSync(join(cwd, name), `\ufeff${lines.join(" \r\n")}`);

before(async () => {
  const pairs = await loadDictionary("en-ru-names", "dev");
  save("en.txt", [...pairs.map(([english]) => english), "=1+2"]);
  save("ru.txt", pairs.map(([, russian]) => russian).sort());
  save(
    "pairs.tsv",
    pairs.map((pair) => pair.join("\t")),
  );
  save("new.txt", ["Salamanka", "東京"]);
});

test("match answers each line as it stands, and its model transliterates", async () => {
  const outputs = ["--save", "mined.json", "--spreadsheet", "out.csv"];
  const { matches } = JSON.parse(
    (await ortholab("match", "en.txt", "ru.txt", "--json", ...outputs)).stdout,
  );
  assert.deepEqual([matches[0].source, matches[0].target], ["Abidjan", "Абиджан"]);
  assert.deepEqual([matches.at(-1).source, matches.at(-1).target], ["=1+2", null]);
  assert.match(readFileSync(join(cwd, "out.csv"), "utf8"), /"'=1\+2"/);
  const { stdout } = await ortholab("transliterate", "new.txt", "--model", "mined.json", "-k", "1");
  assert.match(stdout, /^source\ttarget\tscore\nSalamanka\tСаламанка\t/);
});

test("transliterate learns from pairs, and names the letters that it cannot read", async () => {
  const flags = ["--pairs", "pairs.tsv", "-k", "2", "--json"];
  const { stdout, stderr } = await ortholab("transliterate", "new.txt", ...flags);
  const [known, unknown] = JSON.parse(stdout).words;
  assert.deepEqual([known.candidates.length, known.candidates[0].target], [2, "Саламанка"]);
  assert.deepEqual(unknown, { source: "東京", candidates: [] });
  assert.match(stderr, /1 of 2 words have letters/);
});

test("align takes hints, and one may say that a letter stands for nothing", async () => {
  save("hints.tsv", ["x\tкс", "h\t∅"]);
  const { stdout } = await ortholab("align", "en.txt", "ru.txt", "--hints", "hints.tsv");
  assert.match(stdout, /^h\t∅\t1\.00\t1\.00$[^]*^m\tм\t[^]*^x\tкс\t/m);
});

test("a list that a spreadsheet saved as CSV is unquoted", async () => {
  save("names.csv", ['"Kim, Ana"', "Oslo,"]);
  assert.deepEqual(await loadWords(join(cwd, "names.csv")), ["Kim, Ana", "Oslo"]);
});

test("a mistake gets a message and no stack trace", async () => {
  for (const [message, ...args] of [
    ["got columns", "match", "pairs.tsv", "ru.txt"],
    ["named twice", "match", "en.txt", "ru.txt", "--save", "en.txt"],
    ["Give --pairs", "transliterate", "new.txt"],
    ["not a saved edit model", "transliterate", "new.txt", "--model", "en.txt"],
  ]) {
    const { code, stdout, stderr } = await ortholab(...args);
    assert.deepEqual([code, stdout], [1, ""]);
    assert.ok(stderr.includes(message) && !stderr.includes("    at "), stderr);
  }
});
