// Dense products on the engine. Await `startEngine()` before any of them.
import * as tf from "@tensorflow/tfjs";
import type { FloatMatrix } from "../core/matrix";
import { ownCores } from "../core/processes";
import { addon, isReadable } from "./addon";

/** Tall matrices go to the engine in blocks, so that it never holds a second copy of one. */
const BLOCK_ROWS = 4096;

export const allRows = (count: number): Int32Array => new Int32Array(count).map((_, row) => row);

export function zeroMatrix(rows: number, columns: number): FloatMatrix {
  return { rows, columns, data: new Float32Array(rows * columns) };
}

/** Rows `start` up to `end`, sharing their memory with `matrix`. */
export function sliceRows(matrix: FloatMatrix, start: number, end: number): FloatMatrix {
  const { columns } = matrix;
  const data = matrix.data.subarray(start * columns, end * columns);
  return { rows: Math.max(0, Math.min(end, matrix.rows) - start), columns, data };
}

/** A matrix without the zeros that end its rows. Row i is values[offsets[i]] … values[offsets[i + 1] - 1]. */
export interface TrimmedMatrix {
  rows: number;
  columns: number;
  offsets: Float64Array;
  values: Float32Array;
}

/** A matrix that is read only by whole rows. */
export type Rows = FloatMatrix | TrimmedMatrix;

function rowOf(matrix: Rows, row: number): Float32Array {
  return "data" in matrix
    ? matrix.data.subarray(row * matrix.columns, (row + 1) * matrix.columns)
    : matrix.values.subarray(matrix.offsets[row], matrix.offsets[row + 1]);
}

export function trim(matrix: FloatMatrix): TrimmedMatrix {
  const { rows, columns } = matrix;
  const widths = usedWidths(matrix);
  const offsets = new Float64Array(rows + 1);
  widths.forEach((width, row) => (offsets[row + 1] = offsets[row] + width));
  const values = new Float32Array(offsets[rows]);
  widths.forEach((width, row) => values.set(rowOf(matrix, row).subarray(0, width), offsets[row]));
  return { rows, columns, offsets, values };
}

export function untrimmed(matrix: Rows): FloatMatrix {
  return "data" in matrix ? matrix : takeRows(matrix, allRows(matrix.rows));
}

/** A copy of the given rows, cut to their first `columns` values. */
export function takeRows(
  matrix: Rows,
  rows: ArrayLike<number>,
  columns: number = matrix.columns,
): FloatMatrix {
  const taken = zeroMatrix(rows.length, columns);
  for (let row = 0; row < rows.length; row++) {
    taken.data.set(rowOf(matrix, rows[row]).subarray(0, columns), row * columns);
  }
  return taken;
}

export function transpose({ rows, columns, data }: FloatMatrix): FloatMatrix {
  const turned = zeroMatrix(columns, rows);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      turned.data[column * rows + row] = data[row * columns + column];
    }
  }
  return turned;
}

/** Row `i` of `a` times row `j` of `b`, over their first `width` values. */
export function dotRows(
  a: FloatMatrix,
  i: number,
  b: FloatMatrix,
  j: number,
  width: number = a.columns,
): number {
  const left = a.data;
  const right = b.data;
  let p = (i * a.columns) | 0;
  let q = (j * b.columns) | 0;
  const end = (p + width) | 0;
  // Four sums, so that no addition waits for the one before it.
  let first = 0;
  let second = 0;
  let third = 0;
  let fourth = 0;
  for (; p < end - 3; p += 4, q += 4) {
    first += left[p] * right[q];
    second += left[p + 1] * right[q + 1];
    third += left[p + 2] * right[q + 2];
    fourth += left[p + 3] * right[q + 3];
  }
  for (; p < end; p++, q++) first += left[p] * right[q];
  return first + second + third + fourth;
}

/** `dotRows` for many pairs, which must all be rows of these matrices. `bWidths` is `usedWidths(b)`. */
export function dotPairs(
  a: FloatMatrix,
  aRows: Int32Array,
  b: FloatMatrix,
  bRows: Int32Array,
  bWidths: Int32Array,
): Float32Array {
  const products = new Float32Array(aRows.length);
  const native = addon();
  if (!native || ![a, b].every(isReadable))
    return products.map((_, at) => dotRows(a, aRows[at], b, bRows[at], bWidths[bRows[at]]));
  native.dotPairs(a.data, b.data, a.columns, aRows, bRows, bWidths, ownCores(), products);
  return products;
}

/** For each row, how many columns are left once its trailing zeros are dropped (at least 1). */
export function usedWidths(matrix: Rows): Int32Array {
  return new Int32Array(matrix.rows).map((_, row) => {
    const values = rowOf(matrix, row);
    let width = values.length;
    while (width > 1 && values[width - 1] === 0) width--;
    return width;
  });
}

export function toTensor({ rows, columns, data }: FloatMatrix): tf.Tensor2D {
  return tf.tensor2d(data, [rows, columns]);
}

/** Returning the values from `tidy` would make it search every one of them for tensors. */
export function valuesOf(compute: () => tf.Tensor): Float32Array {
  const tensor = tf.tidy(compute);
  const values = tensor.dataSync<"float32">();
  tensor.dispose();
  return values;
}

/** A B, for a tall A. */
export function multiply(a: FloatMatrix, b: FloatMatrix): FloatMatrix {
  if (a.columns !== b.rows) {
    throw new RangeError(`Cannot multiply ${a.rows} × ${a.columns} by ${b.rows} × ${b.columns}.`);
  }
  if (a.rows > 0 && a.rows <= BLOCK_ROWS) {
    const data = valuesOf(() => tf.matMul(toTensor(a), toTensor(b)));
    return { rows: a.rows, columns: b.columns, data };
  }
  const product = zeroMatrix(a.rows, b.columns);
  for (let start = 0; start < a.rows; start += BLOCK_ROWS) {
    product.data.set(multiply(sliceRows(a, start, start + BLOCK_ROWS), b).data, start * b.columns);
  }
  return product;
}

/** Aᵀ B over the paired rows `aRows` and `bRows`, or else over all rows. */
export function crossProduct(
  a: Rows,
  b: Rows,
  aRows: Int32Array = allRows(a.rows),
  bRows: Int32Array = allRows(b.rows),
): FloatMatrix {
  const sum = new Float64Array(a.columns * b.columns);
  for (let start = 0; start < aRows.length; start += BLOCK_ROWS) {
    const block = (matrix: Rows, rows: Int32Array): tf.Tensor2D =>
      toTensor(takeRows(matrix, rows.subarray(start, start + BLOCK_ROWS)));
    const part = valuesOf(() => tf.matMul(block(a, aRows), block(b, bRows), true));
    for (let index = 0; index < sum.length; index++) sum[index] += part[index];
  }
  return { rows: a.columns, columns: b.columns, data: new Float32Array(sum) };
}
