import type { FloatMatrix } from "../../core/matrix";
import { createRandom } from "../../core/random";
import { allRows, crossProduct } from "../../engine/algebra";
import { nearestOrthogonal, turnToward } from "../../engine/svd";
import { addScaled, Candidates, type CandidatesState } from "./candidates";
import type { Round } from "../mapping/mapping";
import { bestPairs, objectiveOf, type Run } from "../paper/loop";

/** A sample is a tenth of the words, within these. Smaller ones settle on a lower objective. */
const [LEAST_SAMPLE, MOST_SAMPLE] = [2048, 5000];
/** The weight that earlier samples keep when a new one is added. */
const MEMORY = 0.5;
/** Sampling ends when the objective, averaged over WINDOW rounds, rises by less than this a round. */
const SAMPLE_GAIN = 3e-4;
const WINDOW = 4;
const MOMENTUM = 0.8;
/** The share of the worst-case bound that rounds short of a full one allow for. */
const CAUTION = 0.15;

/** The coming round's W, and the samples' Xᵀ D Z so far. */
type Sampling = { w: FloatMatrix; product?: FloatMatrix };
/** `gain` is that of the last cautious scan. */
type Climbing = { candidates: CandidatesState; gain: number };
export type ShortlistState = { sampling?: Sampling; climbing?: Climbing };

function isRising(history: readonly Round[]): boolean {
  if (history.length < 2 * WINDOW) return true;
  const total = (rounds: Round[]): number =>
    rounds.reduce((sum, { objective }) => sum + objective, 0);
  const rise = total(history.slice(-WINDOW)) - total(history.slice(-2 * WINDOW, -WINDOW));
  return rise / WINDOW ** 2 > SAMPLE_GAIN;
}

/**
 * W moves too fast at first for shortlists to last, but a sample of source rows shows where it is
 * going. A new sample each round also keeps a wrong pair from confirming itself.
 */
async function warmUp(run: Run, { w, product }: Sampling): Promise<FloatMatrix> {
  const { x, z } = run.scanner.problem;
  if (x.rows < 2 * LEAST_SAMPLE) return w;
  const size = Math.min(MOST_SAMPLE, Math.max(LEAST_SAMPLE, Math.floor(x.rows / 10)));
  while (!run.mustEnd() && isRising(run.history)) {
    const random = createRandom(run.seed, run.history.length);
    const sample = random.shuffle(allRows(x.rows)).subarray(0, size);
    const pairs = await bestPairs(run.scanner, w, run.pause, sample);
    await run.record(w, "sample", objectiveOf(pairs, size));
    const fresh = crossProduct(x, z, sample, pairs.targets);
    product = product ? addScaled(fresh, MEMORY, product) : fresh;
    w = turnToward(product, w);
    await run.checkpoint({ sampling: { w, product } });
  }
  return product ? nearestOrthogonal(product) : w;
}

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
    const start = await warmUp(run, sampling);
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
