import assert from "node:assert/strict";
import type { ChildProcess } from "node:child_process";
import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { test } from "node:test";
import { resultCache } from "../../../lib/core/cache";
import type { Progress } from "../../../lib/core/host";
import { sweep } from "../../../entries/experiments";
import { standardBert, trainCharBert, type TrainOptions } from "../../../entries/letters";
import { induceLexicon, selfLearn } from "../../../entries/words";
import { greek, largestGap, latin, tiny } from "../letters/bert/helpers";
import { makeLanguages } from "../words/languages";
import { scratchFolder } from "../../helpers";

process.env.ORTHOLAB_CACHE = scratchFolder();
const jobs = { jobs: 2 };
const train = (options: TrainOptions) =>
  trainCharBert([latin, greek], { ...tiny, cache: true, ...options });

test("each trainer works in another process, and gives what it would give here", async () => {
  const { source, target } = makeLanguages({ size: 150 });
  const here: string[] = [];
  const onProgress = ({ label }: Progress) => void here.push(label);
  const quiet = { onProgress, warnings: false };
  const trainers = {
    bert: async (cache: boolean) => (await train({ onProgress, cache })).curve.at(-1)!.loss,
    loop: async (cache: boolean) =>
      (await selfLearn(source, target, { ...quiet, cache })).training.objective,
    best: async (cache: boolean) =>
      (await induceLexicon(source, target, { ...quiet, letters: false, cache })).training.objective,
  };
  const run = ({ trainer }: { trainer: typeof trainers.bert }) => trainer(true);
  const rows = await sweep(run, { trainer: trainers }, jobs);
  assert.deepEqual(here, []);
  const expected: number[] = [];
  for (const trainer of Object.values(trainers)) expected.push(await trainer(false));
  const values = rows.map(({ result }) => result);
  assert.ok(largestGap(values, expected) < 1e-4);
});

test("a process takes one call after another, and ends with the sweep", async (t) => {
  const started: ChildProcess[] = [];
  const note = (message: unknown) =>
    void started.push((message as { process: ChildProcess }).process);
  subscribe("child_process", note);
  t.after(() => unsubscribe("child_process", note));
  const rows = await sweep(train, { seed: [11, 12, 13, 14, 15] }, jobs);
  assert.equal(started.length, 2);
  assert.ok(started.every(({ killed }) => killed));
  assert.deepEqual(rows[4].result.parameters, (await train({ seed: 15, cache: false })).parameters);
});

test("runs with a function of the user's train here, one at a time", async () => {
  const labels: string[] = [];
  const onProgress = ({ label }: Progress) => void (labels.at(-1) === label || labels.push(label));
  const run = ({ seed }: { seed: number }) => train({ seed, onProgress, loss: standardBert.loss });
  await sweep(run, { seed: [1, 2] }, jobs);
  assert.equal(labels.length, 2);
});

test("runs that share a call make it once", async () => {
  const cached = resultCache("shared", module);
  let computed = 0;
  await sweep(() => cached({}, {}, async () => ++computed), { seed: [1, 2, 3] }, jobs);
  assert.equal(computed, 1);
});

test("a run that fails elsewhere gives its own error, and a stop ends the sweep", async () => {
  await assert.rejects(sweep(train, { learningRate: [1e30, 0.01] }, jobs), /The loss became/);
  const signal = AbortSignal.timeout(500);
  await assert.rejects(sweep(train, { tokens: [1e9, 2e9] }, { ...jobs, signal }), /timeout/);
  await assert.rejects(sweep(train, { seed: [1] }, { jobs: 0 }), /option "jobs"/);
});
