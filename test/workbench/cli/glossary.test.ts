import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createRandom } from "../../../lib/core/random";
import { loadEmbeddings } from "../../../entries/io";
import { BIN, scratchFolder, start } from "../../helpers";
import { dot, vectorOf } from "../../lib/words/languages";

const cwd = scratchFolder();
const env = { ...process.env, ORTHOLAB_CACHE: join(cwd, "cache") };
const ortholab = (...args: string[]) => start(process.execPath, [BIN, ...args], { cwd, env }).ended;
const read = (name: string) => readFileSync(join(cwd, name), "utf8");
const parallel = ["induce", "en-udhr", "de-udhr", "--parallel"];

test("from two texts, by a review sheet, to a glossary that keeps the corrections", async () => {
  const first = JSON.parse(
    (await ortholab(...parallel, "--review", "review.csv", "--json")).stdout,
  );
  assert.deepEqual([first.method, first.collapsed], ["parallel", false]);
  writeFileSync(
    join(cwd, "review.csv"),
    read("review.csv").replace(/^("shall",".*?"),,/m, "$1,n,soll"),
  );
  writeFileSync(join(cwd, "terms.txt"), "Shall\nfreedom\nreligions\n");
  const flags = ["--corrections", "review.csv", "--source-words", "terms.txt"];
  await ortholab(...parallel, ...flags, "--out", "terms.tsv", "--save", "mapping");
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
  const back = [BIN, "translate", "mapping", "--reverse", "-k", "1"];
  const printed = execFileSync(process.execPath, back, { cwd, env, input: "\ufeffFreiheit\r\n" });
  assert.match(`${printed}`, /^source\ttarget\tscore\tbasis\nFreiheit\tfreedom\t/);
  assert.match((await ortholab(...parallel, "--review", "review.csv")).stderr, /would be lost/);
});

test("vectors puts words of one topic together, and says that the text is short", async () => {
  const random = createRandom(1);
  const topics = ["cat dog horse goat mouse sheep", "red blue green pink grey black"].map((all) =>
    all.split(" "),
  );
  const line = (n: number) =>
    Array.from({ length: 12 }, () => topics[n % 2][random.integer(6)]).join(" ");
  writeFileSync(join(cwd, "text.txt"), Array.from({ length: 3000 }, (_, n) => line(n)).join(".\n"));
  const { stderr } = await ortholab(
    "vectors",
    "text.txt",
    "--out",
    "text.vec",
    "--width",
    "10",
    "--threads",
    "1",
  );
  assert.match(stderr, /has 36000 words, which is too little/);
  const vectors = await loadEmbeddings(join(cwd, "text.vec"));
  const [cat, dog, red] = ["cat", "dog", "red"].map((word) => vectorOf(vectors, word));
  assert.equal(vectors.words.length, 12);
  assert.ok(dot(cat, dog) / Math.hypot(...dog) > dot(cat, red) / Math.hypot(...red));
});

test("a mistake gets a message and no stack trace", async () => {
  writeFileSync(join(cwd, "tiny.txt"), "A very short text.");
  for (const [message, ...args] of [
    ["has 59 lines and tiny.txt has 1", "induce", "en-udhr", "tiny.txt", "--parallel"],
    ["holds no tab", "induce", "tiny.txt", "--parallel"],
    ["Only --parallel takes a single file", "induce", "tiny.txt"],
    ["cannot be used with", ...parallel, "--limit", "5"],
    ["too little text", "induce", "tiny.txt", "tiny.txt", "--text"],
    ["Cannot open the mapping", "translate", "tiny.txt", "word"],
  ]) {
    const { code, stdout, stderr } = await ortholab(...args);
    assert.deepEqual([code, stdout], [1, ""]);
    assert.ok(stderr.includes(message) && !stderr.includes("    at "), stderr);
  }
});
