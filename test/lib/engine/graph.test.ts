import assert from "node:assert/strict";
import { before, test } from "node:test";
import * as tf from "@tensorflow/tfjs";
import { Matrix } from "ml-matrix";
import { startEngine } from "../../../lib/engine/backend";
import { compile } from "../../../lib/engine/graph";

before(() => startEngine());

test("a compiled function follows new values and new shapes, and leaks nothing", () => {
  const tensors = tf.memory().numTensors;
  const rowSums = compile(({ x }: { x: tf.Tensor }) => ({ sums: x.mul([1, 10]).sum(1) }));
  const run = (rows: number[][]) =>
    tf.tidy(() => rowSums.run({ x: tf.tensor(rows) }).sums.arraySync());
  assert.deepEqual(run([[1, 2]]), [21]);
  assert.deepEqual(run([[3, 4]]), [43]);
  assert.deepEqual(
    run([
      [1, 0],
      [0, 1],
    ]),
    [1, 10],
  );
  rowSums.dispose();
  assert.equal(tf.memory().numTensors, tensors);
});

test("the operations that a hand-written model is likely to use agree in a graph", (t) => {
  if (tf.getBackend() !== "tensorflow") return t.skip("WebAssembly has no graphs");
  const operations: ((x: tf.Tensor) => tf.Tensor)[] = [
    (x) => tf.where(x.greaterEqual(0), x, tf.fill(x.shape, -Infinity)).exp(),
    (x) => x.relu().add(x.elu()).add(x.tanh()).add(x.sigmoid()).add(x.softplus()),
    (x) => x.leakyRelu(0.1).add(x.clipByValue(-0.5, 0.5)).add(x.abs().pow(1.5)),
    (x) => x.sub(x.max(1, true)).div(tf.moments(x, 1, true).variance.sqrt()),
    (x) => x.logSumExp(1).add(x.norm(2, 1)).add(x.min(1)),
    (x) =>
      tf
        .concat(tf.split(x, 2, 1).reverse(), 1)
        .reverse(0)
        .cumsum(1),
    (x) =>
      x
        .mul(tf.range(0, 4).sin())
        .mul(tf.linalg.bandPart(tf.ones([4, 4]), -1, 0))
        .add(tf.eye(4)),
    (x) =>
      x
        .pad([
          [1, 0],
          [0, 0],
        ])
        .slice(0, 4)
        .maximum(0.1),
    (x) => tf.stack(tf.unstack(x), 1).mul(tf.onesLike(x)).add(tf.zerosLike(x)),
    (x) => x.gather(tf.tensor1d([2, 0], "int32")).squaredDifference(1),
    (x) => tf.losses.softmaxCrossEntropy(tf.eye(4), x, undefined, 0.1),
  ];
  for (const operation of operations) {
    const body = ({ x }: { x: tf.Tensor }) => ({
      value: operation(x),
      gradient: tf.grad((x) => operation(x).square().sum())(x),
    });
    const graph = compile(body);
    for (const seed of [1, 2]) {
      const x = tf.randomNormal([4, 4], 0, 1, "float32", seed);
      const [traced, eager] = [graph.run({ x }), body({ x })];
      for (const name of ["value", "gradient"] as const) {
        tf.test_util.expectArraysClose(traced[name].dataSync(), eager[name].dataSync(), 1e-3);
      }
    }
    graph.dispose();
  }
});

test("products with either side transposed agree with ml-matrix, and leak nothing", () => {
  const a = Matrix.from1DArray(2, 3, [1, 2, 3, 4, 5, 6]);
  const b = Matrix.from1DArray(3, 2, [1, 0, -1, 2, 3, 1]);
  const given = (m: Matrix, turned: boolean) => (turned ? m.transpose() : m).to2DArray();
  const held = tf.backend().numDataIds();
  for (const left of [false, true]) {
    for (const right of [false, true]) {
      const product = tf.tidy(() =>
        tf.matMul(given(a, left), given(b, right), left, right).arraySync(),
      );
      assert.deepEqual(product, a.mmul(b).to2DArray());
    }
  }
  assert.equal(tf.backend().numDataIds(), held);
});
