import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { before, test } from "node:test";
import { saveNotebook, scratchFolder } from "../../helpers";
import { COMMAND, commandIn } from "./command";

const cwd = scratchFolder();
const at = (name: string): string => join(cwd, name);
const run = commandIn(cwd);
const ortholab = (line: string) => run(...line.split(" "));

const TEXT = "dog\tHund\ncoffee\tCafé\n".repeat(5);
const OUTPUTS = "--out a.tsv --spreadsheet a.csv --review sheet.csv --save a.mapping";

before(async () => {
  fs.writeFileSync(at("text.tsv"), TEXT);
  fs.writeFileSync(at("words.txt"), "dog\n");
  assert.equal((await ortholab(`induce text.tsv --parallel ${OUTPUTS}`)).code, 0);
});

test("an edit made during a run is kept, as are the run's result and its other outputs", async () => {
  execFileSync("mkfifo", [at("pipe")]);
  const running = ortholab(`induce pipe --parallel ${OUTPUTS}`);
  // This waits until the command has checked its outputs, and opened its input.
  const pipe = await open(at("pipe"), "w");
  fs.appendFileSync(at("a.csv"), "a note");
  await pipe.writeFile(`${TEXT}cat\tKatze\n`).then(() => pipe.close());
  const { code, stderr } = await running;
  assert.equal(code, 1);
  assert.match(stderr, /a\.csv has changed.* the result is in .*a\.new\.csv/);
  assert.match(fs.readFileSync(at("a.csv"), "utf8"), /a note$/);
  assert.match(fs.readFileSync(at("a.new.csv"), "utf8"), /katze/i);
  assert.match(fs.readFileSync(at("a.tsv"), "utf8"), /katze/i);
  assert.match(fs.readFileSync(at("sheet.csv"), "utf16le"), /katze/i);
});

test("every command refuses an edited sheet as its output, before any work", async () => {
  const edited = fs.readFileSync(at("sheet.csv"), "utf16le").replace(/"hund"/i, '"köter"');
  fs.mkdirSync(at("copies"));
  for (const name of ["sheet.csv", "copies/target.vec"]) {
    fs.writeFileSync(at(name), edited, "utf16le");
  }
  const lines = [
    "induce text.tsv --parallel --review sheet.csv",
    "induce en de --vectors copies",
    "match words.txt words.txt --spreadsheet sheet.csv",
    "transliterate words.txt --pairs text.tsv --save copies/target.vec",
    "translate a.mapping dog --review copies/target.vec",
    "vectors words.txt --out sheet.csv",
  ];
  for (const { code, stdout, stderr } of await Promise.all(lines.map(ortholab))) {
    assert.deepEqual([code, stdout], [1, ""]);
    assert.match(stderr, /^ortholab: .*would be lost\. Choose another name.*\n$/);
  }
  assert.equal(fs.readFileSync(at("sheet.csv"), "utf16le"), edited);
});

test("the file on standard input is not replaced, though we wrote it", () => {
  const args = [...COMMAND, ..."translate a.mapping dog --spreadsheet a.tsv".split(" ")];
  const stdio = [fs.openSync(at("a.tsv"), "r")];
  const { status, stderr } = spawnSync(process.execPath, args, { cwd, stdio });
  assert.equal(status, 1);
  assert.match(`${stderr}`, /a\.tsv is the standard input/);
});

test("run keeps an edited copy, and loads none of the extras", async () => {
  saveNotebook(at("empty.ipynb"));
  const listing = `process.on("exit", () => console.log(Object.keys(require.cache).join("\\n")));`;
  const args = [...COMMAND.with(1, listing + COMMAND[1]), "run", "empty.ipynb"];
  const loaded = execFileSync(process.execPath, args, { cwd, encoding: "utf8", stdio: "pipe" });
  assert.match(loaded, /workbench\/cli\/lab\.js/);
  assert.doesNotMatch(loaded, /dist\/extras\//);
  fs.appendFileSync(at("report/empty.ipynb"), " ");
  assert.match((await ortholab("run empty.ipynb")).stderr, /empty\.ipynb has changed/);
});

test("each input may have its own encoding", async () => {
  fs.writeFileSync(at("el.txt"), "σκύλος\nκαφές\n".repeat(5));
  fs.writeFileSync(at("de.txt"), "köter\ncafé\n".repeat(5), "latin1");
  const flags = "--encoding de.txt=latin1 --out /dev/stdout";
  const { stdout } = await ortholab(`induce el.txt de.txt --parallel ${flags}`);
  assert.match(stdout, /^καφές\tcafé\t/m);
});
