// Between this library's matrices and those of ml-matrix and tfjs. Every result is a copy.
import * as tf from "@tensorflow/tfjs";
import { Matrix } from "ml-matrix";
import { asMatrix } from "../core/embeddings";
import { InputError } from "../core/errors";
import type { Embeddings } from "../core/language-data";
import type { FloatMatrix, LabelledMatrix } from "../core/matrix";
import { trustMethods } from "../core/pure-functions";

trustMethods(Matrix, Object.getPrototypeOf(Matrix), tf.Tensor);

/** Any form of a matrix. Embeddings stand for their vectors, a row for each word. */
export type MatrixLike =
  FloatMatrix | Embeddings | LabelledMatrix | Matrix | tf.Tensor | number[][];

/** As `toFloatMatrix`, but it may share memory with `value`, which a message calls `name`. */
export function readMatrix(value: MatrixLike, name: string): FloatMatrix {
  if (value instanceof tf.Tensor) {
    const [rows, columns] = value.shape;
    if (value.rank === 2) return { rows, columns, data: new Float32Array(value.dataSync()) };
    throw new InputError(`${name} should be a matrix, but has the shape [${value.shape}].`);
  }
  if (Matrix.isMatrix(value)) {
    return { rows: value.rows, columns: value.columns, data: new Float32Array(value.to1DArray()) };
  }
  if (Array.isArray(value)) {
    const columns = value[0]?.length ?? 0;
    if (value.every((row) => Array.isArray(row) && row.length === columns)) {
      return { rows: value.length, columns, data: new Float32Array(value.flat()) };
    }
  } else if (typeof value === "object" && value !== null) {
    if ("vectors" in value) return readMatrix(asMatrix(value), name);
    if ("values" in value) return readMatrix(value.values, name);
    if (value.data instanceof Float32Array && value.data.length === value.rows * value.columns) {
      return value;
    }
  }
  const got = value instanceof Object ? value.constructor.name : typeof value;
  throw new InputError(
    `${name} should be a Matrix, a tensor, rows of equal length or { rows, columns, data }, but got ${got}.`,
  );
}

/** As the library's own float32 matrix, which a `linear` step of a mapping holds. */
export function toFloatMatrix(matrix: MatrixLike): FloatMatrix {
  const { rows, columns, data } = readMatrix(matrix, "toFloatMatrix: its argument");
  return { rows, columns, data: data.slice() };
}

/** As a `Matrix` of ml-matrix. The numbers pass through float32. */
export function toMatrix(matrix: MatrixLike): Matrix {
  const { rows, columns, data } = readMatrix(matrix, "toMatrix: its argument");
  return Matrix.from1DArray(rows, columns, data);
}

/** As a tensor, which is yours to dispose of. Await `startEngine()` first. */
export function toTensor(matrix: MatrixLike): tf.Tensor2D {
  const { rows, columns, data } = readMatrix(matrix, "toTensor: its argument");
  return tf.tensor2d(data.slice(), [rows, columns]);
}

/** The same words with other vectors, of any width: `withVectors(en, toMatrix(en).mmul(W))`. */
export function withVectors(embeddings: Embeddings, vectors: MatrixLike): Embeddings {
  const { name, words } = embeddings;
  const { rows, columns, data } = readMatrix(vectors, "withVectors: the vectors");
  if (rows !== words.length) {
    throw new InputError(`withVectors: ${name} has ${words.length} words, but got ${rows} rows.`);
  }
  return { ...embeddings, width: columns, vectors: data.slice() };
}
