// The GPU's path on Chromium's software adapter, beside the processor's.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import * as tf from "@tensorflow/tfjs";
import { packageRoot } from "../../lib/core/paths";
import { createRandom } from "../../lib/core/random";
import { onGpu, readBack, startGpu } from "../../lib/engine/gpu";
import { nearestNeighbours } from "../../lib/engine/neighbours";
import { loadEmbeddings } from "../../entries/io";
import { standardBert, trainCharBert } from "../../entries/letters";
import { selfLearn } from "../../entries/words";
import { greek, largestGap, latin, tiny, warningsOf } from "../lib/letters/bert/helpers";

process.env.VK_ICD_FILENAMES ??= "/usr/lib/chromium/vk_swiftshader_icd.json";
const scratch = mkdtempSync(join(tmpdir(), "ortholab-webgpu-"));
after(() => rmSync(scratch, { recursive: true }));

const ortholab = (args: string[], env = {}) =>
  spawnSync(process.execPath, [join(packageRoot, "bin", "ortholab.mjs"), ...args], {
    encoding: "utf8",
    env: { ...process.env, ORTHOLAB_ENGINE: "webgpu", ...env },
  });

function randomMatrix(rows: number, seed: number) {
  const random = createRandom(seed);
  return { rows, columns: 12, data: new Float32Array(rows * 12).map(() => random.normal()) };
}

const pair = [latin, greek] as const;
const short = { ...tiny, tokens: 512, evaluations: 1, dropout: 0.1 };
const backends = new Set<string>();

async function runAll() {
  const [en, de] = await Promise.all(
    ["en", "de"].map((name) => loadEmbeddings(name, { limit: 300 })),
  );
  const loop = { seeds: "identical", maxRounds: 3, cache: false, warnings: false } as const;
  return {
    standard: await trainCharBert(pair, short),
    own: await trainCharBert(pair, {
      ...short,
      graph: false,
      forward: (tokens, bert) => {
        backends.add(tf.getBackend());
        const { states, logits } = standardBert.forward(tokens, bert);
        return { states, logits: logits.tanh().mul(3) };
      },
      loss: (logits, labels, shares) => standardBert.loss(logits.mul(2), labels, shares),
    }),
    // The second tile has fewer targets than are asked for.
    nearest: await nearestNeighbours(randomMatrix(9, 1), randomMatrix(16_387, 2), { k: 5 }),
    exact: await selfLearn(en, de, { ...loop, solver: "exact", similarity: 1 }),
    shortlist: await selfLearn(en, de, loop),
  };
}

test("set-up adds WebGPU on request, and doctor names the adapter and warns of software", () => {
  const bare = ortholab(["doctor"], { ORTHOLAB_HOME: scratch });
  assert.match(bare.stderr, /WebGPU is not installed\. Run: npx ortholab setup --webgpu/);
  ortholab(["setup", "--webgpu"]);
  const { stdout, stderr } = ortholab(["doctor", "--json"]);
  assert.equal(JSON.parse(stdout).engine, "webgpu");
  assert.match(JSON.parse(stdout).adapter, /swiftshader.*software/i);
  assert.match(stderr, /only WebGPU adapter is .*software/);
});

test("no adapter is an error that says what to do", () => {
  const { status, stderr } = ortholab(["doctor"], { VK_ICD_FILENAMES: join(scratch, "none.json") });
  assert.equal(status, 1);
  assert.match(stderr, /found no adapter.*Unset ORTHOLAB_ENGINE/);
});

test("training, a user's own functions and the scans agree with the processor's", async (t) => {
  warningsOf(t);
  const processor = await runAll();
  await startGpu();
  const tensors = tf.memory().numTensors;
  const gpu = await runAll();
  assert.equal(tf.memory().numTensors, tensors);
  assert.deepEqual([...backends], [tf.getBackend(), "webgpu"]);
  for (const name of ["standard", "own"] as const) {
    const [ours, theirs] = [gpu, processor].map((all) => [
      ...all[name].curve.map(({ loss }) => loss),
      all[name].evaluations[0].training,
    ]);
    assert.ok(largestGap(ours, theirs) < 1e-3, name);
  }
  assert.deepEqual(gpu.nearest.indices, processor.nearest.indices);
  for (const name of ["exact", "shortlist"] as const) {
    assert.ok(Math.abs(gpu[name].training.objective - processor[name].training.objective) < 1e-3);
  }
});

test("a function that reads a tensor is told that it cannot", async (t) => {
  t.mock.method(console, "warn", () => {});
  const loss = (logits: tf.Tensor) => logits.sum().mul(logits.dataSync()[0]);
  await assert.rejects(trainCharBert(pair, { ...short, loss }), /cannot read a tensor's values/);
});

test("a tensor that the GPU cannot hold is an error, and the GPU goes on", async () => {
  const largestSum = async (size: number) => {
    const sums = () => tf.range(0, size).add(tf.range(0, size).expandDims(1));
    return (await readBack(onGpu(() => tf.tidy(() => sums().max()))))[0];
  };
  await assert.rejects(largestSum(2 ** 17), /GPU could not.*memory/);
  assert.equal(await largestSum(1024), 2046);
});

test("a lost device is an error, and the run goes on from its checkpoint", async (t) => {
  warningsOf(t);
  const options = { ...short, checkpoint: join(scratch, "runs"), checkpointSeconds: 0 };
  const unbroken = await trainCharBert(pair, short);
  const { device } = tf.findBackend("webgpu") as unknown as { device: GPUDevice };
  const onProgress = () => device.destroy();
  await assert.rejects(trainCharBert(pair, { ...options, onProgress }), /GPU was lost/);
  assert.equal(readdirSync(options.checkpoint).length, 1);

  const create = tf.findBackendFactory("webgpu");
  tf.removeBackend("webgpu");
  tf.registerBackend("webgpu", create);
  await startGpu();
  const done: number[] = [];
  const resumed = await trainCharBert(pair, { ...options, onProgress: (at) => done.push(at.done) });
  assert.equal(done[0], 2);
  assert.ok(largestGap(resumed.parameters, unbroken.parameters) < 1e-3);
});
