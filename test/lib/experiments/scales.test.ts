import assert from "node:assert/strict";
import { test } from "node:test";
import { compare, lexiconLanguages, lexiconRun, recordedScales } from "../../../lib/experiments";
import { evaluate, letterMap, type Prediction } from "../../../lib/words";
import { SETTINGS } from "../../../tools/recordings/scales";
import { scratchFolder } from "../../helpers";

process.env.ORTHOLAB_CACHE = scratchFolder();
process.env.ORTHOLAB_PRESET = "smoke";

const recording = recordedScales();
const right = (words: Prediction[]): number => words.filter(({ correct }) => correct).length;

test("every setting has three starts in each language, from a commit with no edits", async () => {
  const { runsOf, description } = await recording;
  for (const language of lexiconLanguages) {
    for (const constants of Object.values(SETTINGS)) {
      const runs = runsOf(language, constants);
      assert.deepEqual(
        runs.map(({ seed }) => seed),
        [0, 1, 2],
      );
      for (const [name, value] of Object.entries(constants)) {
        assert.ok(runs.every(({ provenance }) => provenance.options[name] === value));
      }
    }
  }
  assert.match(description, /npm run record -- scales.*commit [0-9a-f, ]{7,} \(/);
  assert.throws(() => runsOf("de", { extension: 3 }), /No run of de .*"extension":3/);
});

test("the pooled gain is the languages' gains, weighted by their words", async () => {
  const { runsOf, pooled } = await recording;
  const extension = { extension: 1 / 8 };
  const all = compare(pooled(), pooled(extension));
  const each = lexiconLanguages.map((one) => compare(runsOf(one), runsOf(one, extension)));
  const words = each.reduce((sum, { words }) => sum + words, 0);
  const gained = each.reduce((sum, { words, difference }) => sum + words * difference, 0);
  assert.deepEqual([all.runs, all.words], [3, words]);
  assert.ok(Math.abs(all.difference - gained / words) < 1e-12);
});

test("the best rival is chosen on words that neither measure its lead nor are test words", async () => {
  const { setups, runs, runsOf, bestRival } = await recording;
  for (const { language, development, test } of setups) {
    const others = new Set([...development, ...test].map(([word]) => word));
    const { spare } = runsOf(language)[0];
    assert.ok(spare.length > 100 && spare.every(({ source }) => !others.has(source)));
  }
  const onSpare = (scale: number): number =>
    runs
      .filter(({ extension }) => extension === scale)
      .reduce((sum, { spare }) => sum + right(spare) / spare.length, 0);
  for (const [scale, a, b] of [
    [1 / 8, 1 / 16, 1e-6],
    [1 / 16, 1 / 8, 1e-6],
    [1e-6, 1 / 8, 1 / 16],
  ]) {
    assert.equal(bestRival("extension", scale), onSpare(a) > onSpare(b) ? a : b);
  }
});

// Rounding differs between processors, so a repeat may end a little apart.
test("today's code repeats a recorded run", async () => {
  const { setups, runsOf } = await recording;
  const recorded = runsOf("it", { extension: 1 / 8 })[1];
  const mapping = await lexiconRun(setups[1], { extension: 1 / 8, seed: recorded.seed });
  const { changed, words, difference } = compare(
    recorded,
    evaluate(mapping, setups[1].development),
  );
  assert.ok(changed.length < 0.1 * words && Math.abs(difference) < 0.02, `${changed.length}`);

  const { rows, columns, values } = recorded.letters!;
  const again = letterMap(mapping, rows, columns).values;
  assert.ok(rows.every((_, at) => Math.abs(again[at][at] - values[at][at]) < 0.2));
});
