import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { loadParallel } from "../../../extras/parallel/load-parallel";
import { scratchFolder } from "../../helpers";

const path = join(scratchFolder(), "text.csv");
async function wordsOf(text: string, languages?: string[]) {
  writeFileSync(path, text);
  const { source, target } = await loadParallel(path, { languages });
  return [...source.words, ...target.words].join(" ");
}

test("headings may name a language in that language", async () => {
  assert.equal(await wordsOf("English;Türkçe\nriver;Irmak"), "river ırmak");
  assert.equal(await wordsOf("English;Deutsch\nfor;für", ["de", "en"]), "für for");
  assert.equal(await wordsOf("German;Deutsch"), "german deutsch");
  assert.equal(await wordsOf("English;O‘zbek\ngarden;bog'"), "garden bog'");
});
