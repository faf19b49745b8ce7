import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import * as tf from "@tensorflow/tfjs";
import type { CharBert } from "../../../../lib/letters/bert/char-bert";
import { loadCharBert } from "../../../../lib/letters/bert/checkpoint";
import { weightsOf } from "../../../../lib/letters/bert/parameters";
import { createDropout, dropoutPatterns, pickPatterns } from "../../../../lib/letters/bert/dropout";
import { lossAndGradient } from "../../../../lib/letters/bert/gradient";
import { bertTensors, tokenVectors } from "../../../../lib/letters/bert/inference";
import { forward } from "../../../../lib/letters/bert/model";
import { layOut } from "../../../../lib/letters/bert/packing";
import { decodeSafetensors } from "../../../../lib/io/formats/safetensors";
import { batchTensors, createLearner } from "../../../../lib/letters/bert/training-step";
import { createRandom } from "../../../../lib/core/random";
import { compile } from "../../../../lib/engine/graph";
import { FIXTURES, largestGap } from "./helpers";

const reference = decodeSafetensors(readFileSync(join(FIXTURES, "reference.safetensors")));
const expected = (name: string) => reference.tensors.get(name)!.values;
const words: { ids: number[]; hidden: Record<string, number> }[] = JSON.parse(
  reference.metadata.words,
);

// Hugging Face had a padded row for each word. Here two words share a row, and a slot is spare.
const packed = layOut([[words[0].ids, words[1].ids], [words[2].ids]], 16);
const chosen = packed.placed.flatMap(({ at }, index) =>
  Object.entries(words[index].hidden).map(([offset, label]) => [at + Number(offset), label]),
);
const batch = {
  ...packed,
  targets: Int32Array.from([...chosen.map(([at]) => at), 0]),
  labels: Int32Array.from([...chosen.map(([, label]) => label), 0]),
  shares: Float32Array.from([...chosen.map(() => 1 / chosen.length), 0]),
};

let model: CharBert;
before(async () => {
  model = await loadCharBert(join(FIXTURES, "model-v1"));
});

test("logits match Hugging Face's BertForMaskedLM to 1e-4", () => {
  const tensors = batchTensors(batch);
  const { logits } = forward(tensors, bertTensors(model), tensors.targets);
  const scores = logits.slice(0, chosen.length).dataSync();
  assert.ok(largestGap(scores, expected("logits")) < 1e-4);
});

test("the loss and every gradient match Hugging Face's to 1e-4", () => {
  const { loss, gradient } = lossAndGradient(bertTensors(model), batchTensors(batch));
  assert.ok(largestGap(loss.dataSync(), expected("loss")) < 1e-4);
  const gradients = weightsOf({ ...model, parameters: gradient.dataSync<"float32">() });
  for (const [name, { values }] of gradients) {
    assert.ok(largestGap(values, expected(`gradient.${name}`)) < 1e-4, name);
  }
});

test("the vectors of each layer match Hugging Face's hidden states", () => {
  const tokens = words[2].ids.map((id) => model.vocabulary[id]);
  const states = [0, 1, 2].flatMap((layer) => tokenVectors(model, [tokens], layer).flat(2));
  assert.ok(largestGap(states, expected("states")) < 1e-4);
});

for (const graph of [true, false]) {
  test(`three ${graph ? "graph" : "eager"} steps match PyTorch's AdamW with clipping`, async () => {
    const [mean, square] = [0, 0].map(() => new Float32Array(model.parameters.length));
    // Over four steps, half of them warm-up, the rates start 0.01, 0.02, 0.02.
    const settings = { learningRate: 0.02, warmUp: 0.5, steps: 4, weightDecay: 0.1, clip: 0.5 };
    const random = createRandom(1);
    const start = { parameters: model.parameters, mean, square };
    const learner = createLearner(model.config, start, { ...settings, graph }, random);
    for (const step of [0, 1, 2]) await learner.step(step, batch, random);
    for (const [name, { values }] of weightsOf({ ...model, ...(await learner.state()) })) {
      // A key's bias cannot change the softmax, so Adam only magnifies rounding noise there.
      if (name.endsWith("key.bias")) continue;
      assert.ok(largestGap(values, expected(`trained.${name}`)) < 1e-4, name);
    }
    learner.dispose();
  });
}

test("a compiled dropout draws a new mask at each step and site, and keeps the mean", () => {
  const random = createRandom(1);
  const patterns = dropoutPatterns(0.25, random);
  const masks = compile((inputs: Record<"patterns" | "picks", tf.Tensor>) => {
    const dropout = createDropout(inputs.patterns, inputs.picks);
    return { first: dropout(tf.ones([100, 99])), second: dropout(tf.ones([100, 99])) };
  });
  const drawn = [0, 1].flatMap(() => {
    const picks = tf.tensor1d(pickPatterns(20_000, random), "int32");
    return Object.values(masks.run({ patterns, picks }));
  });
  masks.dispose();
  const meanOf = (x: tf.Tensor) => x.mean().dataSync()[0];
  drawn.forEach((mask, index) => {
    assert.ok(Math.abs(meanOf(mask) - 1) < 0.03);
    assert.ok(Math.abs(meanOf(mask.equal(0)) - 0.25) < 0.02);
    // Independent masks agree with probability 0.25² + 0.75².
    for (const other of drawn.slice(0, index)) {
      assert.ok(Math.abs(meanOf(mask.equal(other)) - 0.625) < 0.02);
    }
  });
});
