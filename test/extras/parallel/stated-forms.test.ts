import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { loadParallel } from "../../../extras/parallel/load-parallel";
import { scratchFolder } from "../../helpers";

const path = join(scratchFolder(), "text.csv");
async function wordsOf(text: string, encoding: BufferEncoding, languages?: string[]) {
  writeFileSync(path, text, encoding);
  const { source, target } = await loadParallel(path, { languages });
  return [...source.words, ...target.words].join(" ");
}

test("TMX is read in the encoding that it declares, unless it was saved again as UTF-8", async () => {
  const unit = `<tuv xml:lang="en"><seg>for</seg></tuv><tuv xml:lang="de"><seg>für</seg></tuv>`;
  const tmx = `<?xml version="1.0" encoding="ISO-8859-1"?><tmx><body><tu>${unit}</tu></body></tmx>`;
  for (const saved of ["latin1", "utf8"] as const)
    assert.equal(await wordsOf(tmx, saved), "for für");
});

test("headings may name a language in that language", async () => {
  assert.equal(await wordsOf("English;Türkçe\nriver;Irmak", "utf8"), "river ırmak");
  assert.equal(await wordsOf("English;Deutsch\nfor;für", "utf8", ["de", "en"]), "für for");
  assert.equal(await wordsOf("German;Deutsch", "utf8"), "german deutsch");
  assert.equal(await wordsOf("English;O‘zbek\ngarden;bog'", "utf8"), "garden bog'");
});
