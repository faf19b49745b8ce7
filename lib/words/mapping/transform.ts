import type { FloatMatrix } from "../../core/matrix";
import { dotRows, multiply, sliceRows, zeroMatrix } from "../../engine/algebra";
import type { Embeddings } from "../../core/language-data";
import { featureValues, letterCounts, type WordFeatures } from "./features";
import { asMatrix } from "../../core/embeddings";

/** One thing done to every vector of a language. Plain data, so that it can be saved. */
export type TransformStep =
  | { kind: "unit" }
  | { kind: "centre"; mean: Float32Array }
  | {
      kind: "extend";
      /** The name of each added column. */
      columns: string[];
      scale: number;
      /** Each known word's features, where they came from a function other than letter counts. */
      table?: [word: string, values: [string, number][]][];
    }
  | { kind: "linear"; matrix: FloatMatrix };

/** The steps that take one language's vectors into the shared space, in order. */
export type Transform = TransformStep[];

type Apply = (block: FloatMatrix, words: string[]) => FloatMatrix;

const BLOCK_ROWS = 4096;

/** In place. A zero vector stays zero. */
export function toUnitLength(block: FloatMatrix): FloatMatrix {
  const { rows, columns, data } = block;
  for (let row = 0; row < rows; row++) {
    const length = Math.sqrt(dotRows(block, row, block, row)) || 1;
    for (let index = row * columns; index < (row + 1) * columns; index++) data[index] /= length;
  }
  return block;
}

function subtract(block: FloatMatrix, mean: Float32Array): FloatMatrix {
  const { columns, data } = block;
  for (let start = 0; start < data.length; start += columns) {
    for (let column = 0; column < columns; column++) data[start + column] -= mean[column];
  }
  return block;
}

function extender(step: TransformStep & { kind: "extend" }, features?: WordFeatures): Apply {
  const places = new Map(step.columns.map((name, place) => [name, place]));
  const table = features ? undefined : step.table && new Map(step.table);
  return (block, words) => {
    const wide = zeroMatrix(block.rows, block.columns + places.size);
    words.forEach((word, row) => {
      const start = row * wide.columns;
      wide.data.set(sliceRows(block, row, row + 1).data, start);
      const values = table
        ? (table.get(word) ?? [])
        : featureValues(word, features ?? letterCounts);
      for (const [name, value] of values) {
        const place = places.get(name);
        if (place !== undefined) wide.data[start + block.columns + place] += step.scale * value;
      }
    });
    return wide;
  };
}

function applier(step: TransformStep, features?: WordFeatures): Apply {
  switch (step.kind) {
    case "unit":
      return toUnitLength;
    case "centre":
      return (block) => subtract(block, step.mean);
    case "extend":
      return extender(step, features);
    case "linear":
      return (block) => multiply(block, step.matrix);
  }
}

/** The width of vectors after `transform`, or NaN if its steps do not fit vectors of `width`. */
export function widthAfter(transform: Transform, width: number): number {
  for (const step of transform) {
    if (step.kind === "extend") width += step.columns.length;
    if (step.kind === "centre" && step.mean.length !== width) return NaN;
    if (step.kind === "linear") width = step.matrix.rows === width ? step.matrix.columns : NaN;
  }
  return width;
}

/** New vectors, made a block at a time. A linear step needs the engine to be running. */
export function applyTransform(
  embeddings: Embeddings,
  transform: Transform,
  features?: WordFeatures,
): Embeddings {
  const { words } = embeddings;
  const steps = transform.map((step) => applier(step, features));
  const width = widthAfter(transform, embeddings.width);
  const vectors = new Float32Array(words.length * width);
  for (let start = 0; start < words.length; start += BLOCK_ROWS) {
    const given = sliceRows(asMatrix(embeddings), start, start + BLOCK_ROWS);
    const blockWords = words.slice(start, start + BLOCK_ROWS);
    let block: FloatMatrix = { ...given, data: given.data.slice() };
    for (const apply of steps) block = apply(block, blockWords);
    vectors.set(block.data, start * width);
  }
  return { ...embeddings, width, vectors };
}
