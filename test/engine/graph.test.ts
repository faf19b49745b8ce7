import assert from "node:assert/strict";
import { before, test } from "node:test";
import * as tf from "@tensorflow/tfjs";
import { Matrix } from "ml-matrix";
import { startEngine } from "../../lib/engine/backend";
import { compile } from "../../lib/engine/graph";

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
