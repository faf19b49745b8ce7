import assert from "node:assert/strict";
import { before, test } from "node:test";
import { Matrix, SingularValueDecomposition } from "ml-matrix";
import {
  crossProduct,
  dotPairs,
  multiply,
  takeRows,
  trim,
  untrimmed,
  usedWidths,
  zeroMatrix,
} from "../../../lib/engine/algebra";
import { startEngine } from "../../../lib/engine/backend";
import { nearestOrthogonal, svd, turnToward } from "../../../lib/engine/svd";
import { precise, randomMatrix } from "./matrices";

before(startEngine);

function assertClose(actual: Matrix, expected: Matrix, tolerance = 1e-5): void {
  const error = Matrix.sub(actual, expected).abs().max();
  assert.ok(error < tolerance, `off by ${error}`);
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

test("the products of chosen pairs are entries of A Bᵀ, also where rows end in zeros", () => {
  const [a, b] = [randomMatrix(30, 37), randomMatrix(50, 37, 2)];
  for (let row = 0; row < b.rows; row++) b.data.fill(0, row * 37 + row, (row + 1) * 37);
  const aRows = new Int32Array(1500).map((_, at) => at / 50);
  const bRows = aRows.map((_, at) => at % 50);
  const data = dotPairs(a, aRows, b, bRows, usedWidths(b));
  assertClose(precise({ rows: 30, columns: 50, data }), precise(a).mmul(precise(b).transpose()));
});

test("a trimmed matrix holds no trailing zeros, and reads as the whole one does", () => {
  const whole = randomMatrix(8, 6);
  for (let row = 0; row < 6; row++) whole.data.fill(0, row * 6 + row, (row + 1) * 6);
  whole.data[7 * 6 + 2] = 0;
  const trimmed = trim(whole);
  assert.deepEqual([...usedWidths(trimmed)], [1, 1, 2, 3, 4, 5, 6, 6]);
  assert.equal(trimmed.values.length, 28);
  assert.deepEqual(untrimmed(trimmed), whole);
  const rows = Int32Array.of(7, 0, 2, 2, 5);
  assert.deepEqual(takeRows(trimmed, rows, 4), takeRows(whole, rows, 4));
  assert.deepEqual(
    crossProduct(trimmed, whole, rows, rows),
    crossProduct(whole, whole, rows, rows),
  );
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
