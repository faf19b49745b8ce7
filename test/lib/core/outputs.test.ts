import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { beforeEach, test } from "node:test";
import { gunzipSync, gzipSync } from "node:zlib";
import { setHost } from "../../../lib/core/host";
import { checkOutput, writeOutput } from "../../../lib/core/outputs";
import { SCORED_WORDS } from "../../../extras/lexicons/mapping/lexicon-file";
import { saveSpreadsheet } from "../../../lib/core/spreadsheet";
import { scratchFolder } from "../../helpers";

const root = scratchFolder();
const FORM = { start: /^#ours\n/, row: /^\d+$/ };
let folder: string;
let warnings: string[];
const at = (name: string): string => join(folder, name);
const files = () =>
  Object.fromEntries(fs.readdirSync(folder).map((name) => [name, `${fs.readFileSync(at(name))}`]));
const forgetAll = () => (process.env.ORTHOLAB_HOME = fs.mkdtempSync(join(root, "home-")));

beforeEach(() => {
  folder = fs.mkdtempSync(join(root, "case-"));
  warnings = [];
  setHost({ onWarning: (message) => warnings.push(message) });
  forgetAll();
});

test("an empty file and our own untouched output are replaced, by any name", async () => {
  fs.writeFileSync(at("out.txt"), "");
  fs.symlinkSync("out.txt", at("link"));
  await writeOutput(at("out.txt"), "one", FORM);
  fs.utimesSync(at("out.txt"), 0, 0);
  await checkOutput(at("link"), FORM);
  await writeOutput(at("link"), "two", FORM);
  await writeOutput(at("out.txt"), "three", FORM);
  assert.deepEqual([files(), warnings], [{ "out.txt": "three", link: "three" }, []]);
});

test("a changed file stays, even with its size and date, and each result goes beside it", async () => {
  await writeOutput(at("out.txt"), "#ours\n1\n", FORM);
  const { atime, mtime } = fs.statSync(at("out.txt"));
  fs.writeFileSync(at("out.txt"), "#ours\n2\n");
  fs.utimesSync(at("out.txt"), atime, mtime);
  await assert.rejects(checkOutput(at("out.txt"), FORM), /has changed since/);
  await assert.rejects(writeOutput(at("out.txt"), "a", FORM), /result is in .*out\.new\.txt/);
  await assert.rejects(writeOutput(at("out.txt"), "b"), /result is in .*out\.new2\.txt/);
  assert.deepEqual(files(), { "out.txt": "#ours\n2\n", "out.new.txt": "a", "out.new2.txt": "b" });
});

test("an edit made while the new content is being written is kept", async () => {
  await writeOutput(at("out"), "one");
  function* content() {
    yield "two";
    fs.appendFileSync(at("out"), ", edited");
  }
  await assert.rejects(writeOutput(at("out"), content()), /would be lost/);
  assert.deepEqual(files(), { out: "one, edited", "out.new": "two" });
});

test("with no record, a file of another form is refused", async () => {
  for (const text of ["my notes", "#ours\n1\na note\n"]) {
    fs.writeFileSync(at("mine.txt"), text);
    await assert.rejects(checkOutput(at("mine.txt"), FORM), /would be lost/);
    await assert.rejects(writeOutput(at("mine.txt"), "new", FORM), /would be lost/);
    assert.equal(files()["mine.txt"], text);
  }
});

test("with no record, a file of our form is renamed, unless nothing in it would change", async () => {
  await writeOutput(at("out.txt"), "#ours\n1\n", FORM);
  forgetAll();
  await writeOutput(at("out.txt"), "#ours\n1\n", FORM);
  forgetAll();
  await checkOutput(at("out.txt"), FORM);
  await writeOutput(at("out.txt"), "#ours\n2\n", FORM);
  assert.deepEqual(files(), { "out.txt": "#ours\n2\n", "out.old.txt": "#ours\n1\n" });
  assert.match(warnings.join("\n"), /^[^\n]*kept as .*out\.old\.txt\.$/);

  fs.writeFileSync(at("a.tsv.gz"), gzipSync("#ours\n1\n"));
  await writeOutput(at("a.tsv.gz"), "#ours\n2\n", FORM);
  assert.equal(`${gunzipSync(fs.readFileSync(at("a.old.tsv.gz")))}`, "#ours\n1\n");
});

test("a private folder that cannot be written costs no output", async () => {
  process.env.ORTHOLAB_HOME = "/dev/null/home";
  await writeOutput(at("out"), "one");
  assert.deepEqual(files(), { out: "one" });
});

test("a spreadsheet has no formula, and its name chooses commas or tabs", async () => {
  const rows = [
    ["source", "target", "score"],
    ["=1+2", 'λ, "β"', -0.5],
  ];
  const text = `\ufeff"source"|"target"|"score"\n"'=1+2"|"λ, ""β"""|-0.5\n`;
  for (const [name, delimiter, encoding] of [
    ["a.csv", ",", "utf8"],
    ["a.txt", "\t", "utf16le"],
  ] as const) {
    await saveSpreadsheet(at(name), rows);
    assert.equal(fs.readFileSync(at(name), encoding), text.replaceAll("|", delimiter));
    forgetAll();
    await checkOutput(at(name), SCORED_WORDS);
    fs.writeFileSync(at(name), text.replaceAll("|", delimiter).replaceAll('"', ""), encoding);
    await assert.rejects(checkOutput(at(name), SCORED_WORDS), /would be lost/);
  }
});
