import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import type { Dictionary, Embeddings } from "../../../lib/core/language-data";
import { createRandom } from "../../../lib/core/random";
import { restrictTargets, reverseMapping } from "../../../extras/glossaries/derived-mappings";
import { induceLexicon } from "../../../extras/lexicons/induce-lexicon";
import { evaluate } from "../../../extras/lexicons/mapping/evaluation";
import { createMapping, type Mapping } from "../../../extras/lexicons/mapping/mapping";
import { loadMapping, saveMapping } from "../../../extras/lexicons/mapping/mapping-file";
import { logSumExp, type Reranker } from "../../../extras/lexicons/reranker";
import { towardBaseForms } from "../../../extras/lexicons/word-forms";
import { scratchFolder } from "../../helpers";

// Two languages with the same meanings. The source has a plural in -s. The target has a nominative,
// a commoner genitive and a plural. Only half of its nominatives are bare stems, and the last stems
// occur only in the nominative.
const [STEMS, INFLECTED, WIDTH] = [240, 200, 40];
const random = createRandom(1);
const draw = (): number[] => Array.from({ length: WIDTH }, random.normal);
const spell = (letters: string): string =>
  Array.from({ length: 6 }, () => letters[random.integer(letters.length)]).join("");
const [nominative, genitive, plural] = [draw(), draw(), draw()];
const stems = Array.from({ length: STEMS }, (_, at) => {
  const stem = spell("бвгдклмнпрст");
  const [base, ofOne] = at % 2 ? [stem, `${stem}у`] : [`${stem}а`, `${stem}ы`];
  return { meaning: draw(), word: spell("bcdfgklmnprt"), base, ofOne, many: `${stem}ов` };
});
const inflected = stems.slice(0, INFLECTED);

function vocabulary(name: string, entries: [string, number[], number[]][]): Embeddings {
  const vectors = entries.flatMap(([, meaning, form]) =>
    meaning.map((value, at) => value + 0.4 * form[at] + 0.15 * random.normal()),
  );
  const words = entries.map(([word]) => word);
  return { name, words, width: WIDTH, vectors: Float32Array.from(vectors) };
}
// A singular stands where both cases do.
const singular = nominative.map((value, at) => (value + genitive[at]) / 2);
type Entry = [string, number[], number[]];
const source = vocabulary("plain", [
  ...stems.map(({ word, meaning }): Entry => [word, meaning, singular]),
  ...inflected.map(({ word, meaning }): Entry => [`${word}s`, meaning, plural]),
]);
const target = vocabulary("inflecting", [
  ...inflected.map(({ ofOne, meaning }): Entry => [ofOne, meaning, genitive]),
  ...stems.map(({ base, meaning }): Entry => [base, meaning, nominative]),
  ...inflected.map(({ many, meaning }): Entry => [many, meaning, plural]),
]);
const singulars: Dictionary = inflected.map(({ word, base }) => [word, base]);
const plurals: Dictionary = inflected.map(({ word, many }) => [`${word}s`, many]);

// The seeds give the meanings, and favour no form.
const seeds = stems.slice(0, 80).flatMap(({ word, base, ofOne, many }): Dictionary => {
  return [
    [word, base],
    [word, ofOne],
    [`${word}s`, many],
  ];
});
const options = { cache: false, letters: false, selfLearning: false, warnings: false };
const induced = induceLexicon(source, target, { ...options, seeds, weights: { endings: 0 } });
const accuracy = (mapping: Mapping, gold: Dictionary): number => evaluate(mapping, gold).accuracy;

test("a plain word gets the base form and not the commoner genitive, and a plural its plural", async () => {
  const mapping = await induced;
  const reranker = mapping.retrieval as Reranker;
  const weights = { ...reranker.weights, baseForm: 0 };
  const without = await createMapping({ ...mapping, retrieval: { ...reranker, weights } });
  assert.ok(accuracy(without, singulars) < 0.5, `${accuracy(without, singulars)}`);
  assert.ok(accuracy(mapping, singulars) > 0.9, `${accuracy(mapping, singulars)}`);
  assert.ok(accuracy(mapping, plurals) > 0.9, `${accuracy(mapping, plurals)}`);
});

test("the base forms are kept in a saved file, under a word list, and there and back", async () => {
  const mapping = await induced;
  const file = join(scratchFolder(), "mapping.safetensors");
  await saveMapping(file, mapping);
  assert.deepEqual(await (await loadMapping(file)).lexicon(), await mapping.lexicon());
  assert.ok(accuracy(restrictTargets(mapping, target.words.slice(50)), singulars) > 0.9);
  assert.ok(accuracy(await reverseMapping(await reverseMapping(mapping)), singulars) > 0.9);
});

test("the estimate is the mean confidence in a mapping's own direction", async () => {
  const reversed = await reverseMapping(await induced);
  const confidences = (await reversed.lexicon()).map(({ confidence }) => confidence!);
  const mean = confidences.reduce((a, b) => a + b) / confidences.length;
  assert.ok(Math.abs(reversed.training!.estimatedAccuracy! - mean) < 0.02);
});

test("preferring base forms leaves each stem as likely as it was", () => {
  const forms = {
    stems: Float32Array.of(0, 1, 0),
    markedness: Float32Array.of(1, 2, 0),
    inflected: Float32Array.of(0),
    strength: 3,
  };
  const scores = [5, 4, 3.5];
  const [a, b, c] = towardBaseForms(forms, [0, 1, 2], scores).map((by, at) => scores[at] + by);
  assert.ok(Math.abs(logSumExp([a, c]) - logSumExp([5, 3.5])) < 1e-9);
  assert.ok(Math.abs(b - 4) < 1e-9);
  assert.ok(Math.abs(a - c - (1.5 - 3)) < 1e-9);
});
