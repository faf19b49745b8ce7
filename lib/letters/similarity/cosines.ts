import { Matrix } from "ml-matrix";
import type { CharBert } from "../bert/char-bert";
import type { LabelledMatrix } from "../../core/matrix";
import { letterVectors, type LetterVectors, type ReadingOptions } from "./letter-vectors";
import type { SkipGram } from "./skip-gram";

/** Options of `cosineMatrix`. */
export interface CosineOptions {
  /** First take from each side its own mean vector. Default: false. */
  centre?: boolean;
}

/** Options of `characterSimilarity`. */
export interface SimilarityOptions extends ReadingOptions, CosineOptions {
  /** The rows. Default: every lower-case letter of the first language. */
  sourceLetters?: readonly string[];
  /** The columns. Default: every lower-case letter of the second language. */
  targetLetters?: readonly string[];
}

function directions({ vectors }: LetterVectors, centre: boolean): Matrix {
  const matrix = new Matrix(vectors);
  if (centre) matrix.center("column");
  return matrix.divColumnVector(matrix.to2DArray().map((row) => Math.hypot(...row) || 1));
}

/** The cosine between each source vector (a row) and each target vector (a column). */
export function cosineMatrix(
  source: LetterVectors,
  target: LetterVectors,
  { centre = false }: CosineOptions = {},
): LabelledMatrix {
  const cosines = directions(source, centre).mmul(directions(target, centre).transpose());
  return { rows: source.labels, columns: target.labels, values: cosines.to2DArray() };
}

/** The cosines between the two alphabets of a model, each letter read alone (§4.1). */
export function characterSimilarity(
  model: CharBert | SkipGram,
  { sourceLetters, targetLetters, centre, ...reading }: SimilarityOptions = {},
): LabelledMatrix {
  return cosineMatrix(
    letterVectors(model, "source", { ...reading, letters: sourceLetters }),
    letterVectors(model, "target", { ...reading, letters: targetLetters }),
    { centre },
  );
}
