import assert from "node:assert/strict";
import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, test } from "node:test";
import { asMatrix } from "../../../lib/core/embeddings";
import type { Progress } from "../../../lib/core/host";
import { createRandom } from "../../../lib/core/random";
import { solve } from "../../../lib/words/resumable-run";
import { selfLearn, type SelfLearnOptions } from "../../../lib/words/self-learning";
import { scratchFolder } from "../../helpers";
import { loadEdited } from "../core/edited";
import { makeLanguages, type Languages } from "./languages";

const folder = (process.env.ORTHOLAB_CACHE = scratchFolder());
const emptyCache = () => readdirSync(folder).forEach((file) => rmSync(join(folder, file)));
const checkpoints = () => readdirSync(folder).filter((file) => file.endsWith(".stopped"));

// The clock runs so fast that every round is reported, and some are saved as for a kill.
let clock = 0;
performance.now = () => (clock += 300);
beforeEach(emptyCache);

const small = makeLanguages({ noise: 0.7, numerals: 60 });
/** Enough words for the shortlist solver to start on samples. */
const large = makeLanguages({ size: 4100, width: 8, noise: 0.2 });

/** `from` is the number of rounds that the run did not make itself. */
async function run({ source, target }: Languages, options: SelfLearnOptions, stopAt = Infinity) {
  const stop = new AbortController();
  let from: number | undefined;
  function onProgress({ label, done }: Progress): void {
    if (label !== "Self-learning") return;
    from ??= done;
    if (done >= stopAt) stop.abort();
  }
  const watched = { ...options, warnings: false, signal: stop.signal, onProgress };
  const { w, training } = await selfLearn(source, target, watched);
  const rounds = training.history.map(({ kind, objective, scanned }) => [kind, objective, scanned]);
  return { from, result: { w, rounds, converged: training.converged } };
}

for (const [name, languages, options, trials] of [
  ["the exact solver", small, { solver: "exact" }, 3],
  ["the shortlist solver", small, { similarity: 1 }, 4],
  ["the shortlist solver on samples", large, { threshold: 1e-4 }, 2],
] as const) {
  test(`after any stops and caps, cached equals uncached: ${name}`, async () => {
    const random = createRandom(1);
    const fresh = (caps = {}) => run(languages, { ...options, ...caps, cache: false });
    const whole = (await fresh()).result;
    const anyRound = () => 2 + random.integer(whole.rounds.length - 1);
    for (let trial = 0; trial < trials; trial++) {
      emptyCache();
      await assert.rejects(run(languages, options, anyRound()), { name: "AbortError" });
      for (const caps of [{ maxRounds: anyRound() }, { maxSeconds: 1e-9 }]) {
        const capped = await run(languages, { ...options, ...caps });
        assert.deepEqual(capped.result, (await fresh(caps)).result);
      }
      const { from, result } = await run(languages, options);
      assert.ok(from! > 0, "it should go on from a checkpoint");
      assert.deepEqual(result, whole);
      assert.deepEqual(checkpoints(), []);
    }
    const late = { maxRounds: 2 };
    const capped = await run(languages, { ...options, ...late });
    assert.deepEqual(capped.result, (await fresh(late)).result);
  });
}

test("the exact solver repeats only the last round of a stopped or capped run", async () => {
  await assert.rejects(run(small, { solver: "exact" }, 3));
  for (const [maxRounds, from] of [
    [5, 2],
    [2, 0],
    [6, 4],
    [100, 5],
  ]) {
    assert.equal((await run(small, { solver: "exact", maxRounds })).from, from);
  }
});

test("edited code does not go on from a run of the old", async (t) => {
  const { source, target } = small;
  const problem = { x: asMatrix(source), z: asMatrix(target) };
  const seeds = { sources: Int32Array.of(0), targets: Int32Array.of(0) };
  const hooks = { words: { source: source.words, target: target.words } };
  const plan = { problem, start: seeds, hooks, solver: "exact", threshold: 1e-6, seed: 0 } as const;
  const edited = loadEdited<{ solve: typeof solve }>(
    t,
    require.resolve("../../../lib/words/resumable-run"),
  );
  await solve(plan, { maxRounds: 2, maxSeconds: Infinity }, {});
  await solve(plan, { maxRounds: 3, maxSeconds: Infinity }, {});
  assert.equal(checkpoints().length, 1);
  await edited.solve(plan, { maxRounds: 4, maxSeconds: Infinity }, {});
  assert.equal(checkpoints().length, 2);
});

test("a damaged checkpoint is passed over", async () => {
  await run(small, { maxRounds: 5 });
  writeFileSync(join(folder, checkpoints()[0]), "cut");
  assert.deepEqual(await run(small, {}), await run(small, { cache: false }));
});
