import { InputError } from "../../core/errors";
import type { FloatMatrix } from "../../core/matrix";
import { multiply, sliceRows, transpose } from "../../engine/algebra";
import { TopK } from "../../engine/top-k";
import { NeighbourIndex } from "../../engine/neighbours";
import type { Embeddings } from "../../core/language-data";
import { asMatrix } from "../../core/embeddings";

/** A target word that was retrieved for a source word. */
export interface Translation {
  word: string;
  score: number;
}

/**
 * Your own retrieval. It is given both vocabularies in the shared space, when the mapping first
 * translates and perhaps again later, and gives a function that scores every target for one source
 * word from their dot products. The paper's is `() => (dots) => dots`. A target at -Infinity is left out.
 */
export type RetrievalRule = (
  source: Embeddings,
  target: Embeddings,
) => (dots: Float32Array, word: string) => ArrayLike<number>;

/** How a mapping ranks targets: by the dot product, as the paper does, or by your own rule. */
export type Retrieval = { kind: "dot" } | { kind: "rule"; rule: RetrievalRule };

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

/** A rule sees the dot products of this many source words at a time. */
const RULE_QUERIES = 256;

export function byDotProduct(words: string[], targets: FloatMatrix): Retriever {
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

/** Both sides are already in the shared space. */
export function byRule(rule: RetrievalRule, source: Embeddings, target: Embeddings): Retriever {
  const { words } = target;
  const scoreTargets = rule(source, target);
  if (typeof scoreTargets !== "function") {
    throw new InputError('"retrieval" should return a function, such as (dots) => dots.');
  }
  const columns = transpose(asMatrix(target));

  function rank(dots: Float32Array, word: string, k: number): Translation[] {
    const scores = scoreTargets(dots, word);
    const refuse = (got: string): InputError =>
      new InputError(
        `"retrieval" should give a number for each of the ${words.length} targets, but gave ${got} ` +
          `for ${JSON.stringify(word)}.`,
      );
    if (scores?.length !== words.length) throw refuse(`${scores?.length ?? "no"} numbers`);
    const best = new TopK(1, Math.min(k, words.length));
    for (let row = 0; row < words.length; row++) {
      if (typeof scores[row] !== "number" || Number.isNaN(scores[row]))
        throw refuse(String(scores[row]));
      best.offer(0, row, scores[row]);
    }
    return [...best.indices]
      .filter((row) => row >= 0)
      .map((row) => ({ word: words[row], score: scores[row] }));
  }

  return {
    translate(queries, k) {
      const found: Translation[][] = [];
      for (let start = 0; start < queries.words.length; start += RULE_QUERIES) {
        const dots = multiply(sliceRows(queries.vectors, start, start + RULE_QUERIES), columns);
        for (let row = 0; row < dots.rows; row++) {
          found.push(rank(sliceRows(dots, row, row + 1).data, queries.words[start + row], k));
        }
      }
      return found;
    },
    dispose() {},
  };
}
