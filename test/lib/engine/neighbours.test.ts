import assert from "node:assert/strict";
import { before, test } from "node:test";
import * as tf from "@tensorflow/tfjs";
import fc from "fast-check";
import type { FloatMatrix } from "../../../lib/core/matrix";
import { addon } from "../../../lib/engine/addon";
import { startEngine } from "../../../lib/engine/backend";
import { Int8Search } from "../../../lib/engine/int8-neighbours";
import { TopK } from "../../../lib/engine/top-k";
import {
  byWidth,
  NeighbourIndex,
  nearestNeighbours,
  searchOnce,
} from "../../../lib/engine/neighbours";
import { TiledSearch } from "../../../lib/engine/tiled-neighbours";
import { precise, randomMatrix } from "./matrices";

before(startEngine);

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

/** Holds tfjs's search, and the addon's on each instruction set of this processor, to brute force. */
function assertAllExact(queries: FloatMatrix, targets: FloatMatrix, k: number): void {
  const sets = addon()?.instructionSets ?? [];
  const expected = bruteForce(queries, targets, k);
  for (const [at, name] of [...sets, "tfjs"].entries()) {
    const search = new (name === "tfjs" ? TiledSearch : Int8Search)(targets, byWidth(targets), at);
    const best = new TopK(queries.rows, Math.min(k, targets.rows));
    search.fill(best, queries);
    search.dispose();
    assert.deepEqual([...best.indices], expected, name);
  }
}

test("neighbours are those of a full sort, with ties going to the lower row", () => {
  const size = (max: number): fc.Arbitrary<number> => fc.integer({ min: 1, max });
  fc.assert(
    fc.property(
      size(40),
      size(150),
      size(140),
      size(40),
      size(1e6),
      (rows, count, width, k, seed) => {
        const [queries, targets] = [
          wholeMatrix(rows, width, seed),
          wholeMatrix(count, width, -seed),
        ];
        assertAllExact(queries, targets, k);
      },
    ),
    { seed: 1, numRuns: 60 },
  );
});

test("neighbours are exact across tiles, also where most targets end in zeros", async () => {
  const [few, many] = [wholeMatrix(30, 8, 1), wholeMatrix(9001, 8, 2)];
  for (let row = 0; row < many.rows; row++)
    if (row % 9) many.data.fill(0, row * 8 + 5, row * 8 + 8);
  const held = tf.memory().numTensors;
  assertAllExact(few, many, 7);
  const { indices } = await nearestNeighbours(many, few, { k: 2 });
  assert.deepEqual([...indices], bruteForce(many, few, 2));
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

test("neighbours are exact among targets that 8 bits round to one, and for a query of zeros", () => {
  const [queries, targets] = [wholeMatrix(40, 8, 1), wholeMatrix(5001, 8, 2)];
  const noise = wholeMatrix(5001, 8, 3).data;
  targets.data.forEach((value, at) => (targets.data[at] = 1000 * Math.sign(value) + noise[at]));
  queries.data.fill(0, 0, 8);
  for (const k of [1, 16]) assertAllExact(queries, targets, k);
});

test("no sum overflows where every number is at its largest, and vectors meet themselves", () => {
  const signs = randomMatrix(200, 300);
  signs.data.forEach((value, at) => (signs.data[at] = at < 3000 ? 1 : Math.sign(value)));
  assertAllExact(signs, signs, 12);
  assertAllExact({ ...signs, data: signs.data.map((sign) => -sign) }, signs, 12);
});

test("targets of very different lengths are ranked as by brute force", () => {
  const targets = wholeMatrix(900, 70, 2);
  targets.data.forEach((value, at) => (targets.data[at] = value * 4 ** (Math.floor(at / 70) % 30)));
  assertAllExact(wholeMatrix(20, 70, 1), targets, 200);
});

test("the addon refuses queries of another width, and an index that was freed", (t) => {
  if (!addon()?.instructionSets.length) return t.skip("no addon searches here");
  const index = new NeighbourIndex(randomMatrix(5, 4));
  assert.throws(() => index.search(randomMatrix(2, 3), 1), /2 queries of 4 numbers/);
  index.dispose();
  assert.throws(() => index.search(randomMatrix(2, 4), 1), /freed/);
});

test("numbers in a Float64Array, as untyped code may pass, are read as numbers", () => {
  const [queries, targets] = [wholeMatrix(9, 6, 1), wholeMatrix(50, 6, 2)];
  const wide = (matrix: FloatMatrix) => ({
    ...matrix,
    data: Float64Array.from(matrix.data) as never,
  });
  assert.deepEqual(
    [...searchOnce(queries, wide(targets), 3).indices],
    bruteForce(queries, targets, 3),
  );
});

test("copies of a target tie to the lowest row, whatever the widths of the others", (t) => {
  if (!addon()?.instructionSets.length) return t.skip("no addon searches here");
  const targets = randomMatrix(64, 340);
  targets.data.fill(0, 300, 340);
  for (let row = 1; row < 40; row++) targets.data.copyWithin(row * 340, 0, 340);
  const { indices } = searchOnce(randomMatrix(200, 340, 2), targets, 1);
  assert.deepEqual([...new Set(indices.filter((row) => row < 40))], [0]);
});
