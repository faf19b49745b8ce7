import type { FloatMatrix } from "../../core/matrix";
import type { Leaders } from "../../engine/leaders";
import { nearestNeighbours } from "../../engine/neighbours";
import type { RowPairs } from "../mapping/seeds";

/** The neighbours that CSLS averages over (Conneau et al. 2018), and among which it then chooses. */
export const NEIGHBOURS = 10;

/** Finds each query's nearest `k` targets, and lets the stop button through. */
export type Search = (queries: FloatMatrix, targets: FloatMatrix, k: number) => Promise<Leaders>;

export function quietSearch(signal?: AbortSignal): Search {
  return (queries, targets, k) =>
    nearestNeighbours(queries, targets, { k, signal, onProgress: () => {} });
}

/** r of CSLS: each row's mean similarity to its neighbours. */
export function hubness({ rows, k, scores }: Leaders): Float32Array {
  return new Float32Array(rows).map(
    (_, row) => scores.subarray(row * k, (row + 1) * k).reduce((sum, score) => sum + score) / k,
  );
}

function choose(
  { rows, k, indices, scores }: Leaders,
  penalties?: Float32Array,
  isOpen = (): boolean => true,
): Int32Array {
  return new Int32Array(rows).map((_, row) => {
    const value = (at: number): number => 2 * scores[at] - (penalties?.[indices[at]] ?? 0);
    let best = -1;
    for (let at = row * k; at < (row + 1) * k; at++) {
      if (isOpen() && (best < 0 || value(at) > value(best))) best = at;
    }
    return best < 0 ? -1 : indices[best];
  });
}

export function toRowPairs(pairs: [number, number][]): RowPairs {
  return {
    sources: Int32Array.from(pairs, ([source]) => source),
    targets: Int32Array.from(pairs, ([, target]) => target),
  };
}

/** Each source's best target. With `mutual`, only those whose best source it is in turn. */
export function match(
  forward: Leaders,
  backward: Leaders,
  { csls, mutual }: { csls: boolean; mutual: boolean },
): RowPairs {
  const targets = choose(forward, csls ? hubness(backward) : undefined);
  const sources = choose(backward, csls ? hubness(forward) : undefined);
  const pairs = Array.from(targets, (target, source): [number, number] => [source, target]);
  return toRowPairs(pairs.filter(([source, target]) => !mutual || sources[target] === source));
}

/** The choices of both sides, each among the few neighbours that `isOpen` lets through. */
export function looseMatch(forward: Leaders, backward: Leaders, isOpen: () => boolean): RowPairs {
  const pairs: [number, number][] = [];
  choose(forward, hubness(backward), isOpen).forEach((target, source) =>
    pairs.push([source, target]),
  );
  choose(backward, hubness(forward), isOpen).forEach((source, target) =>
    pairs.push([source, target]),
  );
  return toRowPairs(pairs.filter((pair) => !pair.includes(-1)));
}

/** All of `first`, and the pairs of `second` whose source it does not hold. */
export function joinPairs(first: RowPairs, second: RowPairs): RowPairs {
  const taken = new Set(first.sources);
  return toRowPairs([
    ...pairList(first),
    ...pairList(second).filter(([source]) => !taken.has(source)),
  ]);
}

export function pairList({ sources, targets }: RowPairs): [number, number][] {
  return Array.from(sources, (source, at) => [source, targets[at]]);
}
