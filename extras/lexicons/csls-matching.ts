// Pairing words off by mutual nearest neighbours under CSLS (Conneau et al. 2018).
import { z } from "zod";
import { InputError } from "../../lib/core/errors";
import { asMatrix, commonest } from "../../lib/core/embeddings";
import type { TaskOptions } from "../../lib/core/host";
import type { Embeddings } from "../../lib/core/language-data";
import type { FloatMatrix } from "../../lib/core/matrix";
import type { TopK } from "../../lib/engine/top-k";
import { nearestNeighbours } from "../../lib/engine/neighbours";
import { applyTransform, type Transform } from "../../lib/words/mapping/transform";

/** A dictionary, as rows of the two vocabularies. */
export type Pairs = [source: number, target: number][];

/** A source word and a target word, by their rows, with their cosine in the shared space. */
export interface NeighbourPair {
  source: number;
  target: number;
  score: number;
}

/**
 * Chooses the next dictionary. `forward` holds each source word's 10 nearest pairs, and `backward`
 * each target word's, nearest first.
 */
export type MatchRule = (
  forward: NeighbourPair[][],
  backward: NeighbourPair[][],
) => { source: number; target: number }[];

/** The neighbours that CSLS averages over, and among which it then chooses. */
const NEIGHBOURS = 10;
/** Hubness is measured against this many source words, so that the cost grows with one vocabulary only. */
const HUBNESS_SOURCES = 10_000;

/** Each query's nearest targets, with no progress bar of its own. */
export function neighbours(
  queries: FloatMatrix,
  targets: FloatMatrix,
  signal?: AbortSignal,
): Promise<TopK> {
  return nearestNeighbours(queries, targets, { k: NEIGHBOURS, signal, onProgress: () => {} });
}

/** Each target's nearest source words in the shared space, which tell how much of a hub it is. */
export function findHubs(
  [source, target]: Embeddings[],
  maps: Record<"source" | "target", Transform>,
  task: TaskOptions,
): Promise<TopK> {
  return nearestNeighbours(
    asMatrix(applyTransform(target, maps.target)),
    asMatrix(applyTransform(commonest(source, HUBNESS_SOURCES), maps.source)),
    { ...task, k: NEIGHBOURS, label: "Finding hubs" },
  );
}

/** r of CSLS: each row's mean similarity to its neighbours. */
export function hubness({ rows, k, scores }: TopK): Float32Array {
  return new Float32Array(rows).map(
    (_, row) => scores.subarray(row * k, (row + 1) * k).reduce((sum, score) => sum + score) / k,
  );
}

/** Each row's similarity to its nearest neighbour. */
export function nearestScores({ k, scores }: TopK): Float32Array {
  return scores.filter((_, at) => at % k === 0);
}

/** Each row's best neighbour among those that `keep` lets through, or -1. */
function choose(
  { rows, k, indices, scores }: TopK,
  penalties?: Float32Array,
  keep = (): boolean => true,
): Int32Array {
  return new Int32Array(rows).map((_, row) => {
    const value = (at: number): number => 2 * scores[at] - (penalties?.[indices[at]] ?? 0);
    let best = -1;
    for (let at = row * k; at < (row + 1) * k; at++) {
      if (keep() && (best < 0 || value(at) > value(best))) best = at;
    }
    return best < 0 ? -1 : indices[best];
  });
}

/** Each source's best target. With `mutual`, only those whose best source it is in turn. */
export function matchNeighbours(
  forward: TopK,
  backward: TopK,
  { csls, mutual }: { csls: boolean; mutual: boolean },
): Pairs {
  const targets = choose(forward, csls ? hubness(backward) : undefined);
  const sources = choose(backward, csls ? hubness(forward) : undefined);
  const pairs: Pairs = Array.from(targets, (target, source) => [source, target]);
  return pairs.filter(([source, target]) => !mutual || sources[target] === source);
}

/** The mutual pairs by falling CSLS, and its total over them. */
export function surestPairs(forward: TopK, backward: TopK): { pairs: Pairs; total: number } {
  const [ofSource, ofTarget] = [forward, backward].map(hubness);
  const scored = matchNeighbours(forward, backward, { csls: true, mutual: true }).map((pair) => {
    const cosine = forward.scores[forward.indices.indexOf(pair[1], pair[0] * forward.k)];
    return { pair, csls: 2 * cosine - ofSource[pair[0]] - ofTarget[pair[1]] };
  });
  return {
    pairs: scored.sort((a, b) => b.csls - a.csls).map(({ pair }) => pair),
    total: scored.reduce((sum, { csls }) => sum + csls, 0),
  };
}

/** The pairs that a user's rule gives. */
export function matchWith(match: MatchRule, forward: TopK, backward: TopK): Pairs {
  const lists = ({ rows, k, indices, scores }: TopK, isForward: boolean): NeighbourPair[][] =>
    Array.from({ length: rows }, (_, word) =>
      Array.from(indices.subarray(word * k, (word + 1) * k), (other, at) => {
        const [source, target] = isForward ? [word, other] : [other, word];
        return { source, target, score: scores[word * k + at] };
      }),
    );
  const [source, target] = [forward, backward].map(({ rows }) => z.int().min(0).lt(rows));
  const chosen = match(lists(forward, true), lists(backward, false));
  const pairs = z.array(z.object({ source, target })).min(1).safeParse(chosen);
  if (pairs.success) return pairs.data.map(({ source, target }) => [source, target]);
  throw new InputError(
    `"match" should return one or more { source, target }, with rows under ${forward.rows} and ` +
      `${backward.rows}. ${pairs.error.issues[0].message}.`,
  );
}

/** Stochastic induction (Artetxe et al. 2018): both sides choose among the neighbours that they `keep`. */
export function matchStochastically(forward: TopK, backward: TopK, keep: () => boolean): Pairs {
  const pairs: Pairs = [];
  choose(forward, hubness(backward), keep).forEach((z, x) => pairs.push([x, z]));
  choose(backward, hubness(forward), keep).forEach((x, z) => pairs.push([x, z]));
  return pairs.filter((pair) => !pair.includes(-1));
}

/** All of `first`, and the pairs of `second` whose source it does not hold. */
export function joinPairs(first: Pairs, second: Pairs): Pairs {
  const taken = new Set(first.map(([source]) => source));
  return [...first, ...second.filter(([source]) => !taken.has(source))];
}

export function without(pairs: Pairs, unwanted: Pairs): Pairs {
  const keys = new Set(unwanted.map((pair) => pair.join()));
  return pairs.filter((pair) => !keys.has(pair.join()));
}
