// The maps into the shared space: orthogonal, or with whitening (Artetxe et al. 2018).
import { asMatrix } from "../../core/embeddings";
import type { Embeddings } from "../../core/language-data";
import type { FloatMatrix } from "../../core/matrix";
import { crossProduct, multiply, transpose } from "../../engine/algebra";
import { nearestOrthogonal, svd, type Svd } from "../../engine/svd";
import { normalisation } from "../mapping/normalisation";
import type { Transform } from "../mapping/transform";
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

/** For pairs that are still noisy, on which strong whitening would lock the mistakes in. */
export const GENTLE: Whitening = { ridge: 300, reweight: 0.5, restore: 0.3 };
export const FIRM: Whitening = { ridge: 100, reweight: 1, restore: 0.2 };

/** Unit length, centring on these words, and unit length again. */
export function preprocessing(embeddings: Embeddings): Transform {
  return [...normalisation(embeddings), { kind: "unit" }];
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

/**
 * Without `whitening`, Procrustes: the source is rotated and the target stays. With it, each side is
 * whitened, rotated onto the canonical directions, re-weighted by their correlations, and de-whitened.
 */
export function fitMaps(
  source: Embeddings,
  target: Embeddings,
  pairs: Pairs,
  whitening?: Whitening,
): Maps {
  const [x, z] = [source, target].map(asMatrix);
  const [xRows, zRows] = [0, 1].map((side) => Int32Array.from(pairs, (pair) => pair[side]));
  const cross = crossProduct(x, z, xRows, zRows);
  if (!whitening)
    return { source: [{ kind: "linear", matrix: nearestOrthogonal(cross) }], target: [] };

  const { ridge, reweight, restore } = whitening;
  const covariances = [covariance(x, xRows, ridge), covariance(z, zRows, ridge)];
  const whiteners = covariances.map((parts) => power(parts, -0.5));
  const { u, values, v } = svd(multiply(multiply(whiteners[0], cross), whiteners[1]));
  const weights = values.map((correlation) => correlation ** reweight);
  const [ofSource, ofTarget] = [u, v].map((rotation, side): Transform => {
    const back = multiply(
      multiply(transpose(rotation), power(covariances[side], restore)),
      rotation,
    );
    const matrix = multiply(multiply(whiteners[side], scaleColumns(rotation, weights)), back);
    return [{ kind: "linear", matrix }, { kind: "unit" }];
  });
  return { source: ofSource, target: ofTarget };
}
