import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { scratchFolder } from "../../helpers";
import { COMMAND, commandIn } from "./command";

const cwd = scratchFolder();
const ortholab = commandIn(cwd);
const read = (name: string) => readFileSync(join(cwd, name), "utf8");
const parallel = ["induce", "en-udhr", "de-udhr", "--parallel"];

test("from two texts, by a review sheet, to a glossary that keeps the corrections", async () => {
  const first = JSON.parse(
    (await ortholab(...parallel, "--review", "review.csv", "--json")).stdout,
  );
  assert.deepEqual([first.method, first.collapsed], ["parallel", false]);
  const sheet = readFileSync(join(cwd, "review.csv"), "utf16le");
  const answered = sheet.replace(/^("shall"\t".*?")\t\t/m, "$1\tn\tsoll");
  writeFileSync(join(cwd, "review.csv"), answered, "utf16le");
  writeFileSync(join(cwd, "terms.txt"), "Shall\nfreedom\nreligions\n");
  const flags = ["--corrections", "review.csv", "--source-words", "terms.txt"];
  await ortholab(
    ...parallel,
    ...flags,
    "--review",
    "next.csv",
    "--out",
    "terms.tsv",
    "--save",
    "mapping",
  );
  assert.match(
    read("terms.tsv"),
    /^Shall\tsoll\t1\.0+\nfreedom\tfreiheit\t.*\nreligions\treligion\t/,
  );

  const { words } = JSON.parse(
    (await ortholab("translate", "mapping", "shall", "religions", "--json")).stdout,
  );
  const firsts = words.map(({ candidates: [{ target, basis }] }: never) => [target, basis]);
  assert.deepEqual(firsts, [
    ["soll", "accepted"],
    ["religion", "subwords"],
  ]);
  const back = [...COMMAND, "translate", "mapping", "--reverse", "-k", "1"];
  const printed = execFileSync(process.execPath, back, { cwd, input: "\ufeffFreiheit\r\n" });
  assert.match(`${printed}`, /^source\ttarget\tscore\tbasis\nFreiheit\tfreedom\t/);
});

test("a mistake gets a message and no stack trace", async () => {
  writeFileSync(join(cwd, "tiny.txt"), "A very short text.");
  const mistakes = [
    ["has 59 lines and tiny.txt has 1", "induce", "en-udhr", "tiny.txt", "--parallel"],
    ["holds no tab", "induce", "tiny.txt", "--parallel"],
    ["Only --parallel takes a single file", "induce", "tiny.txt"],
    ["cannot be used with", ...parallel, "--limit", "5"],
    ["too little text", "induce", "tiny.txt", "tiny.txt", "--text"],
    ["Cannot open the mapping", "translate", "tiny.txt", "word"],
  ];
  for (const [message, ...args] of mistakes) {
    const { code, stdout, stderr } = await ortholab(...args);
    assert.deepEqual([code, stdout], [1, ""]);
    assert.ok(stderr.includes(message) && !stderr.includes("    at "), stderr);
  }
});
