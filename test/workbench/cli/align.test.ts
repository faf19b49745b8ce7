import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gold, scoreAlignment } from "../../../lib/letters/similarity/gold";
import type { LetterPair } from "../../../lib/letters/similarity/matchers";
import { loadCorpus } from "../../../extras/readers/load-corpus";
import { scratchFolder } from "../../helpers";
import { commandIn } from "./command";

const cwd = scratchFolder();
const align = (...args: string[]) => commandIn(cwd)("align", ...args);

writeFileSync(join(cwd, "a.txt"), "Le Café est fermé.");
writeFileSync(join(cwd, "b.txt"), Buffer.from("Das Café ist zu.", "latin1"));

test("align reads running text and a frequency list, and prints one JSON object", async () => {
  const [en, de] = await Promise.all([loadCorpus("en"), loadCorpus("de")]);
  const lines = de.words.slice(0, 2000).map((word, n) => `${word}\t${de.counts[n]}\r\n`);
  writeFileSync(join(cwd, "en.txt"), en.words.slice(0, 2000).join(", ").toUpperCase());
  writeFileSync(join(cwd, "de.tsv"), lines.join(""));
  const { code, stdout } = await align("en.txt", "de.tsv", "--json");
  assert.equal(code, 0);
  const { method, pairs, confidence } = JSON.parse(stdout);
  assert.equal(method, "best");
  assert.ok(scoreAlignment(pairs, gold.sameLetter).correct >= 22 && confidence > 0.5);
});

test("a few words give a table, and a warning that it is a guess", async () => {
  const { stdout, stderr } = await align("a.txt", "a.txt", "--keep-accents");
  assert.match(stdout, /^source\ttarget\tscore\tconfidence\n(.*\n)*é\t.\t\d\.\d\d\t0\.\d\d\n/);
  assert.match(stderr, /are a guess/);
});

test("bert answers in the users' own letters, although both texts are in one script", async () => {
  const flags = ["--method", "bert", "--tokens", "2000", "--encoding", "latin1", "--json"];
  const pairs: LetterPair[] = JSON.parse((await align("b.txt", "b.txt", ...flags)).stdout).pairs;
  assert.equal(pairs.map(({ source }) => source).join(""), "acdefistuz");
  assert.ok(pairs.every(({ target, score }) => "acdefistuz".includes(target) && score < 0.9999));
});

test("frozen-bert prints the table of bert, by its seed, and warns of too few words", async () => {
  const flags = ["--method", "frozen-bert", "--tokens", "2000", "--seed", "7", "--json"];
  const { stdout, stderr } = await align("a.txt", "a.txt", ...flags);
  const { method, pairs, provenance } = JSON.parse(stdout);
  assert.deepEqual([method, provenance.seed, provenance.options.from.seed], ["frozen-bert", 7, 7]);
  assert.equal(pairs.map(({ source }: LetterPair) => source).join(""), "aceflmrst");
  assert.match(stderr, /are a guess: .* a.txt has 4\./);
});

test("a mistake gets a message and no stack trace", async () => {
  for (const [message, ...args] of [
    ["--encoding", "a.txt", "b.txt"],
    ["--tokens has no effect", "a.txt", "a.txt", "--tokens", "5"],
    ["--hints has no effect", "a.txt", "a.txt", "--method", "frozen-bert", "--hints", "a.txt"],
  ]) {
    const { code, stdout, stderr } = await align(...args);
    assert.deepEqual([code, stdout], [1, ""]);
    assert.ok(stderr.includes(message) && !stderr.includes("    at "), stderr);
  }
});
