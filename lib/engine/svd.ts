import * as tf from "@tensorflow/tfjs";
import { SingularValueDecomposition } from "ml-matrix";
import type { FloatMatrix } from "../core/matrix";
import { createRandom } from "../core/random";
import { toFloatMatrix, toMatrix } from "./conversions";
import { multiply, sliceRows, toTensor, transpose, valuesOf } from "./algebra";

/** matrix = u · diag(values) · vᵀ, with the values in falling order. */
export interface Svd {
  u: FloatMatrix;
  values: Float32Array;
  v: FloatMatrix;
}

/** The part of tfjs-node's binding used here. tfjs itself has neither an SVD nor float64. */
interface Binding {
  TF_ATTR_BOOL: number;
  TF_ATTR_TYPE: number;
  createTensor(shape: number[], type: number, values: Float32Array): number;
  executeOp(name: string, attributes: object[], inputs: number[], count: number): { id: number }[];
  tensorDataSync(id: number): Float32Array;
  deleteTensor(id: number): void;
}

// TensorFlow's DataType numbers.
const FLOAT = 1;
const DOUBLE = 2;

/** A singular value this far below the largest is float32 rounding, not signal. */
const NEGLIGIBLE = 1e-7;

function nativeSvd({ rows, columns, data }: FloatMatrix): Svd {
  const { binding } = tf.backend() as unknown as { binding: Binding };
  const held = [binding.createTensor([rows, columns], FLOAT, data)];
  const type = (name: string, value: number): object => ({
    name,
    type: binding.TF_ATTR_TYPE,
    value,
  });
  function run(name: string, attributes: object[], input: number, count: number): number[] {
    const outputs = binding.executeOp(name, attributes, [input], count).map(({ id }) => id);
    held.push(...outputs);
    return outputs;
  }
  const cast = (id: number, from: number, to: number): number =>
    run("Cast", [type("SrcT", from), type("DstT", to)], id, 1)[0];
  try {
    const [values, u, v] = run("Svd", [type("T", DOUBLE)], cast(held[0], FLOAT, DOUBLE), 3).map(
      (id) => binding.tensorDataSync(cast(id, DOUBLE, FLOAT)),
    );
    return {
      u: { rows, columns: values.length, data: u },
      values,
      v: { rows: columns, columns: values.length, data: v },
    };
  } finally {
    for (const id of held) binding.deleteTensor(id);
  }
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
      const excess = tf.sub(tf.matMul(x, x, true), tf.mul(identity, 3 / scale ** 2));
      x = tf.mul(tf.matMul(x, excess), -0.5 * scale ** 3);
      least = 1.5 * scale * least - 0.5 * (scale * least) ** 3;
    }
    return x;
  });
  return { ...matrix, data };
}
