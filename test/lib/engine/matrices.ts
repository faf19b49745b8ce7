import { Matrix } from "ml-matrix";
import type { FloatMatrix } from "../../../lib/core/matrix";
import { createRandom } from "../../../lib/core/random";

export function randomMatrix(rows: number, columns: number, seed = 1): FloatMatrix {
  return { rows, columns, data: new Float32Array(rows * columns).map(createRandom(seed).normal) };
}

export const precise = ({ rows, columns, data }: FloatMatrix): Matrix =>
  Matrix.from1DArray(rows, columns, data);
