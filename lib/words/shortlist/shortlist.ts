import type { FloatMatrix } from "../../core/matrix";
import { nearestOrthogonal, turnToward } from "../../engine/svd";
import { addScaled, Candidates, type CandidatesState } from "./candidates";
import type { Run } from "../paper/loop";
import { LEAST_SAMPLE, sampleWhileRising, type Sampling } from "./sampling";

const MOMENTUM = 0.8;
/** The share of the worst-case bound that rounds short of a full one allow for. */
const CAUTION = 0.15;

/** `gain` is that of the last cautious scan. */
type Climbing = { candidates: CandidatesState; gain: number };
export type ShortlistState = { sampling?: Sampling; climbing?: Climbing };

/** Cheap rounds, each aiming past Xᵀ D Z along its last move, until one gains less than `least`. */
async function climb(run: Run, candidates: Candidates, least: number): Promise<void> {
  const { dictionary } = candidates;
  let earlier: FloatMatrix | undefined;
  while (!run.mustEnd()) {
    const product = dictionary.product();
    const aim = earlier ? addScaled(product, MOMENTUM, addScaled(product, -1, earlier)) : product;
    const w = turnToward(aim, candidates.w);
    candidates.moveTo(w);
    await candidates.rescore();
    const objective = dictionary.objective(w);
    const gain = objective - run.history.at(-1)!.objective;
    await run.record(w, "shortlist", objective);
    const overshot = earlier !== undefined && gain < 0;
    if (gain < least && !overshot) return;
    earlier = overshot ? undefined : aim;
  }
}

/** With `caution` 1, exactly one round of the paper's loop. Gives its gain. */
async function checkedRound(run: Run, candidates: Candidates, caution: number): Promise<number> {
  const w = nearestOrthogonal(candidates.dictionary.product());
  candidates.moveTo(w);
  await candidates.refresh(caution);
  const objective = candidates.dictionary.objective(w);
  const gain = objective - run.history.at(-1)!.objective;
  await run.record(w, caution === 1 ? "full" : "shortlist", objective);
  return gain;
}

/**
 * Meets the paper's stopping rule with few scans of the whole target vocabulary: it ends only when
 * a full round follows a full round and gains less than the threshold.
 */
export async function solveByShortlist(
  run: Run,
  { sampling = { w: run.start }, climbing }: ShortlistState = {},
): Promise<boolean> {
  const candidates = new Candidates(run, climbing?.candidates);
  if (!climbing) {
    // W moves too fast at first for shortlists to last.
    const isLarge = run.scanner.problem.x.rows >= 2 * LEAST_SAMPLE;
    const start = isLarge ? await sampleWhileRising(run, sampling) : sampling.w;
    const isOnlyRound = run.mustEnd();
    candidates.moveTo(start);
    await candidates.scan(run.scanner.sourceOrder);
    await run.record(start, "full", candidates.dictionary.objective(start));
    if (isOnlyRound) return false;
  }
  let gain = climbing?.gain ?? Infinity;
  const checkpoint = (): Promise<void> =>
    run.checkpoint({ climbing: { candidates: candidates.state(), gain } });

  // While new candidates still matter, precision on the old ones is wasted.
  while (gain > 100 * run.threshold && !run.mustEnd()) {
    await checkpoint();
    await climb(run, candidates, 10 * run.threshold);
    if (!run.mustEnd()) gain = await checkedRound(run, candidates, CAUTION);
  }
  for (;;) {
    await checkpoint();
    await climb(run, candidates, run.threshold);
    for (let round = 0; round < 2; round++) {
      const isLast = run.mustEnd();
      const followsFull = run.history.at(-1)!.kind === "full";
      if ((await checkedRound(run, candidates, 1)) < run.threshold && followsFull) return true;
      if (isLast) return false;
    }
  }
}
