import { warn } from "../../core/host";
import { dotRows } from "../../engine/algebra";
import type { Embeddings } from "../../core/language-data";
import { applyTransform, type Transform } from "./transform";
import { asMatrix } from "../../core/embeddings";

/** The mean of the vectors once each is scaled to length 1. */
export function meanDirection(embeddings: Embeddings): Float32Array {
  const matrix = asMatrix(embeddings);
  const { rows, columns, data } = matrix;
  const mean = new Float64Array(columns);
  for (let row = 0; row < rows; row++) {
    const weight = 1 / (rows * (Math.sqrt(dotRows(matrix, row, matrix, row)) || 1));
    for (let column = 0; column < columns; column++) {
      mean[column] += weight * data[row * columns + column];
    }
  }
  return new Float32Array(mean);
}

/** Unit length, then centring on these words. */
export function normalisation(embeddings: Embeddings): Transform {
  const matrix = asMatrix(embeddings);
  const empty = embeddings.words.filter((_, row) => dotRows(matrix, row, matrix, row) === 0);
  if (empty.length > 0) {
    warn(
      `${embeddings.name} has a zero vector for ${empty.length} of its words, such as ` +
        `${JSON.stringify(empty[0])}. Their translations will mean nothing.`,
    );
  }
  return [{ kind: "unit" }, { kind: "centre", mean: meanDirection(embeddings) }];
}

/** §2: every vector scaled to length 1, then the mean taken off. */
export function normalise(embeddings: Embeddings): Embeddings {
  return applyTransform(embeddings, normalisation(embeddings));
}
