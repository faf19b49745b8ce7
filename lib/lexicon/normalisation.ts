import { warn } from "../core/host";
import { dotRows } from "../engine/algebra";
import type { Embeddings } from "../io/types";
import { applyTransform, type Transform } from "./transform";
import { asMatrix } from "./vocabulary";

/** Unit length, then centring on the mean of these words' unit vectors. */
export function normalisation(embeddings: Embeddings): Transform {
  const matrix = asMatrix(embeddings);
  const { rows, columns, data } = matrix;
  const mean = new Float64Array(columns);
  const empty: string[] = [];
  for (let row = 0; row < rows; row++) {
    const length = Math.sqrt(dotRows(matrix, row, matrix, row));
    if (length === 0) empty.push(embeddings.words[row]);
    const weight = 1 / ((length || 1) * rows);
    for (let column = 0; column < columns; column++) {
      mean[column] += weight * data[row * columns + column];
    }
  }
  if (empty.length > 0) {
    warn(
      `${embeddings.name} has a zero vector for ${empty.length} of its words, such as ` +
        `${JSON.stringify(empty[0])}. Their translations will mean nothing.`,
    );
  }
  return [{ kind: "unit" }, { kind: "centre", mean: new Float32Array(mean) }];
}

/** §2: every vector scaled to length 1, then the mean taken off. */
export function normalise(embeddings: Embeddings): Embeddings {
  return applyTransform(embeddings, normalisation(embeddings));
}
