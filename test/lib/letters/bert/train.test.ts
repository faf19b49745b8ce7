import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import * as tf from "@tensorflow/tfjs";
import { addon } from "../../../../lib/engine/addon";
import { LARGEST_FACTOR } from "../../../../lib/engine/row-operations";
import { fastestPrecision } from "../../../../lib/engine/mixed-precision";
import { standardBert, type Attention, type TrainOptions } from "../../../../entries/letters";
import { weightsOf } from "../../../../lib/letters/bert/parameters";
import { fillMask, tokenVectors } from "../../../../lib/letters/bert/inference";
import { maskingRule } from "../../../../lib/letters/bert/masking";
import { prepareText } from "../../../../lib/letters/bert/training-text";
import { trainCharBert } from "../../../../lib/letters/bert/train";
import { loadEdited } from "../../core/edited";
import { greek, largestGap, latin, tiny, warningsOf } from "./helpers";

const pair = [latin, greek] as const;
const scratch = mkdtempSync(join(tmpdir(), "ortholab-train-"));
after(() => rmSync(scratch, { recursive: true }));

test("a model learns to fill in a masked letter", async () => {
  const model = await trainCharBert(pair, {
    ...tiny,
    width: 32,
    tokens: 40_000,
    learningRate: 0.004,
  });
  assert.equal(fillMask(model, "c_b")[0].token, "a");
  assert.equal(fillMask(model, "δα_", { side: "target" })[0].token, "δ");
  assert.ok(model.evaluations.at(-1)!.heldOut! < model.evaluations[0].heldOut! / 2);
});

test("a seed gives the same run again, and another seed another", async () => {
  const run = (seed: number) => trainCharBert(pair, { ...tiny, dropout: 0.1, seed });
  const first = await run(1);
  assert.deepEqual(await run(1), first);
  assert.notDeepEqual((await run(2)).parameters, first.parameters);
});

test("graph and eager training agree, with dropout on", async () => {
  const losses = async (graph: boolean) =>
    (await trainCharBert(pair, { ...tiny, dropout: 0.2, graph })).curve.map(({ loss }) => loss);
  assert.ok(largestGap(await losses(true), await losses(false)) < 1e-4);
});

test("a batch in shards trains as the whole one that a user's attention sees", async (t) => {
  process.env.TF_NUM_INTRAOP_THREADS = "2";
  t.after(() => delete process.env.TF_NUM_INTRAOP_THREADS);
  const wide = { ...tiny, innerWidth: LARGEST_FACTOR / tiny.width + 1 };
  // The second has an odd number of rows.
  for (const batchTokens of [128, 400]) {
    const losses = async (options: TrainOptions) =>
      (await trainCharBert(pair, { ...wide, batchTokens, ...options })).curve.map(
        ({ loss }) => loss,
      );
    const rows = new Set<number>();
    const attention: Attention = (query, ...rest) => {
      if (tf.engine().isTapeOn()) rows.add(query.shape[0]);
      return standardBert.attention(query, ...rest);
    };
    assert.ok(largestGap(await losses({}), await losses({ attention })) < 1e-4);
    assert.deepEqual(
      [...rows].map((count) => count % 2),
      [batchTokens === 128 ? 0 : 1],
    );
  }
});

test("without positions, a letter's vector does not depend on the order of the word", async () => {
  const model = await trainCharBert(pair, { ...tiny, positions: false, graph: false });
  const [cab, abc] = tokenVectors(model, [[..."cab"], [..."abc"]], 2);
  assert.ok(largestGap(cab[1], abc[3]) < 1e-5);
  const positions = weightsOf(model).get("bert.embeddings.position_embeddings.weight")!;
  assert.ok(positions.values.every((value) => value === 0));
});

test("a killed run resumes to the same result as an unbroken one", async () => {
  const options = { ...tiny, dropout: 0.1, tokens: 30_000 };
  const checkpoint = join(scratch, "killed");
  const script = `
    require(${JSON.stringify(require.resolve("../../../../lib/letters/bert/train"))}).trainCharBert(
      ${JSON.stringify(pair)},
      { ...${JSON.stringify({ ...options, checkpoint, checkpointSeconds: 0 })},
        onProgress: ({ done }) => done > 1 && process.kill(process.pid, "SIGKILL") });`;
  const child = spawn(process.execPath, ["--import", "tsx", "-e", script], { stdio: "ignore" });
  assert.equal((await once(child, "exit"))[1], "SIGKILL");

  const steps: number[] = [];
  const onProgress = ({ done }: { done: number }) => void steps.push(done);
  const resumed = await trainCharBert(pair, { ...options, checkpoint, onProgress });
  assert.ok(steps[0] > 2);
  assert.deepEqual(resumed, await trainCharBert(pair, options));
  assert.deepEqual(readdirSync(checkpoint), []);
});

test("a stopped run saves itself and leaves no tensor behind", async () => {
  const checkpoint = join(scratch, "stopped");
  const stop = new AbortController();
  const tensors = tf.memory().numTensors;
  const options = { ...tiny, checkpoint, signal: stop.signal, onProgress: () => stop.abort() };
  await assert.rejects(trainCharBert(pair, options), { name: "AbortError" });
  assert.equal(tf.memory().numTensors, tensors);
  assert.equal(readdirSync(checkpoint).length, 1);
});

test("a run in mixed precision resumes where the processor has none", async (t) => {
  const options = { ...tiny, width: 96, mixedPrecision: true, checkpoint: join(scratch, "moved") };
  const stop = new AbortController();
  const stopped = { ...options, signal: stop.signal, onProgress: () => stop.abort() };
  await assert.rejects(trainCharBert(pair, stopped), { name: "AbortError" });
  if (fastestPrecision() !== "int16") return t.skip("this processor has no int16 products");
  const { instructionSets } = addon()!;
  const hidden = instructionSets.splice(0);
  t.after(() => instructionSets.push(...hidden));
  const { provenance } = await trainCharBert(pair, options);
  assert.equal(provenance?.options.precision, "float32");
  // A finished run removes its own folder alone.
  assert.deepEqual(readdirSync(options.checkpoint), []);
});

test("a checkpoint is not resumed under another masking rule, or by edited code", async (t) => {
  const checkpoint = join(scratch, "apart");
  async function stopAtOnce(train: typeof trainCharBert, rate: number): Promise<number> {
    const stop = new AbortController();
    const masking = maskingRule({ rate, mask: 1, keep: 0, random: 0 });
    const options = { ...tiny, graph: false, masking, checkpoint, signal: stop.signal };
    await assert.rejects(train(pair, { ...options, onProgress: () => stop.abort() }));
    return readdirSync(checkpoint).length;
  }
  assert.equal(await stopAtOnce(trainCharBert, 0.2), 1);
  assert.equal(await stopAtOnce(trainCharBert, 0.2), 1);
  assert.equal(await stopAtOnce(trainCharBert, 0.5), 2);
  const path = require.resolve("../../../../lib/letters/bert/train");
  const edited = loadEdited<{ trainCharBert: typeof trainCharBert }>(t, path);
  assert.equal(await stopAtOnce(edited.trainCharBert, 0.5), 3);
});

test("a checkpoint that cannot be written or read costs one warning, and not the run", async (t) => {
  const warnings = warningsOf(t);
  const options = { ...tiny, graph: false, checkpointSeconds: 0 };
  const expected = await trainCharBert(pair, options);
  async function survives(checkpoint: string, message: RegExp): Promise<void> {
    assert.deepEqual(await trainCharBert(pair, { ...options, checkpoint }), expected);
    assert.equal(warnings.length, 1);
    assert.match(warnings.pop()!, message);
  }
  async function stoppedIn(checkpoint: string): Promise<string> {
    const stop = new AbortController();
    const stopping = { checkpoint, signal: stop.signal, onProgress: () => stop.abort() };
    await assert.rejects(trainCharBert(pair, { ...options, ...stopping }), { name: "AbortError" });
    return join(checkpoint, readdirSync(checkpoint)[0]);
  }

  writeFileSync(join(scratch, "file"), "mine");
  await survives(join(scratch, "file"), /Training goes on.*ENOTDIR/);

  writeFileSync(join(await stoppedIn(join(scratch, "damaged")), "model.safetensors"), "cut");
  await survives(join(scratch, "damaged"), /Cannot open.*starts over/);

  // A write that fails after the weights were saved, as when the disk fills.
  const config = join(await stoppedIn(join(scratch, "blocked")), "config.json");
  rmSync(config);
  mkdirSync(config);
  await survives(join(scratch, "blocked"), /Training goes on/);
});

test("two runs in one checkpoint folder both finish", async (t) => {
  const warnings = warningsOf(t);
  const options = { ...tiny, graph: false, checkpointSeconds: 0 };
  const run = () => trainCharBert(pair, { ...options, checkpoint: join(scratch, "shared") });
  const expected = await trainCharBert(pair, options);
  assert.deepEqual(await Promise.all([run(), run()]), [expected, expected]);
  assert.ok(warnings.length <= 1);
});

test("tensor count and memory stay flat over 10,000 steps", async () => {
  const seen: { done: number; tensors: number; megabytes: number }[] = [];
  await trainCharBert(prepareText(pair, { maxLength: 6 }), {
    ...tiny,
    layers: 1,
    width: 4,
    batchTokens: 64,
    tokens: 640_000,
    onProgress({ done }) {
      const { rss, heapTotal } = process.memoryUsage();
      seen.push({ done, tensors: tf.memory().numTensors, megabytes: (rss - heapTotal) / 2 ** 20 });
    },
  });
  assert.equal(new Set(seen.map(({ tensors }) => tensors)).size, 1);
  assert.equal(seen.at(-1)!.done, 10_000);
  // A leak shows in every thousand steps, where the allocators grow in a rare jump.
  const after = (steps: number) => seen.find(({ done }) => done >= steps)!.megabytes;
  const rises = [1, 2, 3, 4, 5, 6, 7, 8, 9].map((k) => after(1000 * (k + 1)) - after(1000 * k));
  assert.ok(rises.sort((a, b) => a - b)[4] < 4, `${rises}`);
});

test("a user's masking rule may predict every token", async () => {
  const masking = (tokens: string[]) => tokens.map(() => "keep" as const);
  const model = await trainCharBert(pair, { ...tiny, masking, tokens: 12_000, learningRate: 0.03 });
  assert.ok(model.curve.at(-1)!.loss < 0.2);
});

test("bad options get an error that names the cause", async () => {
  const cases = [
    [{ width: 10, heads: 4 }, /4 heads do not divide the width of 10/],
    [{ layers: 0 }, /"layers"/],
    [{ layer: 2 }, /"layer"/],
    [{ epochs: 1 }, /tokens or as epochs/],
    [{ width: 100_000 }, /limit is/],
    [{ masking: { mask: 80, keep: 10, random: 10 } }, /sum to 1/],
    [{ masking: () => [] }, /no token to predict/],
  ] as const;
  for (const [options, message] of cases) {
    await assert.rejects(trainCharBert(pair, { ...tiny, ...options }), message);
  }
});
