// §2, as Riley and Gildea state it: fit W to the dictionary, induce a dictionary from W, repeat.
import type { FloatMatrix } from "../../core/matrix";
import { allRows, crossProduct } from "../../engine/algebra";
import { nearestOrthogonal } from "../../engine/svd";
import type { Round } from "../mapping/mapping";
import type { RowPairs } from "../mapping/seeds";
import type { Pause, Problem, Scanner } from "./scanner";

/** A dictionary D, with the entry of X W Zᵀ + S′ at each of its pairs. */
export interface ScoredPairs extends RowPairs {
  scores: Float32Array;
}

/** The two steps of a round. */
export interface Steps {
  fit(pairs: RowPairs): FloatMatrix | Promise<FloatMatrix>;
  induce(w: FloatMatrix): Promise<ScoredPairs>;
  /** The loop ends when this many rounds in a row have not beaten the best before them. */
  patience: number;
}

/** What a solver is given. It records rounds until it is done, and says whether it converged. */
export interface Run {
  scanner: Scanner;
  /** The first W. */
  start: FloatMatrix;
  /** The rounds so far, those of an earlier run included. */
  history: readonly Round[];
  threshold: number;
  seed: number;
  /** Whether a cap makes the coming round the last. It must then be a full one, if the solver has any. */
  mustEnd(): boolean;
  pause: Pause;
  record(w: FloatMatrix, kind: Round["kind"], objective: number): Promise<void>;
  /** Keeps a copy of all that later rounds depend on, so that a stopped run can go on from here. */
  checkpoint(state: unknown): Promise<void>;
}

/** W = U Vᵀ, where U Σ Vᵀ = Xᵀ D Z. Too few pairs leave a choice of W, which `seed` makes. */
export function fitRotation({ x, z }: Problem, pairs: RowPairs, seed?: number): FloatMatrix {
  return nearestOrthogonal(crossProduct(x, z, pairs.sources, pairs.targets), seed);
}

/** Dᵢⱼ = 1 where j is the best target of source row i. */
export async function bestPairs(
  scanner: Scanner,
  w: FloatMatrix,
  pause: Pause,
  sources: Int32Array = allRows(scanner.problem.x.rows),
): Promise<ScoredPairs> {
  const { indices, scores } = await scanner.best(sources, w, 1, pause);
  return { sources, targets: indices, scores };
}

/** The total score of the pairs, per source word. */
export function objectiveOf({ scores }: ScoredPairs, sourceWords: number): number {
  return scores.reduce((sum, score) => sum + score, 0) / sourceWords;
}

/** Neither step can lower the objective, so the first round without a gain is the last. */
export function paperSteps({ scanner, pause }: Pick<Run, "scanner" | "pause">): Steps {
  return {
    fit: (pairs) => fitRotation(scanner.problem, pairs),
    induce: (w) => bestPairs(scanner, w, pause),
    patience: 1,
  };
}

function hasConverged({ history, threshold }: Run, patience: number): boolean {
  const objectives = history.map(({ objective }) => objective);
  const isStill = Math.abs(objectives.at(-1)! - (objectives.at(-2) ?? -Infinity)) < threshold;
  const gain =
    Math.max(...objectives.slice(-patience)) - Math.max(...objectives.slice(0, -patience));
  return isStill || gain < threshold;
}

/** Every round scores every pair of words. */
export async function solveExactly(
  run: Run,
  { fit, induce, patience }: Steps,
  w = run.start,
): Promise<boolean> {
  for (;;) {
    const isLast = run.mustEnd();
    const pairs = await induce(w);
    await run.record(w, "full", objectiveOf(pairs, run.scanner.problem.x.rows));
    if (hasConverged(run, patience)) return true;
    if (isLast) return false;
    w = await fit(pairs);
    await run.checkpoint(w);
  }
}
