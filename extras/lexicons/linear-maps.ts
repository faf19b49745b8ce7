// The maps into the shared space: orthogonal, or with whitening (Artetxe et al. 2018).
import type { Matrix } from "ml-matrix";
import { InputError } from "../../lib/core/errors";
import { asMatrix } from "../../lib/core/embeddings";
import type { Embeddings } from "../../lib/core/language-data";
import type { FloatMatrix } from "../../lib/core/matrix";
import { crossProduct, multiply, takeRows, transpose, zeroMatrix } from "../../lib/engine/algebra";
import { readMatrix, toMatrix, type MatrixLike } from "../../lib/engine/conversions";
import { nearestOrthogonal, svd, type Svd } from "../../lib/engine/svd";
import { normalisation } from "../../lib/words/mapping/normalisation";
import type { Transform } from "../../lib/words/mapping/transform";
import type { Pairs } from "./csls-matching";

/** The steps that take each side's normalised vectors into the shared space. */
export type Maps = Record<"source" | "target", Transform>;

/** How strongly a fit whitens. */
export interface Whitening {
  /** Each covariance gains this many pairs' worth of the identity, so few pairs can be whitened. */
  ridge: number;
  /** The power of the canonical correlations that weights each direction. */
  reweight: number;
  /** The power of the covariance that is put back (de-whitening): 1/2 would undo the whitening. */
  restore: number;
}

/**
 * Gives the source's matrix and the target's. Row i of X and of Z hold the two vectors of pair i.
 * Every vector is multiplied by its side's matrix, and then scaled to length 1.
 */
export type WhitenedFit = (X: Matrix, Z: Matrix, whitening: Whitening) => MatrixLike[];

/** For pairs that are still noisy, on which strong whitening would lock the mistakes in. */
export const GENTLE: Whitening = { ridge: 300, reweight: 0.5, restore: 0.3 };
export const FIRM: Whitening = { ridge: 100, reweight: 1, restore: 0.2 };

/** Unit length, centring on these words, and unit length again. */
export function preprocessing(embeddings: Embeddings): Transform {
  return [...normalisation(embeddings), { kind: "unit" }];
}

/** Zero columns that widen the narrower side. Whitening's ridge keeps them harmless. */
export function padding(from: number, to: number): Transform {
  if (from === to) return [];
  const matrix = zeroMatrix(from, to);
  for (let row = 0; row < from; row++) matrix.data[row * to + row] = 1;
  return [{ kind: "linear", matrix }];
}

function scaleColumns(matrix: FloatMatrix, scales: Float32Array): FloatMatrix {
  return { ...matrix, data: matrix.data.map((value, at) => value * scales[at % matrix.columns]) };
}

function covariance(vectors: FloatMatrix, rows: Int32Array, ridge: number): Svd {
  const parts = svd(crossProduct(vectors, vectors, rows, rows));
  return { ...parts, values: parts.values.map((value) => value + ridge / vectors.columns) };
}

export function power({ u, values }: Svd, exponent: number): FloatMatrix {
  const scales = values.map((value) => value ** exponent);
  return multiply(scaleColumns(u, scales), transpose(u));
}

/** Whiten, rotate onto the canonical directions, re-weight those by their correlations, de-whiten. */
function whitenedMatrices(
  [x, z]: FloatMatrix[],
  [xRows, zRows]: Int32Array[],
  { ridge, reweight, restore }: Whitening,
): FloatMatrix[] {
  const covariances = [covariance(x, xRows, ridge), covariance(z, zRows, ridge)];
  const whiteners = covariances.map((parts) => power(parts, -0.5));
  const cross = crossProduct(x, z, xRows, zRows);
  const { u, values, v } = svd(multiply(multiply(whiteners[0], cross), whiteners[1]));
  const weights = values.map((correlation) => correlation ** reweight);
  return [u, v].map((rotation, side) => {
    const back = multiply(
      multiply(transpose(rotation), power(covariances[side], restore)),
      rotation,
    );
    return multiply(multiply(whiteners[side], scaleColumns(rotation, weights)), back);
  });
}

function matricesOf(
  fit: WhitenedFit,
  sides: FloatMatrix[],
  rows: Int32Array[],
  whitening: Whitening,
): FloatMatrix[] {
  const [X, Z] = sides.map((side, at) => toMatrix(takeRows(side, rows[at])));
  const given = [fit(X, Z, { ...whitening })].flat();
  const matrices = given.map((matrix) => readMatrix(matrix, 'Each result of "whitenedFit"'));
  const fits = ({ rows, columns, data }: FloatMatrix): boolean =>
    rows === X.columns && columns === matrices[0].columns && data.every(Number.isFinite);
  if (matrices.length === 2 && matrices.every(fits)) return matrices;
  throw new InputError(
    `"whitenedFit" should return two matrices of one shape, with ${X.columns} rows of finite numbers.`,
  );
}

/** Without `whitening` it is Procrustes: the source is rotated, and the target stays. */
export function fitMaps(
  x: Embeddings,
  z: Embeddings,
  pairs: Pairs,
  whitening?: Whitening,
  fit?: WhitenedFit,
): Maps {
  const sides = [x, z].map(asMatrix);
  const rows = [0, 1].map((side) => Int32Array.from(pairs, (pair) => pair[side]));
  if (!whitening) {
    const matrix = nearestOrthogonal(crossProduct(sides[0], sides[1], rows[0], rows[1]));
    return { source: [{ kind: "linear", matrix }], target: [] };
  }
  const matrices = fit
    ? matricesOf(fit, sides, rows, whitening)
    : whitenedMatrices(sides, rows, whitening);
  const [source, target] = matrices.map((matrix): Transform => [
    { kind: "linear", matrix },
    { kind: "unit" },
  ]);
  return { source, target };
}
