// The reranker at work: building one, translating with it, and inducing pairs with it.
import { asMatrix } from "../../lib/core/embeddings";
import type { Embeddings } from "../../lib/core/language-data";
import { sliceRows } from "../../lib/engine/algebra";
import type { TopK } from "../../lib/engine/top-k";
import { TILE_QUERIES } from "../../lib/engine/neighbours";
import type { Retriever } from "../../lib/words/mapping/retrieval";
import { learnSpelling } from "../respelling/translation-spelling";
import { CandidateIndex } from "./candidates";
import { hubness, nearestScores, type Pairs } from "./csls-matching";
import type { Problem } from "./induction-options";
import { confidencesOf, DEFAULT_CALIBRATION, rank, type Reranker } from "./reranker";

/** `backward` holds each target's nearest source words. */
export async function buildReranker(
  problem: Problem,
  pairs: Pairs,
  backward: TopK,
): Promise<Reranker> {
  return {
    kind: "rerank",
    weights: problem.settings.weights,
    ...(problem.settings.features && { features: problem.settings.features }),
    calibration: DEFAULT_CALIBRATION,
    hubness: hubness(backward),
    rival: nearestScores(backward),
    editModel: await learnSpelling(
      pairs.map(([a, b]) => [problem.x.words[a], problem.z.words[b]]),
      problem.signal,
    ),
    spellingCandidates: problem.settings.spellingCandidates,
    untranslated: [],
  };
}

/** `target` is in the shared space. */
export function byReranker(target: Embeddings, retrieval: Reranker): Retriever {
  const index = new CandidateIndex(target, retrieval);
  return {
    translate: (queries, k) =>
      index.list(queries, k).map(({ targets, features, further }) => {
        const ranked = rank(features, retrieval.weights);
        const confidences = confidencesOf(ranked, features, retrieval);
        return [...ranked.map(({ at }) => targets[at]), ...further]
          .slice(0, k)
          .map((row, place) => {
            const confidence = confidences[place] ?? 0;
            // The confidence is also the score, so that the scores of different words compare.
            return { word: target.words[row], score: confidence, confidence };
          });
      }),
    dispose: () => index.dispose(),
  };
}

/** Each source word's first translation. With `mutual`, a target goes only to its strongest claim. */
export async function rerankedPairs(
  [source, target]: Embeddings[],
  reranker: Reranker,
  { mutual, pause }: { mutual: boolean; pause: () => Promise<void> },
): Promise<{ pairs: Pairs; objective: number }> {
  const index = new CandidateIndex(target, reranker);
  const strongest = new Float64Array(target.words.length).fill(-Infinity);
  const claims: { pair: Pairs[number]; score: number }[] = [];
  let sum = 0;
  try {
    for (let start = 0; start < source.words.length; start += TILE_QUERIES) {
      await pause();
      const words = source.words.slice(start, start + TILE_QUERIES);
      const rows = words.map((_, at) => start + at);
      const vectors = sliceRows(asMatrix(source), start, start + TILE_QUERIES);
      index.list({ words, rows, vectors }).forEach(({ targets, features }, query) => {
        const ranked = rank(features, reranker.weights);
        for (const { at, score } of ranked)
          strongest[targets[at]] = Math.max(strongest[targets[at]], score);
        claims.push({ pair: [rows[query], targets[ranked[0].at]], score: ranked[0].score });
        // The nearest vector comes first in a list.
        sum += features[0].cosine;
      });
    }
  } finally {
    index.dispose();
  }
  const kept = claims.filter(({ pair, score }) => !mutual || score >= strongest[pair[1]]);
  return { pairs: kept.map(({ pair }) => pair), objective: sum / claims.length };
}
