import assert from "node:assert/strict";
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
import { warningsOf } from "../../lib/words/languages";
import { file, folder, gold, sources, targets, text } from "./texts";

const fresh = { cache: false };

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

test("lines in no order are flagged, and nothing is sure", async () => {
  const shifted = await loadParallel([
    file("a.txt", sources),
    file("c.txt", createRandom(2).shuffle([...targets])),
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
