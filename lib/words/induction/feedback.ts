import { sliceRows } from "../../engine/algebra";
import { TILE_QUERIES } from "../../engine/neighbours";
import type { Embeddings, WordPair } from "../../core/language-data";
import { MAX_EDIT_LETTERS } from "../../spelling/edit-lattice";
import { spellingScore, type EditModel } from "../../spelling/edit-model";
import { trainEditModel } from "../../spelling/edit-training";
import type { RowPairs } from "../mapping/seeds";
import { asMatrix } from "../../core/embeddings";
import { plain } from "./look-alikes";
import { toRowPairs } from "./matching";
import { rank, type Reranker } from "./reranker";
import { Shortlister } from "./shortlists";

const FEW_PAIRS = 20;
const MAX_PAIRS = 5000;
/** Log odds that a chance pair seldom reaches. */
const CLEARLY_RELATED = 5;

/** How the target respells the source, learned from induced pairs. Undefined if too few tell. */
export async function learnSpelling(
  [source, target]: Embeddings[],
  pairs: RowPairs,
  signal?: AbortSignal,
): Promise<EditModel | undefined> {
  const train = async (words: WordPair[]): Promise<EditModel | undefined> =>
    words.length < FEW_PAIRS
      ? undefined
      : trainEditModel(words, { rounds: 6, signal, onProgress: () => {} });
  // Identical pairs have a feature of their own, and across scripts they would teach the wrong one.
  const words = Array.from(pairs.sources, (row, at): WordPair => [
    plain(source.words[row]),
    plain(target.words[pairs.targets[at]]),
  ])
    .filter(
      ([a, b]) => a !== b && [a, b].every((word) => word !== "" && word.length <= MAX_EDIT_LETTERS),
    )
    .slice(0, MAX_PAIRS);
  const first = await train(words);
  // The first model also learns what any translations share, such as length and endings.
  return first && train(words.filter((pair) => spellingScore(first, ...pair) > CLEARLY_RELATED));
}

/** Each source word's first translation. With `mutual`, a target goes only to its strongest claim. */
export async function rerankedPairs(
  [source, target]: Embeddings[],
  reranker: Reranker,
  { mutual, breathe }: { mutual: boolean; breathe: () => Promise<void> },
): Promise<{ pairs: RowPairs; objective: number }> {
  const shortlister = new Shortlister(target, reranker);
  const strongest = new Float64Array(target.words.length).fill(-Infinity);
  const claims: { pair: [number, number]; score: number }[] = [];
  let sum = 0;
  try {
    for (let start = 0; start < source.words.length; start += TILE_QUERIES) {
      await breathe();
      const words = source.words.slice(start, start + TILE_QUERIES);
      const rows = words.map((_, at) => start + at);
      const vectors = sliceRows(asMatrix(source), start, start + TILE_QUERIES);
      shortlister.list({ words, rows, vectors }).forEach(({ targets, features }, query) => {
        const ranked = rank(features, reranker.weights);
        for (const { at, score } of ranked)
          strongest[targets[at]] = Math.max(strongest[targets[at]], score);
        claims.push({ pair: [rows[query], targets[ranked[0].at]], score: ranked[0].score });
        // The nearest vector comes first in a list.
        sum += features[0].cosine;
      });
    }
  } finally {
    shortlister.dispose();
  }
  const kept = claims.filter(({ pair, score }) => !mutual || score >= strongest[pair[1]]);
  return { pairs: toRowPairs(kept.map(({ pair }) => pair)), objective: sum / claims.length };
}
