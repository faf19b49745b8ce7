// Self-learning on words: fit the maps to the pairs, then induce the pairs anew.
import type { Resumable } from "../../lib/core/cache";
import { asMatrix, commonest } from "../../lib/core/embeddings";
import type { TaskOptions } from "../../lib/core/host";
import { runTask } from "../../lib/core/task";
import type { Round } from "./mapping/training";
import { applyTransform } from "../../lib/words/mapping/transform";
import {
  matchNeighbours,
  matchWith,
  nearestScores,
  neighbours,
  without,
  type Pairs,
} from "./csls-matching";
import type { FirstPairs } from "./first-pairs";
import type { Problem, Settings } from "./induction-options";
import { FIRM, fitMaps, GENTLE, type Whitening } from "./linear-maps";
import { buildReranker, rerankedPairs } from "./reranking";

/** Rounds of one kind. They go on until the pairs settle, or up to `maxRounds`. */
interface Stage {
  maxRounds: number;
  /** So many of the commonest words take part. */
  words: number;
  /** Without it the map is orthogonal. */
  whitening?: Whitening;
  /** Pairs off by the reranker's score, not by the vectors alone. */
  reranked?: boolean;
}

/** Where a run stands between two rounds. It is all that the later rounds depend on. */
export interface Refinement extends FirstPairs {
  /** The stage of the next round, and the rounds that it has had. */
  next: { stage: number; rounds: number };
  history: Round[];
  /** Whether the latest round left the pairs nearly as they were. */
  converged: boolean;
}

/** A run has converged if its last round dropped or changed under this share of the pairs. */
const CHANGED_SHARE = 0.1;
const FEWEST_WORDS = 2000;

/** From few words to many, as the commonest are both the cheapest and the surest to pair. */
function schedule({ selfLearning, stems, cutoff, whiten, rerank, feedback }: Settings): Stage[] {
  const words = (share: number): number =>
    Math.max(Math.min(cutoff, FEWEST_WORDS), Math.round(share * cutoff));
  // This one round only measures the fit to the seeds.
  if (!selfLearning)
    return [{ maxRounds: 1, words: words(0), whitening: whiten ? FIRM : undefined }];
  const [whitening, reranked] = [whiten ? GENTLE : undefined, rerank && feedback];
  return [
    ...(stems ? [] : [{ maxRounds: 10, words: words(0.2) }]),
    { maxRounds: 6, words: words(0.25), whitening },
    { maxRounds: 4, words: words(0.35), whitening, reranked },
    { maxRounds: 1, words: words(0.6), whitening, reranked },
    { maxRounds: 1, words: words(1), whitening, reranked },
  ];
}

async function runRound(
  problem: Problem,
  pairs: Pairs,
  { words, whitening, reranked }: Stage,
  pause: () => Promise<void>,
): Promise<{ pairs: Pairs; objective: number }> {
  const { x, z, settings, signal } = problem;
  const maps = fitMaps(x, z, pairs, whitening, settings.whitenedFit);
  const source = applyTransform(commonest(x, words), maps.source);
  const target = applyTransform(commonest(z, words), maps.target);
  const backward = await neighbours(asMatrix(target), asMatrix(source), signal);
  if (reranked) {
    const reranker = await buildReranker(problem, pairs, backward);
    return rerankedPairs([source, target], reranker, { mutual: settings.mutual, pause });
  }
  const forward = await neighbours(asMatrix(source), asMatrix(target), signal);
  const objective = nearestScores(forward).reduce((sum, score) => sum + score) / forward.rows;
  const induced = settings.match
    ? matchWith(settings.match, forward, backward)
    : matchNeighbours(forward, backward, settings);
  return { pairs: induced, objective };
}

/** The share of the pairs of `before` that `after` does not hold. */
function lostShare(before: Pairs, after: Pairs): number {
  const targets = new Map(after);
  const lost = before.filter(([source, target]) => targets.get(source) !== target);
  return lost.length / Math.max(1, before.length);
}

/** Runs the rest of the schedule, and saves its state before each round and after the last. */
export function refine(
  problem: Problem,
  state: Refinement,
  checkpoint: Resumable<Refinement>,
  task: TaskOptions,
): Promise<Refinement> {
  const { x, given, settings } = problem;
  const stages = schedule(settings);
  const plan = {
    label: "Inducing a lexicon",
    total: stages.length,
    alreadyDone: state.next.stage,
  };
  const started = performance.now() / 1000 - (state.history.at(-1)?.seconds ?? 0);
  return runTask(plan, task, async (advance) => {
    await checkpoint.write(state);
    while (state.next.stage < stages.length) {
      const { pairs, history, next: place } = state;
      const stage = stages[place.stage];
      const pause = (): Promise<void> => advance(place.stage, { note: `${pairs.length} pairs` });
      await pause();
      const { pairs: induced, objective } = await runRound(problem, pairs, stage, pause);
      const scanned = Math.min(stage.words, x.words.length);
      const seconds = performance.now() / 1000 - started;
      const allowed = without(induced, problem.rejected);
      const next = settings.selfLearning ? [...given, ...allowed] : pairs;
      // The given pairs come first, and cannot change.
      const [before, after] = [pairs, next].map((all) => all.slice(given.length));
      const converged = !settings.selfLearning || lostShare(before, after) < CHANGED_SHARE;
      const isOver = converged || place.rounds + 1 === stage.maxRounds;
      state = {
        ...state,
        next: isOver
          ? { stage: place.stage + 1, rounds: 0 }
          : { ...place, rounds: place.rounds + 1 },
        pairs: next,
        history: [...history, { kind: "frequent", objective, scanned, seconds }],
        converged,
      };
      await checkpoint.write(state);
    }
    return state;
  });
}
