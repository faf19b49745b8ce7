import * as tf from "@tensorflow/tfjs";
import { SingularValueDecomposition } from "ml-matrix";
import type { FloatMatrix } from "../core/matrix";
import { createRandom } from "../core/random";
import { toFloatMatrix, toMatrix } from "./conversions";
import { multiply, sliceRows, toTensor, transpose, valuesOf } from "./algebra";
import { DOUBLE, runIn } from "./raw-ops";

/** matrix = u · diag(values) · vᵀ, with the values in falling order. */
export interface Svd {
  u: FloatMatrix;
  values: Float32Array;
  v: FloatMatrix;
}

/** A singular value this far below the largest is float32 rounding, not signal. */
const NEGLIGIBLE = 1e-7;

function nativeSvd(matrix: FloatMatrix): Svd {
  const parts = tf.tidy(() => runIn(DOUBLE, "Svd", [toTensor(matrix)], 3));
  const [values, u, v] = parts.map((part) => valuesOf(() => part));
  return {
    u: { rows: matrix.rows, columns: values.length, data: u },
    values,
    v: { rows: matrix.columns, columns: values.length, data: v },
  };
}

function portableSvd(matrix: FloatMatrix): Svd {
  const parts = new SingularValueDecomposition(toMatrix(matrix), { autoTranspose: true });
  return {
    u: toFloatMatrix(parts.leftSingularVectors),
    values: new Float32Array(parts.diagonal),
    v: toFloatMatrix(parts.rightSingularVectors),
  };
}

/** The thin singular value decomposition, computed in float64. Await `startEngine()` first. */
export function svd(matrix: FloatMatrix): Svd {
  return tf.getBackend() === "tensorflow" ? nativeSvd(matrix) : portableSvd(matrix);
}

/**
 * U Vᵀ: the orthogonal matrix nearest to a square one. A singular matrix has many. The choice is
 * then a random one that `seed` fixes, whichever basis the engine's SVD gave the null space.
 */
export function nearestOrthogonal(matrix: FloatMatrix, seed = 0): FloatMatrix {
  const { u, values, v } = svd(matrix);
  const right = transpose(v);
  const rank = values.findIndex((value) => value <= NEGLIGIBLE * values[0]);
  if (rank >= 0) {
    const random = createRandom(seed);
    const guide = { ...matrix, data: matrix.data.map(() => random.uniform() - 0.5) };
    const freeLeft = sliceRows(transpose(u), rank, Infinity);
    const freeRight = sliceRows(right, rank, Infinity);
    const turn = svd(multiply(multiply(freeLeft, guide), transpose(freeRight)));
    freeRight.data.set(multiply(multiply(turn.u, transpose(turn.v)), freeRight).data);
  }
  return multiply(u, right);
}

/** How strongly `turnToward` holds on to its start, as a share of the matrix's norm. */
const INERTIA = 2e-4;

/**
 * Nearly `nearestOrthogonal(matrix)`, several times sooner: directions in which the matrix is
 * close to singular stay as in the orthogonal matrix `from`. That keeps the singular values from 0, so a
 * fixed number of scaled Newton–Schulz steps (Chen and Chow 2014) takes them all to 1.
 */
export function turnToward(matrix: FloatMatrix, from: FloatMatrix): FloatMatrix {
  const data = valuesOf(() => {
    const given = toTensor(matrix);
    const identity = tf.oneHot(tf.range(0, matrix.rows, 1, "int32"), matrix.rows).toFloat();
    const norm = tf.add(tf.norm(given), Number.EPSILON);
    let x = tf.div(tf.add(tf.div(given, norm), tf.mul(toTensor(from), INERTIA)), 1 + INERTIA);
    for (let least = INERTIA; least < 1 - 1e-8;) {
      const scale = Math.sqrt(3 / (1 + least + least ** 2));
      const last = x;
      // With letter columns, all the steps' tensors together would take 400 MB.
      x = tf.tidy(() => {
        const excess = tf.sub(tf.matMul(last, last, true), tf.mul(identity, 3 / scale ** 2));
        return tf.mul(tf.matMul(last, excess), -0.5 * scale ** 3);
      });
      last.dispose();
      least = 1.5 * scale * least - 0.5 * (scale * least) ** 3;
    }
    return x;
  });
  return { ...matrix, data };
}
