import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { createRandom } from "../../../lib/core/random";
import { loadDictionary } from "../../../extras/readers/load-dictionary";
import type { WordPair } from "../../../lib/core/language-data";
import { respell } from "../../../lib/io/formats/case-folding";
import {
  alignSpelling,
  spellingScore,
  spellingScorer,
  type EditModel,
} from "../../../extras/respelling/edit-model";
import { trainEditModel } from "../../../extras/respelling/edit-training";
import { transliterate } from "../../../extras/respelling/transliteration";

const RULES = { th: "θ", ph: "φ", t: "τ", p: "π", a: "α", o: "ο", r: "ρ", m: "𐌼", x: "κσ" };
const random = createRandom(1);

function relatedPair(): WordPair {
  const rules = Object.entries(RULES);
  const steps = Array.from({ length: 4 + random.integer(4) }, () => rules[random.integer(9)]);
  return [steps.map((step) => step[0]).join(""), `${steps.map((step) => step[1]).join("")}ς`];
}

const related = Array.from({ length: 400 }, relatedPair);
const unrelated = Array.from({ length: 600 }, (): WordPair => [relatedPair()[0], relatedPair()[1]]);
const trained = trainEditModel([...related, ...unrelated], { rounds: 15 });

/** Sums over every edit sequence, straight from the model's plain data. */
function oddsByDefinition(model: EditModel, source: string, target: string): number {
  const [sources, targets] = [new Map(model.sourceLetters), new Map(model.targetLetters)];
  const alone = (letters: string[], probabilities: Map<string, number>): number =>
    letters.reduce((product, letter) => product * probabilities.get(letter)!, 1);
  function from(a: string[], b: string[]): number {
    if (a.length + b.length === 0) return model.stop / (sources.get("")! * targets.get("")!);
    let sum = 0;
    for (const [n, m] of [
      [1, 1],
      [1, 0],
      [0, 1],
      [2, 1],
      [1, 2],
    ]) {
      if (n > a.length || m > b.length) continue;
      const [x, y] = [a.slice(0, n), b.slice(0, m)];
      const ending = a.length === 0 || b.length === 0;
      const edit = model.edits.find(
        (edit) =>
          edit.source === x.join("") && edit.target === y.join("") && edit.ending === ending,
      );
      const seen = (edit?.probability ?? 0) / (alone(x, sources) * alone(y, targets));
      sum += (seen + (n + m < 3 ? 0.005 : 0)) * from(a.slice(n), b.slice(m));
    }
    return sum;
  }
  return from([...source], [...target]);
}

test("it learns two-letter edits across scripts from pairs that are mostly unrelated", async () => {
  const model = await trained;
  assert.equal(transliterate(model, "thoraxpham"), "θορακσφα𐌼");
  assert.ok(Math.abs(model.relatedShare - 0.4) < 0.03, `${model.relatedShare}`);
  const total = model.edits.reduce((sum, edit) => sum + edit.probability, model.stop);
  assert.ok(Math.abs(total - 1) < 1e-3);
});

test("it aligns the letters of a pair, and leaves the ending apart", async () => {
  const steps = alignSpelling(await trained, "thorax", "θορακσς");
  const shown = steps.map(({ source, target }) => `${source}:${target}`).join(" ");
  assert.equal(shown, "th:θ o:ο r:ρ a:α x:κσ :ς");
});

test("new related pairs score above 0, and unrelated ones below", async () => {
  const pairs = Array.from({ length: 200 }, relatedPair);
  const score = spellingScorer(
    await trained,
    pairs.map(([a]) => a),
    pairs.map(([, b]) => b),
  );
  assert.ok(pairs.every((_, n) => score(n, n) > 0));
  assert.ok(pairs.filter((_, n) => score(n, (n + 1) % 200) > 0).length <= 2);
});

test("a score is the sum over all edit sequences", async () => {
  const model = await trained;
  const word = (letters: string) => fc.string({ unit: fc.constantFrom(...letters), maxLength: 4 });
  fc.assert(
    fc.property(word("thpxm"), word("θφκσς𐌼"), (a, b) => {
      const expected = Math.log(oddsByDefinition(model, a, b));
      return Math.abs(spellingScore(model, a, b) - expected) < 1e-9;
    }),
    { seed: 1, numRuns: 200 },
  );
});

test("any two strings get a finite score, and an alignment that spells them", async () => {
  const model = await trained;
  const word = fc.string({ unit: "binary", maxLength: 48, size: "max" });
  fc.assert(
    fc.property(word, word, (a, b) => {
      const steps = alignSpelling(model, a, b);
      assert.equal(steps.map(({ source }) => source).join(""), a);
      assert.equal(steps.map(({ target }) => target).join(""), b);
      assert.ok(Number.isFinite(spellingScore(model, a.repeat(9), b)));
    }),
    { seed: 1, numRuns: 100 },
  );
  assert.equal(transliterate(model, "t-7"), "τ-7");
  assert.throws(() => alignSpelling(model, "a".repeat(49), "α"), /at most 48 letters/);
});

test("a model survives JSON, and a newer one is refused", async () => {
  const model = await trained;
  const copy = JSON.parse(JSON.stringify(model)) as EditModel;
  assert.equal(spellingScore(copy, ...related[0]), spellingScore(model, ...related[0]));
  const newer = { ...copy, version: 3 } as unknown as EditModel;
  assert.throws(() => spellingScore(newer, "a", "α"), /version 1 or 2, got 3/);
});

test("without substrings every edit is of single letters", async () => {
  const { edits } = await trainEditModel(related, { substrings: false });
  assert.ok(edits.every(({ source, target }) => [...source].length < 2 && [...target].length < 2));
});

test("a real dictionary teaches th → θ, ph → φ and ps → ψ", async () => {
  const pairs = await loadDictionary("en-el", "dev");
  const plain = (word: string): string => respell(word, { lowerCase: true, foldAccents: true });
  const model = await trainEditModel(pairs.map(([a, b]) => [a, plain(b)]));
  assert.equal(transliterate(model, "psaphatha"), "ψαφαθα");
});

test("one pair trains a usable model, and none is an error", async () => {
  assert.ok(Number.isFinite(spellingScore(await trainEditModel([["ab", "αβ"]]), "ab", "αβ")));
  await assert.rejects(trainEditModel([["", "α"]]), /got none/);
});
