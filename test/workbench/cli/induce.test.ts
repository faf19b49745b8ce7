import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import { gunzipSync } from "node:zlib";
import { loadEmbeddings } from "../../../extras/readers/load-embeddings";
import { saveEmbeddings } from "../../../lib/io/formats/vector-writer";
import { loadMapping } from "../../../extras/lexicons/mapping/mapping-file";
import { makeLanguages } from "../../lib/words/languages";
import { scratchFolder } from "../../helpers";
import { commandIn } from "./command";

const cwd = scratchFolder();
const induce = (flags: string) => commandIn(cwd)("induce", "a.vec", "b.vec", ...flags.split(" "));

const { source, target, gold } = makeLanguages({ noise: 0.7, numerals: 60 });

before(async () => {
  await saveEmbeddings(join(cwd, "a.vec"), source);
  await saveEmbeddings(join(cwd, "b.vec"), target);
  writeFileSync(join(cwd, "gold.txt"), gold.map((pair) => pair.join(" ")).join("\n"));
  writeFileSync(join(cwd, "other.txt"), "un one\ndeux two\n");
});

test("induce prints one JSON object, and writes the translations that it scored", async () => {
  const { code, stdout } = await induce(
    "--method combined --limit 300 --identity --test gold.txt --out out.tsv --vectors mapped --save model --json",
  );
  assert.equal(code, 0);
  const { sourceWords, targetWords, rounds, objective, accuracy, coverage } = JSON.parse(stdout);
  assert.deepEqual([sourceWords, targetWords, coverage], [300, 300, 0.75]);
  assert.ok(rounds > 1 && objective > 0 && accuracy > 0.9);

  const rows = readFileSync(join(cwd, "out.tsv"), "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => line.split("\t"));
  assert.deepEqual(
    rows.map(([word]) => word),
    source.words.slice(0, 300),
  );
  assert.equal(rows.filter(([, word], row) => word === gold[row][1]).length / 300, accuracy);
  const mapped = await loadEmbeddings(join(cwd, "mapped", "source.vec"));
  assert.deepEqual(
    mapped.vectors,
    (await loadMapping(join(cwd, "model"))).mapped("source").vectors,
  );
});

test("outputs named .gz are gzipped once and open again, and a second run says it is cached", async () => {
  const flags = "--method baseline --limit 200 --out";
  const first = await induce(`${flags} plain.tsv --save plain`);
  const second = await induce(`${flags} out.tsv.gz --save model.gz`);
  assert.doesNotMatch(first.stderr, /From the cache/);
  assert.match(second.stderr, /^From the cache/m);
  const read = (name: string): Buffer => readFileSync(join(cwd, name));
  assert.deepEqual(gunzipSync(read("out.tsv.gz")), read("plain.tsv"));
  assert.deepEqual(gunzipSync(read("model.gz")), read("plain"));
  assert.equal((await loadMapping(join(cwd, "model.gz"))).source.words.length, 200);
});

test("a mistake ends in a message before any learning", async () => {
  for (const [flags, message] of [
    ["--out a.vec", /a\.vec is named twice/],
    ["--test other.txt", /None of the test dictionary's 2 pairs/],
    ["--vectors gold.txt", /gold\.txt is not a folder/],
    ["--method baseline --extension 1/4", /--extension has no effect/],
    ["--max-rounds 3", /--max-rounds has no effect with --method best/],
  ] as const) {
    const { code, stdout, stderr } = await induce(flags);
    assert.deepEqual([code, stdout], [1, ""]);
    assert.match(stderr, message);
    assert.doesNotMatch(stderr, /Self-learning|\n +at /);
  }
});

test("the default method is best, and writes only the translations that are sure enough", async () => {
  const { code, stdout } = await induce(
    "--min-confidence 0.7 --out sure.tsv --test gold.txt --json",
  );
  assert.equal(code, 0);
  const { method, accuracy } = JSON.parse(stdout);
  assert.ok(method === "best" && accuracy > 0.8);
  const lines = readFileSync(join(cwd, "sure.tsv"), "utf8").trimEnd().split("\n");
  assert.ok(lines.length > 100 && lines.length < source.words.length);
  assert.ok(lines.every((line) => Number(line.split("\t")[2]) >= 0.7));
});

test("tested words that are also seeds are warned of", async () => {
  const { code, stderr } = await induce("--seeds gold.txt --test gold.txt --supervised --limit 50");
  assert.equal(code, 0);
  assert.match(stderr, /50 of the 50 tested words are also seeds/);
});
