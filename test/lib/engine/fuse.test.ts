import assert from "node:assert/strict";
import { before, test } from "node:test";
import * as tf from "@tensorflow/tfjs";
import fc from "fast-check";
import { addon } from "../../../lib/engine/addon";
import { startEngine } from "../../../lib/engine/backend";
import { compile } from "../../../lib/engine/graph";
import { trace } from "../../../lib/engine/trace";

before(startEngine);

type Tensors = Record<string, tf.Tensor>;
const normal = (shape: number[], seed: number) => tf.randomNormal(shape, 0, 1, "float32", seed);

// Each keeps its numbers near 1. The last four end a chain.
const STEPS: ((a: tf.Tensor, b: tf.Tensor) => tf.Tensor)[] = [
  (a, b) => a.add(b).mul(0.7),
  (a, b) => a.sub(b).mul(0.7),
  (a, b) => a.mul(b.erf()),
  (a, b) => a.div(b.square().add(1)),
  (a, b) => b.square().add(1).rsqrt().mul(a),
  (a) => a.square().add(1).sqrt(),
  (a) => a.erf().exp(),
  (a) => a.softmax(),
  (a, b) => a.sub(b.mean(-1, true)),
  (a, b) => b.sum(-1, true).div(b.shape.at(-1)!).sub(a),
  (a) => a.flatten().mul(0.5).reshape(a.shape),
  (a, b) => a.add(b.sum([0, 1]).div(b.size)),
  (a, b) => a.add(b.mean(1, true)),
  (a) => a.tanh(),
  (a, b) => a.sub(b.sum().div(b.size)),
];

function assertAsEager(body: (inputs: Tensors) => Tensors, inputs: Tensors, share = 2e-4) {
  const graph = compile(body);
  const given = Object.values(inputs).map((tensor) => tensor.dataSync().slice());
  const [fused, eager] = [graph.run(inputs), body(inputs)];
  graph.dispose();
  for (const [name, expected] of Object.entries(eager)) {
    assert.deepEqual(fused[name].shape, expected.shape);
    const gap = fused[name]
      .sub(expected)
      .abs()
      .max()
      .div(expected.abs().max().add(1))
      .dataSync()[0];
    assert.ok(gap < share, `${name} is off by ${gap}`);
  }
  assert.deepEqual(
    Object.values(inputs).map((tensor) => tensor.clone().add(0).dataSync()),
    given,
  );
}

test("random programs and their gradients give the same fused as eager", (t) => {
  if (!addon()) return t.skip("no addon");
  const size = (max: number) => fc.integer({ min: 1, max });
  const program = fc.array(fc.tuple(fc.nat(STEPS.length - 1), fc.nat(), fc.nat()), {
    minLength: 2,
    maxLength: 9,
  });
  const check = (shape: number[], steps: number[][]) => {
    const run = (x: tf.Tensor, bias: tf.Tensor) => {
      const made = [x, x.add(bias)];
      for (const [step, a, b] of steps)
        made.push(STEPS[step](made[a % made.length], made[b % made.length]));
      return made.slice(-3);
    };
    const body = ({ x, bias }: Tensors) => {
      const loss = (x: tf.Tensor, bias: tf.Tensor) => tf.addN(run(x, bias)).mul(x.add(bias)).sum();
      const [byX, byBias] = tf.grads(loss)([x, bias]);
      const [early, , last] = run(x, bias);
      return { early, last, byX, byBias };
    };
    tf.tidy(() => assertAsEager(body, { x: normal(shape, 1), bias: normal(shape.slice(-1), 2) }));
  };
  fc.assert(fc.property(fc.tuple(size(5), size(300), size(70)), program, check), {
    seed: 1,
    numRuns: 40,
  });
});

test("exp, erf and softmax hold far from 0, and NaN stays NaN", (t) => {
  if (!addon()) return t.skip("no addon");
  const values = [-Infinity, -1e9, -80, -5, -1e-6, 0, 0.12, 0.13, 80, 88.7, 1e9, NaN];
  const x = tf.tensor2d(values, [6, 2]);
  const body = ({ x }: Tensors) => ({ exp: x.exp(), erf: x.erf(), softmax: x.softmax() });
  const graph = compile(body);
  const fused: Tensors = graph.run({ x });
  for (const [name, tensor] of Object.entries(body({ x }))) {
    const found = fused[name].dataSync();
    tensor.dataSync().forEach((expected, at) => {
      const isClose = Math.abs(found[at] - expected) < 3e-6 * Math.abs(expected);
      assert.ok(isClose || Object.is(found[at], expected), `${name}(${values[at]}) = ${found[at]}`);
    });
  }
  graph.dispose();
});

test("a layer norm that is written out becomes one operation", (t) => {
  if (!addon()) return t.skip("no addon");
  const body = ({ x, gain }: Tensors) => {
    const centred = x.sub(x.mean(-1, true));
    return { y: centred.mul(centred.square().mean(-1, true).add(1e-5).rsqrt()).mul(gain) };
  };
  const { savedModel } = trace(body, { x: normal([9, 4], 1), gain: normal([4], 2) });
  const operations = [...savedModel.matchAll(/op:"(\w+)"/g)].map(([, name]) => name);
  assert.deepEqual(
    operations.filter((name) => !["Const", "Placeholder", "Reshape"].includes(name)),
    ["FusedRows"],
  );
});
