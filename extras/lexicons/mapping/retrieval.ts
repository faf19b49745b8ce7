// The ways to rank targets that the paper does not have.
import { asMatrix } from "../../../lib/core/embeddings";
import { InputError } from "../../../lib/core/errors";
import type { Embeddings } from "../../../lib/core/language-data";
import type { FloatMatrix } from "../../../lib/core/matrix";
import { sliceRows, zeroMatrix } from "../../../lib/engine/algebra";
import * as plain from "../../../lib/words/mapping/retrieval";
import type { EditModel } from "../../respelling/edit-model";
import type { Reranker } from "../reranker";
import { byReranker } from "../reranking";

/** A target word that was retrieved for a source word. */
export interface Translation extends plain.Translation {
  /** The estimated probability that it is right, from a retrieval that can tell. */
  confidence?: number;
  /**
   * Missing from an ordinary translation. "accepted" is one of the mapping's corrections. The others are
   * `lookUp`'s guesses for a word outside the vocabulary.
   */
  basis?: "accepted" | "subwords" | "spelling";
}

/** Twice the dot product, less the target's mean similarity to its nearest source words. */
interface Csls {
  kind: "csls";
  hubness: Float32Array;
}

/** Pairs of rows that a word aligner linked, with the confidence of each, read either way. */
export interface Links {
  kind: "links";
  sources: Float32Array;
  targets: Float32Array;
  forward: Float32Array;
  backward: Float32Array;
  editModel?: EditModel;
}

/** How a mapping ranks targets: `{ kind: "dot" }`, `{ kind: "csls", hubness }`, a `Reranker` or a rule. */
export type Retrieval = plain.Retrieval | Csls | Links | Reranker;

function withColumn(matrix: FloatMatrix, value: (row: number) => number): FloatMatrix {
  const wide = zeroMatrix(matrix.rows, matrix.columns + 1);
  for (let row = 0; row < matrix.rows; row++) {
    wide.data[row * wide.columns] = value(row);
    wide.data.set(sliceRows(matrix, row, row + 1).data, row * wide.columns + 1);
  }
  return wide;
}

/** One more column turns 2 x·z − r(z) into twice a dot product. */
function byCsls(target: Embeddings, hubness: Float32Array): plain.Retriever {
  const byDot = plain.byDotProduct(
    target.words,
    withColumn(asMatrix(target), (row) => -hubness[row] / 2),
  );
  return {
    translate: (queries, k) =>
      byDot
        .translate({ ...queries, vectors: withColumn(queries.vectors, () => 1) }, k)
        .map((found) => found.map(({ word, score }) => ({ word, score: 2 * score }))),
    dispose: byDot.dispose,
  };
}

function byLinks(words: string[], { sources, targets, forward }: Links): plain.Retriever {
  const links: number[][] = [];
  for (const link of [...forward.keys()].sort((a, b) => forward[b] - forward[a])) {
    (links[sources[link]] ??= []).push(link);
  }
  const translation = (link: number): Translation => {
    return { word: words[targets[link]], score: forward[link], confidence: forward[link] };
  };
  return {
    translate: ({ rows }, k) => rows.map((row) => (links[row] ?? []).slice(0, k).map(translation)),
    dispose() {},
  };
}

/** `target` is already in the shared space. */
export function openRetriever(
  retrieval: Csls | Links | Reranker,
  target: Embeddings,
): plain.Retriever {
  switch (retrieval.kind) {
    case "csls":
      return byCsls(target, retrieval.hubness);
    case "links":
      return byLinks(target.words, retrieval);
    case "rerank":
      return byReranker(target, retrieval);
    default:
      throw new InputError(
        `This mapping retrieves by "${retrieval["kind"]}", which needs a newer ortholab.`,
      );
  }
}
