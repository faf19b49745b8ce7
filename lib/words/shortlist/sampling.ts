// Rounds on samples of the source words: the shortlist solver's first stage, and a solver by itself.
import type { FloatMatrix } from "../../core/matrix";
import { createRandom } from "../../core/random";
import { allRows, crossProduct } from "../../engine/algebra";
import { nearestOrthogonal, turnToward } from "../../engine/svd";
import type { Round } from "../mapping/mapping";
import { bestPairs, objectiveOf, type Run, type ScoredPairs } from "../paper/loop";
import { addScaled } from "./candidates";

/** A sample is a tenth of the words, within these. Smaller ones settle on a lower objective. */
export const LEAST_SAMPLE = 2048;
const MOST_SAMPLE = 5000;
/** The weight that earlier samples keep when a new one is added. */
const MEMORY = 0.5;
/** Sampling ends when the objective, averaged over WINDOW rounds, rises by less than this a round. */
const SAMPLE_GAIN = 3e-4;
const WINDOW = 4;

/** The coming round's W, and the samples' Xᵀ D Z so far. */
export type Sampling = { w: FloatMatrix; product?: FloatMatrix };

function isRising(history: readonly Round[]): boolean {
  if (history.length < 2 * WINDOW) return true;
  const total = (rounds: Round[]): number =>
    rounds.reduce((sum, { objective }) => sum + objective, 0);
  const rise = total(history.slice(-WINDOW)) - total(history.slice(-2 * WINDOW, -WINDOW));
  return rise / WINDOW ** 2 > SAMPLE_GAIN;
}

/** A new sample each round keeps a wrong pair from confirming itself. */
async function sampleRound(run: Run, w: FloatMatrix): Promise<ScoredPairs> {
  const { rows } = run.scanner.problem.x;
  const size = Math.min(MOST_SAMPLE, Math.max(LEAST_SAMPLE, Math.floor(rows / 10)));
  const sample = createRandom(run.seed, run.history.length)
    .shuffle(allRows(rows))
    .subarray(0, size);
  const pairs = await bestPairs(run.scanner, w, run.pause, sample);
  await run.record(w, "sample", objectiveOf(pairs, sample.length));
  return pairs;
}

/** A sample of source rows, each against every target, shows where W is going. Gives the next W. */
export async function sampleWhileRising(
  run: Run,
  { w, product }: Sampling,
  leastRounds = 0,
): Promise<FloatMatrix> {
  const { x, z } = run.scanner.problem;
  while (!run.mustEnd() && (run.history.length < leastRounds || isRising(run.history))) {
    const { sources, targets } = await sampleRound(run, w);
    const fresh = crossProduct(x, z, sources, targets);
    product = product ? addScaled(fresh, MEMORY, product) : fresh;
    w = turnToward(product, w);
    await run.checkpoint({ sampling: { w, product } });
  }
  return product ? nearestOrthogonal(product) : w;
}

/** Never scans the whole source vocabulary, so it stops short of the paper's rule. */
export async function solveBySamples(
  run: Run,
  minRounds = 1,
  { sampling = { w: run.start } }: { sampling?: Sampling } = {},
): Promise<boolean> {
  const w = await sampleWhileRising(run, sampling, minRounds - 1);
  const hasSettled = run.history.length >= minRounds - 1 && !isRising(run.history);
  await sampleRound(run, w);
  return hasSettled;
}
