import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { bertPreset, bertSetup } from "../../../entries/experiments";
import * as papers from "../../../lib";
import { scratchFolder } from "../../helpers";

const quick = bertPreset("quick");

test("a language's name gives the same set-up as the paper's name for it", async () => {
  for (const [name, languages] of [
    ["EngDeu", "de"],
    ["DeuEll", ["de", "el"]],
  ] as const) {
    const [theirs, ours] = [await bertSetup(name, quick), await bertSetup(languages, quick)];
    assert.deepEqual(ours.text.training, theirs.text.training);
    assert.deepEqual([ours.letters, ours.gold], [theirs.letters, theirs.gold]);
  }
});

test("a file in another script has its own letters, and no answers are made up", async () => {
  const path = join(scratchFolder(), "russian.txt");
  writeFileSync(path, "\uFEFFДом, сад и дом.\r\n");
  const { name, letters, gold } = await bertSetup(path, quick);
  assert.equal(name, "en and russian.txt");
  assert.equal(letters.targetLetters.join(""), "адимос");
  assert.throws(() => papers.scoreAlignment([], gold), /no answers/);
  await assert.rejects(papers.bertSetup(path), /For a file, import bertSetup from/);
  await assert.rejects(bertSetup(["en"]), /a pair of languages, got 1/);
});
