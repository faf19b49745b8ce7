import assert from "node:assert/strict";
import { before, test } from "node:test";
import * as tf from "@tensorflow/tfjs";
import fc from "fast-check";
import { Matrix, SingularValueDecomposition } from "ml-matrix";
import type { FloatMatrix } from "../../lib/core/matrix";
import { createRandom } from "../../lib/core/random";
import { crossProduct, multiply, takeRows, zeroMatrix } from "../../lib/engine/algebra";
import { startEngine } from "../../lib/engine/backend";
import { NeighbourIndex, nearestNeighbours, searchOnce } from "../../lib/engine/neighbours";
import { nearestOrthogonal, svd, turnToward } from "../../lib/engine/svd";

before(startEngine);

function randomMatrix(rows: number, columns: number, seed = 1): FloatMatrix {
  return { rows, columns, data: new Float32Array(rows * columns).map(createRandom(seed).normal) };
}

const precise = ({ rows, columns, data }: FloatMatrix): Matrix =>
  Matrix.from1DArray(rows, columns, data);

function assertClose(actual: Matrix, expected: Matrix, tolerance = 1e-5): void {
  const error = Matrix.sub(actual, expected).abs().max();
  assert.ok(error < tolerance, `off by ${error}`);
}

function bruteForce(queries: FloatMatrix, targets: FloatMatrix, k: number): number[] {
  const scores = precise(queries).mmul(precise(targets).transpose()).to2DArray();
  return scores.flatMap((row) =>
    [...row.keys()].sort((a, b) => row[b] - row[a] || a - b).slice(0, k),
  );
}

/** Small whole numbers: their products are exact, and tie often. */
function wholeMatrix(rows: number, columns: number, seed: number): FloatMatrix {
  const matrix = randomMatrix(rows, columns, seed);
  return { ...matrix, data: matrix.data.map((value) => Math.round(2 * value)) };
}

test("products equal ml-matrix's, across blocks of rows", () => {
  const [a, b, c] = [randomMatrix(4100, 5), randomMatrix(5, 3, 2), randomMatrix(4100, 3, 3)];
  assertClose(precise(multiply(a, b)), precise(a).mmul(precise(b)));
  assertClose(precise(crossProduct(a, c)), precise(a).transpose().mmul(precise(c)), 1e-3);
});

test("a cross-product can pair chosen rows", () => {
  const [a, b] = [randomMatrix(9, 4), randomMatrix(7, 4, 2)];
  const [left, right] = [Int32Array.of(8, 0, 0), Int32Array.of(1, 6, 2)];
  const expected = precise(takeRows(a, left))
    .transpose()
    .mmul(precise(takeRows(b, right)));
  assertClose(precise(crossProduct(a, b, left, right)), expected);
});

test("a product of no rows is empty, and one of unfit shapes is refused", () => {
  assert.deepEqual(multiply(zeroMatrix(0, 2), zeroMatrix(2, 3)), zeroMatrix(0, 3));
  assert.throws(() => multiply(zeroMatrix(1, 2), zeroMatrix(3, 3)), /1 × 2 by 3 × 3/);
});

test("an SVD multiplies back to its matrix, whether square, tall or wide", () => {
  for (const matrix of [randomMatrix(20, 20), randomMatrix(12, 5), randomMatrix(5, 12)]) {
    const { u, values, v } = svd(matrix);
    assertClose(
      precise(u)
        .mulRowVector([...values])
        .mmul(precise(v).transpose()),
      precise(matrix),
    );
    assert.deepEqual(
      [...values],
      [...values].sort((a, b) => b - a),
    );
  }
});

test("the nearest orthogonal matrix is U Vᵀ, and turning toward it comes close", () => {
  const matrix = randomMatrix(24, 24);
  const parts = new SingularValueDecomposition(precise(matrix));
  const expected = parts.leftSingularVectors.mmul(parts.rightSingularVectors.transpose());
  const nearest = nearestOrthogonal(matrix);
  assertClose(precise(nearest), expected);
  assertClose(precise(turnToward(matrix, nearest)), expected, 1e-4);
  const turned = precise(turnToward(matrix, nearestOrthogonal(randomMatrix(24, 24, 2))));
  assertClose(turned, expected, 0.01);
  assertClose(turned.transpose().mmul(turned), Matrix.eye(24));
});

test("of a singular matrix it is still orthogonal, and the seed decides only what the matrix leaves open", () => {
  const matrix = zeroMatrix(30, 30);
  const low = crossProduct(randomMatrix(4, 20), randomMatrix(4, 20, 2));
  low.data.forEach((value, at) => (matrix.data[Math.floor(at / 20) * 30 + (at % 20)] = value));
  const w = precise(nearestOrthogonal(matrix));
  assertClose(w.transpose().mmul(w), Matrix.eye(30));
  const other = precise(nearestOrthogonal(matrix, 1));
  assert.ok(Matrix.sub(w, other).abs().max() > 0.1);
  assertClose(precise(matrix).transpose().mmul(w), precise(matrix).transpose().mmul(other), 1e-4);
});

test("neighbours are those of a full sort, with ties going to the lower row", () => {
  const size = (max: number): fc.Arbitrary<number> => fc.integer({ min: 1, max });
  fc.assert(
    fc.property(size(9), size(150), size(6), size(40), size(1e6), (rows, count, width, k, seed) => {
      const [queries, targets] = [wholeMatrix(rows, width, seed), wholeMatrix(count, width, -seed)];
      assert.deepEqual(
        [...searchOnce(queries, targets, k).indices],
        bruteForce(queries, targets, k),
      );
    }),
    { seed: 1, numRuns: 60 },
  );
});

test("neighbours are exact across tiles, also where most targets end in zeros", async () => {
  const [few, many] = [wholeMatrix(30, 8, 1), wholeMatrix(9001, 8, 2)];
  for (let row = 0; row < many.rows; row++)
    if (row % 9) many.data.fill(0, row * 8 + 5, row * 8 + 8);
  const held = tf.memory().numTensors;
  assert.deepEqual([...searchOnce(few, many, 7).indices], bruteForce(few, many, 7));
  const { indices } = await nearestNeighbours(many, few, { k: 2 });
  assert.deepEqual([...indices], bruteForce(many, few, 2));
  assert.equal(tf.memory().numTensors, held);
});

test("screening in bfloat16 finds the exact neighbours, even among targets that it rounds to one", async (t) => {
  if ((await startEngine()) !== "native") return t.skip("WebAssembly has no bfloat16");
  const [queries, targets] = [wholeMatrix(40, 8, 1), wholeMatrix(5001, 8, 2)];
  // Still exact in float32, but with more digits than bfloat16 keeps.
  const noise = wholeMatrix(5001, 8, 3).data;
  targets.data.forEach((value, at) => (targets.data[at] = 1000 * Math.sign(value) + noise[at]));
  queries.data.fill(0, 0, 8);
  const held = tf.memory().numTensors;
  const index = new NeighbourIndex(targets, { screened: true });
  for (const k of [1, 16]) {
    assert.deepEqual([...index.search(queries, k).indices], bruteForce(queries, targets, k));
  }
  index.dispose();
  assert.equal(tf.memory().numTensors, held);
});

test("padding never wins when every score is negative", () => {
  const targets = { rows: 33, columns: 1, data: new Float32Array(33).map((_, row) => row - 40) };
  const { indices, scores } = searchOnce(
    { rows: 1, columns: 1, data: Float32Array.of(1) },
    targets,
    2,
  );
  assert.deepEqual([...indices, ...scores], [32, 31, -8, -9]);
});
