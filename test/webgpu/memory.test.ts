// The GPU's memory on Chromium's software adapter, counted at the device and not by tfjs.
import assert from "node:assert/strict";
import { before, test } from "node:test";
import * as tf from "@tensorflow/tfjs";
import { setHost } from "../../lib/core/host";
import { createRandom } from "../../lib/core/random";
import { startEngine } from "../../lib/engine/backend";
import { scanIndex, searchOnce } from "../../lib/engine/neighbours";
import { standardBert, trainCharBert, type TrainOptions } from "../../entries/letters";
import { greek, latin, tiny } from "../lib/letters/bert/helpers";

process.env.VK_ICD_FILENAMES ??= "/usr/lib/chromium/vk_swiftshader_icd.json";
process.env.ORTHOLAB_ENGINE = "webgpu";

const bytes = { held: 0, made: 0 };

before(async () => {
  setHost({ onWarning() {} });
  await (await import("../../setup/webgpu.mjs")).ensureWebGpu();
  await startEngine();
  const { device } = tf.findBackend("webgpu") as unknown as { device: GPUDevice };
  const create = device.createBuffer.bind(device);
  device.createBuffer = (descriptor) => {
    const buffer = create(descriptor);
    const destroy = buffer.destroy.bind(buffer);
    bytes.held += descriptor.size;
    bytes.made += descriptor.size;
    buffer.destroy = () => {
      bytes.held -= descriptor.size;
      return destroy();
    };
    return buffer;
  };
});

function randomMatrix(rows: number) {
  const random = createRandom(rows);
  return { rows, columns: 12, data: new Float32Array(rows * 12).map(() => random.normal()) };
}

test("searches of ever new sizes hold no more than the first, and nothing once they end", async () => {
  const [targets, start] = [randomMatrix(500), bytes.held];
  const index = scanIndex(targets);
  const held: number[] = [];
  for (const queries of [100, 99, 98, 97, 96].map(randomMatrix)) {
    const { indices } = await index.search(queries, 2);
    assert.deepEqual(indices, searchOnce(queries, targets, 2).indices);
    held.push(bytes.held - start);
  }
  index.dispose();
  assert.ok(Math.max(...held) < 1.1 * held[0], `${held}`);
  assert.equal(bytes.held, start);
});

test("training reuses its buffers from step to step, and frees them when it ends", async () => {
  const start = { ...bytes };
  const steps: (typeof bytes)[] = [];
  const loss: TrainOptions["loss"] = (...all) => {
    steps.push({ ...bytes });
    return standardBert.loss(...all);
  };
  const fourSteps = { layers: 1, batchTokens: 64, tokens: 256, evaluations: 1 };
  await trainCharBert([latin, greek], { ...tiny, ...fourSteps, loss });
  const [third, fourth] = steps.slice(2);
  assert.ok(fourth.held <= third.held, `${third.held}, then ${fourth.held}`);
  assert.ok(fourth.made - third.made < 0.1 * (third.held - start.held));
  assert.equal(bytes.held, start.held);
});
