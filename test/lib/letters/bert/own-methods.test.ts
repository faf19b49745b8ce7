import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import * as tf from "@tensorflow/tfjs";
import { createRandom } from "../../../../lib/core/random";
import { startEngine } from "../../../../lib/engine/backend";
import {
  bertExample,
  bertTensors,
  characterSimilarity,
  contextualVectors,
  fillMask,
  loadCharBert,
  prepareText,
  saveCharBert,
  standardBert,
  trainCharBert,
  weightsOf,
  type Attention,
  type BertMethods,
  type CharBert,
  type Forward,
  type Loss,
  type Optimizer,
} from "../../../../entries/letters";
import { scratchFolder } from "../../../helpers";
import { greek, largestGap, latin, tiny, warningsOf } from "./helpers";

process.env.ORTHOLAB_CACHE = scratchFolder();

const text = prepareText([latin, greek], { maxLength: 6 });
const small = { ...tiny, layers: 1, learningRate: 0.02, evaluations: 1 };
const train = (options: Parameters<typeof trainCharBert>[1] = {}) =>
  trainCharBert(text, { ...small, ...options });
const losses = ({ curve }: CharBert) => curve.map(({ loss }) => loss);
const readings = (model: CharBert) => [
  characterSimilarity(model).values.flat(),
  contextualVectors(model, "source", "cab", { layer: 1 }).vectors.flat(),
  fillMask(model, "c_b").map(({ probability }) => probability),
];

const attention: Attention = (query, key, value, mask, dropout) => {
  const scores = tf.matMul(query, key, false, true).div(Math.sqrt(query.shape[3]!));
  return tf.matMul(dropout(tf.softmax(scores.add(mask))), value);
};
const loss: Loss = (logits, labels, shares) => {
  const right = tf.oneHot(labels, logits.shape[1]!).cast("float32");
  return tf.logSoftmax(logits).mul(right).sum(1).mul(shares).sum().neg();
};
const optimizer: Optimizer = (state, gradient, { step, rate, decay }) => {
  const mean = state.mean.mul(0.9).add(gradient.mul(0.1));
  const square = state.square.mul(0.999).add(gradient.square().mul(0.001));
  const unbiased = (x: tf.Tensor, beta: number) => x.div(tf.sub(1, tf.pow(beta, step)));
  const change = unbiased(mean, 0.9).div(unbiased(square, 0.999).sqrt().add(1e-8));
  const parameters = state.parameters.sub(change.add(state.parameters.mul(decay)).mul(rate));
  return { parameters, mean, square };
};
const forward: Forward = (tokens, bert) => standardBert.forward(tokens, bert);

const ownValue: Attention = (_query, _key, value) => value.mul(30);
const doubled: Forward = (tokens, bert) => {
  const { states, logits } = standardBert.forward(tokens, bert);
  return { states: states.map((state) => state.add(1)), logits: logits.mul(2) };
};

let standard: CharBert;
before(async () => {
  standard = await train();
});

test("the plain attention, forward pass, loss and AdamW train as the library's do", async () => {
  const options = { dropout: 0.1, clip: 0.3, weightDecay: 0.5 };
  const theirs = await train(options);
  for (const own of [
    { attention, loss, optimizer },
    { forward, optimizer: standardBert.optimizer },
  ]) {
    // Dropout is drawn for fewer tokens in the library's last layer, so `forward` goes without.
    const [mine, expected] =
      "forward" in own
        ? [await train(own), standard]
        : [await train({ ...options, ...own }), theirs];
    assert.ok(largestGap(losses(mine), losses(expected)) < 1e-4);
    assert.ok(largestGap(readings(mine).flat(), readings(expected).flat()) < 1e-3);
  }
});

test("a change to any one of them changes the model, in a graph as it does eagerly", async () => {
  const changes: BertMethods[] = [
    { attention: ownValue },
    { forward: doubled },
    { loss: (logits, labels, shares) => loss(logits, labels, shares).add(logits.square().mean()) },
    {
      optimizer: (state, gradient, { rate }) => ({
        ...state,
        parameters: state.parameters.sub(gradient.mul(rate)),
      }),
    },
  ];
  for (const change of changes) {
    const [traced, eager] = [await train(change), await train({ ...change, graph: false })];
    assert.ok(largestGap(readings(traced)[0], readings(standard)[0]) > 0.01);
    assert.ok(largestGap(losses(traced), losses(eager)) < 1e-4);
  }
});

test("evaluations stay cross-entropies under another loss", async () => {
  const shifted = await train({ loss: (...given) => loss(...given).add(100) });
  assert.ok(losses(shifted)[0] > 100);
  assert.ok(Math.abs(shifted.evaluations[0].training - standard.evaluations[0].training) < 1e-4);
});

test("a model is read with its own functions, from the cache too", async () => {
  for (const own of [{ attention: ownValue }, { forward: doubled }]) {
    const model = await train({ ...own, cache: true });
    const again = await train({ ...own, cache: true, onProgress: () => assert.fail("retrained") });
    assert.deepEqual(readings(again), readings(model));
    const asStandard = readings({ ...standard, parameters: model.parameters });
    readings(model).forEach((mine, at) => assert.ok(largestGap(mine, asStandard[at]) > 1e-3));
    const copy = { ...model, attention: undefined, forward: undefined };
    assert.throws(() => characterSimilarity(copy), /trained with its own .*Put it back/);
  }
});

test("an edit to a helper of the attention is not hidden by the cache", async () => {
  let scale = (x: tf.Tensor) => x.mul(30);
  const options = { cache: true, attention: ((_q, _k, value) => scale(value)) as Attention };
  const first = await train(options);
  scale = (x) => x.mul(-30);
  assert.notDeepEqual((await train(options)).parameters, first.parameters);
});

test("a saved model opens only with its own functions", async (t) => {
  const [folder, warnings] = [scratchFolder(), warningsOf(t)];
  const model = await train({ attention: ownValue });
  await saveCharBert(folder, model);
  await assert.rejects(loadCharBert(folder), /loadCharBert\(folder, \{ attention \}\)/);
  await assert.rejects(loadCharBert(folder, { forward }), /\{ attention \}/);
  assert.deepEqual(await loadCharBert(folder, { attention: ownValue }), model);
  assert.deepEqual(warnings, []);
  await loadCharBert(folder, { attention });
  assert.match(warnings.join(), /does not predict what it did when saved/);
  assert.notEqual(JSON.parse(readFileSync(join(folder, "config.json"), "utf8")).model_type, "bert");

  await saveCharBert(folder, standard);
  await assert.rejects(loadCharBert(folder, { attention }), /standard architecture/);
});

test("a run with its own attention resumes, but not after an edit", async () => {
  const checkpoint = scratchFolder();
  const stop = new AbortController();
  const options = { attention: ownValue, checkpoint };
  await assert.rejects(train({ ...options, signal: stop.signal, onProgress: () => stop.abort() }));
  async function firstStep(changes: BertMethods) {
    const steps: number[] = [];
    await train({ ...options, ...changes, onProgress: ({ done }) => void steps.push(done) });
    return steps[0];
  }
  assert.equal(await firstStep({ attention }), 1);
  assert.equal(await firstStep({}), 2);
});

test("what a graph would freeze is refused, and runs with graph: false", async (t) => {
  if ((await startEngine()) !== "native") return t.skip("WebAssembly has no graphs");
  const [outside, random] = [tf.scalar(2), createRandom(1)];
  const cases: [(value: tf.Tensor) => tf.Tensor, RegExp][] = [
    [(value) => value.mul(value.max().dataSync()[0]), /reads a tensor's values/],
    [(value) => value.mul(value.max().arraySync()), /reads a tensor's values/],
    [(value) => (void value.data(), value), /reads a tensor's values/],
    [(value) => tf.dropout(value, 0.5), /random numbers.*`dropout`/],
    [(value) => (Math.random() < 1e-9 ? value.neg() : value), /random numbers/],
    [(value) => value.mul(random.uniform()), /changes from call to call/],
    [(value) => value.mul(outside), /made outside/],
  ];
  for (const [change, message] of cases) {
    const options = { tokens: 128, attention: ((_q, _k, value) => change(value)) as Attention };
    const tensors = tf.memory().numTensors;
    await assert.rejects(train(options), {
      name: "InputError",
      message: new RegExp(`${message.source}.*graph: false`),
    });
    assert.equal(tf.memory().numTensors, tensors);
    await train({ ...options, graph: false });
  }
});

test("a wrong result, or an operation with no gradient, gets a message", async () => {
  const cases: [object, RegExp][] = [
    [
      { attention: (query: tf.Tensor) => query.sum(3) },
      /shape \[\d+,2,16,4\] from attention, got float32 \[\d+,2,16\]/,
    ],
    [{ attention: async (query: tf.Tensor) => query }, /from attention, got no tensor/],
    [{ attention: "linear" }, /"attention": expected a function/],
    [{ forward: () => tf.zeros([1]) }, /\{ states, logits \} from forward, with 2 states/],
    [
      { forward: ((...given) => ({ ...forward(...given), logits: tf.ones([2]) })) as Forward },
      /forward's logits/,
    ],
    [{ loss: (logits: tf.Tensor) => logits.sum(1) }, /shape \[\] from loss/],
    [{ loss: () => tf.scalar(1) }, /no gradient/],
    [
      { loss: (logits: tf.Tensor) => tf.topk(logits).values.sum() },
      /no gradient.*TopK.*customGrad/,
    ],
    [{ optimizer: (state: object) => ({ ...state, mean: 0 }) }, /optimizer's mean/],
  ];
  for (const [options, message] of cases) {
    await assert.rejects(train(options), { name: "InputError", message });
  }
});

test("the example is where training starts, and its gradient predicts a change in the loss", async () => {
  const { model, batch } = await bertExample(text, small);
  const unmoved = await train({ optimizer: (state) => state });
  assert.deepEqual(model.parameters, unmoved.parameters);
  assert.deepEqual(Object.keys(bertTensors(model).weights), [...weightsOf(model).keys()]);

  const at = (parameters: Float32Array) =>
    standardBert.gradient(bertTensors({ ...model, parameters }), batch);
  const [gradient, step] = [at(model.parameters).gradient.dataSync(), 1e-3];
  const [above, below] = [step, -step].map(
    (by) => at(model.parameters.map((x, i) => x + by * gradient[i])).loss.dataSync()[0],
  );
  const slope = (above - below) / (2 * step);
  assert.ok(Math.abs(slope / Math.hypot(...gradient) ** 2 - 1) < 0.02);
});
