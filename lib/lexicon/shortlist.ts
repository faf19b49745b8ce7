import type { FloatMatrix } from "../core/matrix";
import { createRandom } from "../core/random";
import { crossProduct } from "../engine/algebra";
import { nearestOrthogonal, turnToward } from "../engine/svd";
import { addScaled, Candidates } from "./candidates";
import type { Run } from "./rounds";
import { allRows } from "./scanner";

const knob = (name: string, value: number): number => Number(process.env[name] ?? value);
const SAMPLE_ROWS = knob("SR", 2048);
const MEMORY = knob("MEM", 0.5);
const SAMPLE_GAIN = knob("SG", 3e-4);
const WINDOW = knob("WIN", 4);
const MOMENTUM = knob("MO", 0.8);
const CAUTION = knob("CA", 0.15);
const LOOSE = knob("LO", 1e-5);
const SETTLED = knob("SE", 1e-4);

/** Early rounds need only the drift of the dictionary, which a fresh sample of rows shows. */
async function warmUp(run: Run): Promise<FloatMatrix> {
  const { x, z } = run.scanner.problem;
  let w = run.start;
  if (x.rows < 2 * SAMPLE_ROWS || run.history.some(({ kind }) => kind !== "sample")) return w;
  let product: FloatMatrix | undefined;
  const mean = (from: number, to?: number): number =>
    run.history.slice(from, to).reduce((sum, { objective }) => sum + objective, 0) / WINDOW;
  const isRising = (): boolean =>
    run.history.length < 2 * WINDOW ||
    mean(-WINDOW) - mean(-2 * WINDOW, -WINDOW) > SAMPLE_GAIN * WINDOW;
  while (!run.mustEnd() && isRising()) {
    const random = createRandom(run.seed, run.history.length);
    const sample = random.shuffle(allRows(x.rows)).subarray(0, SAMPLE_ROWS);
    const targets: number[] = [];
    let sum = 0;
    for (const { rows, best } of run.scanner.scan(sample, w, 1)) {
      targets.push(...best.indices);
      for (const score of best.scores) sum += score;
      await run.pause(rows.length);
    }
    await run.record(w, "sample", sum / sample.length);
    const fresh = crossProduct(x, z, sample, Int32Array.from(targets));
    product = product ? addScaled(fresh, MEMORY, product) : fresh;
    w = turnToward(product, w);
  }
  return w;
}

/** Cheap rounds until one gains less than `least`. */
async function climb(run: Run, candidates: Candidates, least: number): Promise<void> {
  const { tally } = candidates;
  let earlier: FloatMatrix | undefined;
  while (!run.mustEnd()) {
    const product = tally.product();
    const aim = earlier ? addScaled(product, MOMENTUM, addScaled(product, -1, earlier)) : product;
    const w = turnToward(aim, candidates.w);
    candidates.moveTo(w);
    await candidates.rescore();
    const gain = tally.objective(w) - run.history.at(-1)!.objective;
    await run.record(w, "shortlist", tally.objective(w));
    if (gain < least && (!earlier || gain > 0)) return;
    earlier = gain < least ? undefined : process.env.NES ? product : aim;
  }
}

/** Reaches the paper's stopping rule with few scans of the whole target vocabulary. */
export async function solveByShortlist(run: Run): Promise<boolean> {
  const candidates = new Candidates(run);
  const { tally } = candidates;
  /** One round of the paper's loop if `caution` is 1. Gives its gain. */
  async function round(caution: number): Promise<number> {
    const w = nearestOrthogonal(tally.product());
    candidates.moveTo(w);
    await candidates.refresh(caution);
    const gain = tally.objective(w) - run.history.at(-1)!.objective;
    await run.record(w, caution === 1 ? "full" : "shortlist", tally.objective(w));
    return gain;
  }

  const start = nearestOrthogonal(await warmUp(run));
  const isOnlyRound = run.mustEnd();
  candidates.moveTo(start);
  await candidates.scan(allRows(tally.targets.length));
  await run.record(start, "full", tally.objective(start));
  if (isOnlyRound) return false;

  for (let gain = Infinity; gain > SETTLED && !run.mustEnd();) {
    await climb(run, candidates, LOOSE);
    if (!run.mustEnd()) gain = await round(CAUTION);
  }
  for (;;) {
    await climb(run, candidates, run.threshold);
    for (let step = 0; step < 2; step++) {
      const isLast = run.mustEnd();
      const followsFull = run.history.at(-1)!.kind === "full";
      if ((await round(1)) < run.threshold && followsFull) return true;
      if (isLast) return false;
    }
  }
}
