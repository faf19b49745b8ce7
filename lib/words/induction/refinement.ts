// Self-learning on a fixed schedule: fit the maps to the pairs, then induce the pairs anew.
import { asMatrix, commonest } from "../../core/embeddings";
import type { Advance } from "../../core/task";
import type { Round } from "../mapping/mapping";
import { applyTransform } from "../mapping/transform";
import { joinPairs, matchNeighbours, nearestScores, neighbours, type Pairs } from "./csls-matching";
import type { Problem, Settings } from "./induction-options";
import { FIRM, fitMaps, GENTLE, type Whitening } from "./linear-maps";
import { buildReranker, rerankedPairs } from "./reranking";

/** The plan of one round. */
interface Stage {
  /** So many of the commonest words take part. */
  words: number;
  /** Without it the map is orthogonal. */
  whitening?: Whitening;
  /** Pairs off by the reranker's score, not by the vectors alone. */
  reranked?: boolean;
}

const FEWEST_WORDS = 2000;
/** Each round's words, as a share of the cutoff: three orthogonal, three whitened, three reranked. */
const SHARES = [0.2, 0.2, 0.2, 0.2, 0.2, 0.2, 0.35, 0.6, 1];

/** From few words to many, as the commonest are both the cheapest and the surest to pair. */
export function schedule({ selfLearning, cutoff, whiten, rerank, feedback }: Settings): Stage[] {
  const fewest = Math.min(cutoff, FEWEST_WORDS);
  // This one round only measures the fit to the seeds.
  if (!selfLearning) return [{ words: fewest, whitening: whiten ? FIRM : undefined }];
  return SHARES.map((share, round) => ({
    words: Math.max(fewest, Math.round(share * cutoff)),
    whitening: whiten && round >= 3 ? GENTLE : undefined,
    reranked: rerank && feedback && round >= 6,
  }));
}

async function runRound(
  problem: Problem,
  pairs: Pairs,
  { words, whitening, reranked }: Stage,
  pause: () => Promise<void>,
): Promise<{ pairs: Pairs; objective: number }> {
  const { x, z, settings, signal } = problem;
  const maps = fitMaps(x, z, pairs, whitening);
  const source = applyTransform(commonest(x, words), maps.source);
  const target = applyTransform(commonest(z, words), maps.target);
  const backward = await neighbours(asMatrix(target), asMatrix(source), signal);
  if (reranked) {
    const reranker = await buildReranker(problem, pairs, backward);
    return rerankedPairs([source, target], reranker, { mutual: settings.mutual, pause });
  }
  const forward = await neighbours(asMatrix(source), asMatrix(target), signal);
  const objective = nearestScores(forward).reduce((sum, score) => sum + score) / forward.rows;
  return { pairs: matchNeighbours(forward, backward, settings), objective };
}

/** Runs the schedule from the seeds, and gives the last pairs. */
export async function refine(
  problem: Problem,
  pairs: Pairs,
  advance: Advance,
): Promise<{ pairs: Pairs; history: Round[] }> {
  const started = performance.now();
  const history: Round[] = [];
  for (const stage of schedule(problem.settings)) {
    const pause = (): Promise<void> => advance(history.length, { note: `${pairs.length} pairs` });
    await pause();
    const { pairs: induced, objective } = await runRound(problem, pairs, stage, pause);
    if (problem.settings.selfLearning) pairs = joinPairs(problem.given, induced);
    const scanned = Math.min(stage.words, problem.x.words.length);
    history.push({
      kind: "frequent",
      objective,
      scanned,
      seconds: (performance.now() - started) / 1000,
    });
  }
  return { pairs, history };
}
