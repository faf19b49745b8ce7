import * as tf from "@tensorflow/tfjs";
import { Matrix, SingularValueDecomposition } from "ml-matrix";
import type { FloatMatrix } from "../core/matrix";
import { multiply, sliceRows, transpose } from "./algebra";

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

function portableSvd({ rows, columns, data }: FloatMatrix): Svd {
  const parts = new SingularValueDecomposition(Matrix.from1DArray(rows, columns, data), {
    autoTranspose: true,
  });
  const toFloat = (matrix: Matrix): FloatMatrix => ({
    rows: matrix.rows,
    columns: matrix.columns,
    data: new Float32Array(matrix.to1DArray()),
  });
  return {
    u: toFloat(parts.leftSingularVectors),
    values: new Float32Array(parts.diagonal),
    v: toFloat(parts.rightSingularVectors),
  };
}

/** The thin singular value decomposition, computed in float64. Await `startEngine()` first. */
export function svd(matrix: FloatMatrix): Svd {
  return tf.getBackend() === "tensorflow" ? nativeSvd(matrix) : portableSvd(matrix);
}

/**
 * U Vᵀ: the orthogonal matrix nearest to a square one. A singular matrix has many, and then this
 * is the one nearest to the identity, whichever basis the SVD chose for the null space.
 */
export function nearestOrthogonal(matrix: FloatMatrix): FloatMatrix {
  const { u, values, v } = svd(matrix);
  const right = transpose(v);
  const rank = values.findIndex((value) => value <= NEGLIGIBLE * values[0]);
  if (rank >= 0) {
    const freeLeft = sliceRows(transpose(u), rank, Infinity);
    const freeRight = sliceRows(right, rank, Infinity);
    const turn = svd(multiply(freeLeft, transpose(freeRight)));
    freeRight.data.set(multiply(multiply(turn.u, transpose(turn.v)), freeRight).data);
  }
  return multiply(u, right);
}
