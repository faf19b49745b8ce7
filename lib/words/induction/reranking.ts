import type { Embeddings } from "../../core/language-data";
import { openRetriever, type Retrieval, type Retriever } from "../mapping/retrieval";
import { rank, signsOfTrust, weighted, type Reranker } from "./reranker";
import { Shortlister } from "./shortlists";

/** A translation's score is its confidence, so that the scores of different words compare. */
export function byReranking(target: Embeddings, reranker: Reranker): Retriever {
  const shortlister = new Shortlister(target, reranker);
  return {
    translate: (queries, k) =>
      shortlister.list(queries, k).map(({ targets, features }) => {
        const ranked = rank(features, reranker.weights);
        const [first] = ranked;
        const logOdds = weighted(
          reranker.calibration,
          signsOfTrust(features[first.at], first.logShare),
        );
        // Only the first is calibrated. The others fall off from it as their shares do.
        return ranked.slice(0, k).map(({ at, logShare }) => {
          const confidence = Math.exp(logShare - first.logShare) / (1 + Math.exp(-logOdds));
          return { word: target.words[targets[at]], score: confidence, confidence };
        });
      }),
    dispose: () => shortlister.dispose(),
  };
}

/** What a `Mapping` needs in order to open a reranker as well as the plain kinds of retrieval. */
export function openWithReranking(retrieval: Retrieval, target: Embeddings): Retriever {
  return retrieval.kind === "rerank"
    ? byReranking(target, retrieval)
    : openRetriever(retrieval, target);
}
