import type { FloatMatrix } from "../../core/matrix";
import { crossProduct, multiply, transpose } from "../../engine/algebra";
import { nearestOrthogonal, svd, type Svd } from "../../engine/svd";
import type { RowPairs } from "../mapping/seeds";
import type { Transform } from "../mapping/transform";

/** The steps that take each side's normalised vectors into the shared space. */
export type Maps = Record<"source" | "target", Transform>;

export interface Whitening {
  /** Each covariance gains this many pairs' worth of the identity, so few pairs can be whitened. */
  ridge: number;
  /** The power of the canonical correlations that weights each direction. */
  reweight: number;
  /** The power of the covariance that is put back: 1/2 would undo the whitening. */
  restore: number;
}

/** For pairs that are still noisy, on which strong whitening would lock the mistakes in. */
export const GENTLE: Whitening = { ridge: 300, reweight: 0.5, restore: 0.3 };
export const FIRM: Whitening = { ridge: 100, reweight: 1, restore: 0.2 };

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

/** Procrustes: turns the source, and leaves the target as it is. */
export function orthogonalMaps(x: FloatMatrix, z: FloatMatrix, pairs: RowPairs): Maps {
  const matrix = nearestOrthogonal(crossProduct(x, z, pairs.sources, pairs.targets));
  return { source: [{ kind: "linear", matrix }], target: [] };
}

/**
 * Artetxe et al. (2018): whiten each side, turn both onto their canonical directions, weight each
 * direction by how well the sides agree on it, and give back some of the variance.
 */
export function whitenedMaps(
  x: FloatMatrix,
  z: FloatMatrix,
  pairs: RowPairs,
  { ridge, reweight, restore }: Whitening,
): Maps {
  const spreads = [covariance(x, pairs.sources, ridge), covariance(z, pairs.targets, ridge)];
  const whiteners = spreads.map((spread) => power(spread, -0.5));
  const cross = crossProduct(x, z, pairs.sources, pairs.targets);
  const { u, values, v } = svd(multiply(multiply(whiteners[0], cross), whiteners[1]));
  const weights = values.map((correlation) => correlation ** reweight);
  const [source, target] = [u, v].map((turn, side): Transform => {
    const back = multiply(multiply(transpose(turn), power(spreads[side], restore)), turn);
    const matrix = multiply(multiply(whiteners[side], scaleColumns(turn, weights)), back);
    return [{ kind: "linear", matrix }, { kind: "unit" }];
  });
  return { source, target };
}
