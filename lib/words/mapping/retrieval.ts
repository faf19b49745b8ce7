import { InputError } from "../../core/errors";
import type { FloatMatrix } from "../../core/matrix";
import { multiply, sliceRows, transpose, zeroMatrix } from "../../engine/algebra";
import { TopK } from "../../engine/top-k";
import { NeighbourIndex } from "../../engine/neighbours";
import type { Embeddings } from "../../core/language-data";
import type { EditModel } from "../../../extras/respelling/edit-model";
import { asMatrix } from "../../core/embeddings";

/** A target word that was retrieved for a source word. */
export interface Translation {
  word: string;
  score: number;
  /** The estimated probability that it is right, from a retrieval that can tell. */
  confidence?: number;
  /**
   * Missing from an ordinary translation. "accepted" is one of the mapping's corrections. The others are
   * `lookUp`'s guesses for a word outside the vocabulary.
   */
  basis?: "accepted" | "subwords" | "spelling";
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

/** A folder with a kind of its own adds it to this interface, and gives `Mapping` a way to open it. */
export interface RetrievalKinds {
  dot: { kind: "dot" };
  /** Twice the dot product, less the target's mean similarity to its nearest source words. */
  csls: { kind: "csls"; hubness: Float32Array };
  /** Pairs of rows that a word aligner linked, with the confidence of each, read either way. */
  links: { kind: "links"; editModel?: EditModel } & Record<
    "sources" | "targets" | "forward" | "backward",
    Float32Array
  >;
  /** What a mapping makes of a `RetrievalRule`. It cannot be saved. */
  rule: { kind: "rule"; rule: RetrievalRule };
}

/** How a mapping ranks targets: `{ kind: "dot" }`, `{ kind: "csls", hubness }`, a `Reranker` or a rule. */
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

/** A rule sees the dot products of this many source words at a time. */
const RULE_QUERIES = 256;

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

function byLinks(
  words: string[],
  { sources, targets, forward }: RetrievalKinds["links"],
): Retriever {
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

/** `target` is already in the shared space. */
export function openRetriever(retrieval: Retrieval, target: Embeddings): Retriever {
  switch (retrieval.kind) {
    case "dot":
      return byDotProduct(target.words, asMatrix(target));
    case "csls":
      return byCsls(target, retrieval.hubness);
    case "links":
      return byLinks(target.words, retrieval);
    default:
      throw new InputError(
        `This mapping retrieves by "${retrieval.kind}", which needs a newer ortholab.`,
      );
  }
}
