import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { createRandom } from "../../../lib/core/random";
import type { Dictionary } from "../../../lib/core/language-data";
import { evaluate, induceLexicon, loadMapping, saveMapping } from "../../../entries/words";
import type { Reranker } from "../../../entries/words";
import { endingsScore, fitEndings } from "../../../extras/lexicons/endings";
import { scratchFolder } from "../../helpers";
import { makeLanguages } from "../../lib/words/languages";

// Each target word comes in two forms, which neither vectors nor frequency tell apart.
const { source, target: stems, gold } = makeLanguages({ size: 200, numerals: 0, noise: 0.2 });
const random = createRandom(1);
const { width } = stems;
const target = {
  ...stems,
  words: stems.words.flatMap((stem) => random.shuffle([`${stem}ος`, `${stem}ων`])),
  vectors: new Float32Array(2 * stems.vectors.length).map(
    (_, at) =>
      stems.vectors[Math.floor(at / width / 2) * width + (at % width)] + 0.02 * random.normal(),
  ),
};
const inForm = (ending: string): Dictionary => gold.map(([a, b]) => [a, b + ending]);
const options = { cache: false, letters: false, selfLearning: false, warnings: false };

for (const ending of ["ος", "ων"]) {
  test(`a dictionary of words in -${ending} gets that form for other words too`, async () => {
    const [seeds, tested] = [inForm(ending).slice(0, 100), inForm(ending).slice(100)];
    // The edit model would learn this ending too.
    const induce = (endings: number) =>
      induceLexicon(source, target, {
        ...options,
        seeds,
        weights: { related: 0, similarity: 0, endings },
      });
    const file = join(scratchFolder(), "mapping.safetensors");
    await saveMapping(file, await induce(1));
    assert.ok(evaluate(await loadMapping(file), tested).accuracy > 0.9);
    assert.ok(evaluate(await induce(0), tested).accuracy < 0.7);
  });
}

test("identical strings, given as a dictionary, teach no endings", async () => {
  const seeds = gold.filter(([a, b]) => a === b);
  const { retrieval } = await induceLexicon(source, stems, { ...options, seeds });
  assert.equal((retrieval as Reranker).endings, undefined);
});

test("a wanted form that starts far behind ends at the odds that the dictionary gives it", () => {
  const [gap, wanted] = [10, 0.3];
  const choices = Array.from({ length: 1000 }, (_, at) => ({
    source: `${at}word`,
    options: [
      { word: `${at}aaa`, score: gap, right: at >= 1000 * wanted },
      { word: `${at}bbb`, score: 0, right: at < 1000 * wanted },
    ],
  }));
  const endings = fitEndings(choices);
  const lead = endingsScore(endings, "newword", "xbbb") - endingsScore(endings, "newword", "xaaa");
  // The fit halves the scores.
  assert.ok(Math.abs(lead - gap / 2 - Math.log(wanted / (1 - wanted))) < 0.3, `${lead}`);
});
