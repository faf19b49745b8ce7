// Self-learning on words: fit the maps to the pairs, then induce the pairs anew.
import type { Resumable } from "../../lib/core/cache";
import type { TaskOptions } from "../../lib/core/host";
import { runTask } from "../../lib/core/task";
import type { Round } from "./mapping/training";
import { matchNeighbours, matchWith, nearestScores, without, type Pairs } from "./csls-matching";
import type { FirstPairs } from "./first-pairs";
import { runLoop, type LoopPlan, type SharedSpace } from "./induction-loop";
import type { Problem, Settings } from "./induction-options";
import { FIRM, GENTLE } from "./linear-maps";
import { buildReranker, rerankedPairs } from "./reranking";

/** Rounds of one kind. They go on until the pairs settle, or up to `maxRounds`. */
interface Stage extends Pick<LoopPlan, "words" | "maxRounds" | "whitening"> {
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

/** `pairs` are those that the space was fitted to. */
async function pairWords(
  problem: Problem,
  space: SharedSpace,
  { pairs, reranked, pause }: { pairs: Pairs; reranked?: boolean; pause(): Promise<void> },
): Promise<{ pairs: Pairs; objective: number }> {
  const { settings } = problem;
  const backward = await space.backward();
  if (reranked) {
    const reranker = await buildReranker(problem, pairs, backward);
    const { mutual } = settings;
    return rerankedPairs([space.source, space.target], reranker, { mutual, pause });
  }
  const forward = await space.forward();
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
  const { x, z, given, settings, signal } = problem;
  const stages = schedule(settings);
  const plan = {
    label: "Inducing a lexicon",
    total: stages.length,
    alreadyDone: state.next.stage,
  };
  const started = performance.now() / 1000 - (state.history.at(-1)?.seconds ?? 0);
  return runTask(plan, task, async (advance) => {
    await checkpoint.write(state);
    for (let at = state.next.stage; at < stages.length; at++) {
      const { words, maxRounds, whitening, reranked } = stages[at];
      const pause = (): Promise<void> => advance(at, { note: `${state.pairs.length} pairs` });
      await runLoop([x, z], state.pairs, {
        words,
        maxRounds: maxRounds - state.next.rounds,
        whitening,
        whitenedFit: settings.whitenedFit,
        signal,
        beforeRound: pause,
        async pairOff(space, { pairs }) {
          const found = await pairWords(problem, space, { pairs, reranked, pause });
          const { objective } = found;
          if (!settings.selfLearning) return { pairs, objective, converged: true };
          const allowed = without(found.pairs, problem.rejected);
          // The given pairs come first, and cannot change.
          const converged = lostShare(pairs.slice(given.length), allowed) < CHANGED_SHARE;
          return { pairs: [...given, ...allowed], objective, converged };
        },
        async afterRound({ pairs, objective, converged }) {
          const rounds = state.next.rounds + 1;
          const isOver = converged || rounds === maxRounds;
          const next = isOver ? { stage: at + 1, rounds: 0 } : { stage: at, rounds };
          const scanned = Math.min(words, x.words.length);
          const seconds = performance.now() / 1000 - started;
          const round: Round = { kind: "frequent", objective, scanned, seconds };
          state = { ...state, pairs, converged, next, history: [...state.history, round] };
          await checkpoint.write(state);
        },
      });
    }
    return state;
  });
}
