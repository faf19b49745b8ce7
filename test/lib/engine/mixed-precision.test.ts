import assert from "node:assert/strict";
import { before, test } from "node:test";
import * as tf from "@tensorflow/tfjs";
import fc from "fast-check";
import { Matrix } from "ml-matrix";
import { addon } from "../../../lib/engine/addon";
import { startEngine } from "../../../lib/engine/backend";
import { compile } from "../../../lib/engine/graph";
import {
  chainsGainByBfloat16,
  fastestPrecision,
  type Precision,
} from "../../../lib/engine/mixed-precision";

before(startEngine);

const hasInt16 = () => addon()?.instructionSets.includes("avx2");
const normal = (shape: number[], seed: number) => tf.randomNormal(shape, 0, 1, "float32", seed);

function inInt16(a: tf.Tensor, b: tf.Tensor, [flipA, flipB] = [false, false], branches = 1) {
  const graph = compile(
    ({ a, b }: Record<string, tf.Tensor>) => ({ product: tf.matMul(a, b, flipA, flipB) }),
    { precision: "int16", branches },
  );
  const inputs = { a: flipA ? a.transpose() : a, b: flipB ? b.transpose() : b };
  const product = graph.run(inputs).product.arraySync() as number[][];
  graph.dispose();
  return product;
}

test("an int16 product is near the float64 one, for any shape, transposition and scale of rows", (t) => {
  if (!hasInt16()) return t.skip("this processor has no AVX2");
  const size = fc.integer({ min: 1, max: 210 });
  const flips = fc.tuple(fc.boolean(), fc.boolean());
  const property = fc.property(size, size, size, flips, (rows, depth, columns, flipped) => {
    const a = normal([rows, depth], 1).mul(normal([rows, 1], 2).mul(5).exp());
    const b = normal([depth, columns], 3).mul(normal([1, columns], 4).mul(5).exp());
    const [left, right] = [a, b].map((one) => new Matrix(one.arraySync() as number[][]));
    const errors = left.mmul(right).sub(inInt16(a, b, flipped));
    errors.divColumnVector(left.to2DArray().map((row) => Math.hypot(...row)));
    errors.divRowVector(
      right
        .transpose()
        .to2DArray()
        .map((column) => Math.hypot(...column)),
    );
    assert.ok(errors.to1DArray().every((error) => Math.abs(error) < 1e-4));
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test("an int16 product holds the largest sums, keeps zeros, and passes NaN and Infinity on", (t) => {
  if (!hasInt16()) return t.skip("this processor has no AVX2");
  const rows = [-1, 0, NaN, Infinity].map((value) => Array(4096).fill(value));
  for (const flip of [false, true]) {
    const [sum, ...others] = inInt16(tf.tensor(rows), tf.ones([4096, 1]), [flip, flip]).flat();
    assert.ok(Math.abs(sum + 4096) < 0.01, `${sum}`);
    assert.deepEqual(others, [0, NaN, NaN]);
  }
});

test("an int16 product does not depend on the number of threads", (t) => {
  if (!hasInt16()) return t.skip("this processor has no AVX2");
  const [a, b] = [normal([500, 200], 1), normal([200, 300], 2)];
  assert.deepEqual(inInt16(a, b), inInt16(a, b, [false, false], 1000));
});

test("an int16 product's threads keep no memory", (t) => {
  if (!hasInt16()) return t.skip("this processor has no AVX2");
  const graph = compile(({ a, b }: Record<string, tf.Tensor>) => ({ product: a.matMul(b) }), {
    precision: "int16",
    branches: 1 / 4,
  });
  const inputs = { a: tf.ones([384, 8192]), b: tf.ones([8192, 16]) };
  const megabytesAfter = (runs: number) => {
    for (let run = 0; run < runs; run++) tf.dispose(graph.run(inputs));
    return process.memoryUsage.rss() / 2 ** 20;
  };
  const before = megabytesAfter(20);
  // A leak would be 1.5 MB for each thread of each run.
  assert.ok(megabytesAfter(300) - before < 100);
  graph.dispose();
});

/** To the nearest number of 8 significant bits. */
function toBfloat16(value: number) {
  const unit = 2 ** (Math.floor(Math.log2(Math.abs(value))) - 7);
  const steps = value / unit;
  return unit * (Math.abs(steps % 1) === 0.5 ? 2 * Math.round(steps / 2) : Math.round(steps));
}

test("a chain's product in bfloat16 is the exact one of its rounded factors, in any layout", (t) => {
  if (!chainsGainByBfloat16()) return t.skip("this processor's chains stay in float32");
  const [size, flag] = [fc.integer({ min: 1, max: 70 }), fc.boolean()];
  const layouts = fc.tuple(fc.tuple(size, size, size), flag, flag, flag);
  const property = fc.property(layouts, ([[rows, depth, columns], flipA, flipB, isStack]) => {
    // No chain takes this one.
    fc.pre(isStack || !flipA || !flipB);
    const stack = isStack ? [3] : [];
    const a = normal([...stack, ...(flipA ? [depth, rows] : [rows, depth])], 1);
    const b = normal([...stack, ...(flipB ? [columns, depth] : [depth, columns])], 2);
    const body = ({ a, b }: Record<string, tf.Tensor>) => ({ c: tf.matMul(a, b, flipA, flipB) });
    const rounded = (x: tf.Tensor) => tf.tensor(x.dataSync<"float32">().map(toBfloat16), x.shape);
    const graph = compile(body, { precision: "bfloat16" });
    const gap = graph.run({ a, b }).c.sub(body({ a: rounded(a), b: rounded(b) }).c);
    graph.dispose();
    assert.ok(gap.dataSync().every((error) => Math.abs(error) < 1e-4));
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

const ERRORS: [Precision, number, number][] = [
  ["bfloat16", 1e-4, 2 ** -7],
  ["int16", 1e-6, 2 ** -12],
];
for (const [precision, least, most] of ERRORS) {
  test(`gradients are taken in ${precision} too`, (t) => {
    const isAtHand = precision === "int16" ? hasInt16() : fastestPrecision() === precision;
    if (!isAtHand) return t.skip(`this processor has no ${precision} products`);
    const body = ({ x }: { x: tf.Tensor }) => ({
      gradient: tf.grad((x) => x.matMul(x, false, true).square().sum())(x),
    });
    // Too large for a chain.
    const x = normal([200, 200], 1);
    const graph = compile(body, { precision });
    const [rounded, exact] = [graph.run({ x }).gradient, body({ x }).gradient];
    const error = rounded.sub(exact).norm().div(exact.norm()).arraySync() as number;
    assert.ok(error > least && error < most, `${error}`);
    graph.dispose();
  });
}
