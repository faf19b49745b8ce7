import { InputError } from "../../core/errors";
import type { FloatMatrix } from "../../core/matrix";
import { sliceRows, zeroMatrix } from "../../engine/algebra";
import { NeighbourIndex } from "../../engine/neighbours";
import type { Embeddings } from "../../core/language-data";
import { asMatrix } from "../../core/embeddings";

export interface Translation {
  word: string;
  score: number;
  /** The estimated chance that it is right, from a retrieval that can tell. */
  confidence?: number;
}

/** A folder with a kind of its own adds it to this interface, and gives `Mapping` a way to open it. */
export interface RetrievalKinds {
  dot: { kind: "dot" };
  /** Twice the dot product, less the target's mean similarity to its nearest source words. */
  csls: { kind: "csls"; hubness: Float32Array };
}

/** How a mapping ranks targets: `{ kind: "dot" }`, `{ kind: "csls", hubness }` or a `Reranker`. */
export type Retrieval = RetrievalKinds[keyof RetrievalKinds];

/** Some source words: their spellings, their rows in the vocabulary, and their mapped vectors. */
export interface Queries {
  words: string[];
  rows: number[];
  vectors: FloatMatrix;
}

/** A retrieval made ready for many queries. */
export interface Retriever {
  translate(queries: Queries, k: number): Translation[][];
  dispose(): void;
}

function withColumn(matrix: FloatMatrix, value: (row: number) => number): FloatMatrix {
  const wide = zeroMatrix(matrix.rows, matrix.columns + 1);
  for (let row = 0; row < matrix.rows; row++) {
    wide.data[row * wide.columns] = value(row);
    wide.data.set(sliceRows(matrix, row, row + 1).data, row * wide.columns + 1);
  }
  return wide;
}

function byDotProduct(words: string[], targets: FloatMatrix): Retriever {
  const index = new NeighbourIndex(targets);
  return {
    translate({ rows, vectors }, wanted) {
      const { indices, scores, k } = index.search(vectors, wanted);
      return rows.map((_, query) =>
        Array.from({ length: k }, (_, rank) => ({
          word: words[indices[query * k + rank]],
          score: scores[query * k + rank],
        })),
      );
    },
    dispose: () => index.dispose(),
  };
}

/** One more column turns 2 x·z − r(z) into twice a dot product. */
function byCsls(target: Embeddings, hubness: Float32Array): Retriever {
  const plain = byDotProduct(
    target.words,
    withColumn(asMatrix(target), (row) => -hubness[row] / 2),
  );
  return {
    translate: (queries, k) =>
      plain
        .translate({ ...queries, vectors: withColumn(queries.vectors, () => 1) }, k)
        .map((found) => found.map(({ word, score }) => ({ word, score: 2 * score }))),
    dispose: plain.dispose,
  };
}

/** `target` is already in the shared space. */
export function openRetriever(retrieval: Retrieval, target: Embeddings): Retriever {
  switch (retrieval.kind) {
    case "dot":
      return byDotProduct(target.words, asMatrix(target));
    case "csls":
      return byCsls(target, retrieval.hubness);
    default:
      throw new InputError(
        `This mapping retrieves by "${retrieval.kind}", which needs a newer ortholab.`,
      );
  }
}
