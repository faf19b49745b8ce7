import { InputError } from "../core/errors";
import { createRandom } from "../core/random";
import { wilson } from "../core/wilson";

/** A mean, and how far it could move on a repeat. */
export interface Estimate {
  mean: number;
  /** At 95%. Values that show no spread, and have no `outOf`, give -Infinity to Infinity. */
  interval: [low: number, high: number];
  /** Two-sided, against a mean of 0. */
  pValue: number;
}

export const mean = (values: readonly number[]): number =>
  values.reduce((sum, value) => sum + value, 0) / values.length;

type Distribution = Record<"cdf" | "inv", (value: number, freedom: number) => number>;
/** Student's t. jStat comes without types. */
// eslint-disable-next-line @typescript-eslint/no-require-imports
const student = (): Distribution => require("jstat").studentt;

/** For a mean whose errors add up over independent samples (Welch 1947, Satterthwaite 1946). */
export function estimate(centre: number, samples: readonly (readonly number[])[]): Estimate {
  const parts = samples
    .filter(({ length }) => length > 1)
    .map((values) => {
      const [own, freedom] = [mean(values), values.length - 1];
      return { freedom, variance: mean(values.map((value) => (value - own) ** 2)) / freedom };
    });
  const total = parts.reduce((sum, { variance }) => sum + variance, 0);
  // Equal values leave only the error of rounding their mean.
  if (Math.sqrt(total) <= 1e-12 * Math.abs(centre)) {
    return { mean: centre, interval: [-Infinity, Infinity], pValue: 1 };
  }
  const spread = parts.reduce((sum, { variance, freedom }) => sum + variance ** 2 / freedom, 0);
  const freedom = total ** 2 / spread;
  const error = Math.sqrt(total);
  const margin = student().inv(0.975, freedom) * error;
  return {
    mean: centre,
    interval: [centre - margin, centre + margin],
    pValue: 2 * student().cdf(-Math.abs(centre / error), freedom),
  };
}

/** Options of `meanOverRuns` and `differenceOverRuns`. */
export interface OverRunsOptions {
  /** The most that a run can score, from 0: 26 for letters right, or 100 for a percentage. */
  outOf?: number;
}

/**
 * The mean of one figure over several runs, with Student's t interval. Give it differences for a paired
 * test. With `outOf` the interval is Wilson's, on as many independent answers as would explain the
 * spread between the runs (Korn and Graubard 1998), so it stays in range and has a width if they tie.
 */
export function meanOverRuns(values: readonly number[], { outOf }: OverRunsOptions = {}): Estimate {
  const isInRange = (value: number): boolean => !outOf || (value >= 0 && value <= outOf);
  if (values.length === 0 || !values.every((value) => Number.isFinite(value) && isInRange(value))) {
    const range = outOf ? ` from 0 to ${outOf}` : "";
    throw new InputError(`Expected a number for each run${range}, got [${values}].`);
  }
  const byStudent = estimate(mean(values), [values]);
  if (!outOf) return byStudent;
  const [share, runs] = [byStudent.mean / outOf, values.length];
  if (runs === 1) return { ...byStudent, interval: [0, outOf] };
  const variance = mean(values.map((value) => (value / outOf - share) ** 2)) / (runs - 1);
  const answers = Math.min(runs * outOf, (share * (1 - share)) / variance || Infinity);
  const [low, high] = wilson(share * answers, answers, student().inv(0.975, runs - 1)).interval;
  return { ...byStudent, interval: [outOf * low, outOf * high] };
}

const SHUFFLES = 9999;

/** The p-value of a permutation test: how often a shuffle of `values` is as extreme as they are. */
export function shuffleTest(
  values: readonly number[],
  isAsFar: (shuffled: number[]) => boolean,
): number {
  const [own, random] = [[...values], createRandom(0)];
  const asFar = Array.from({ length: SHUFFLES }).filter(() => isAsFar(random.shuffle(own)));
  return (asFar.length + 1) / (SHUFFLES + 1);
}

/**
 * The mean of `a` less that of `b`, for runs that are not paired. The interval is Welch's or, with
 * `outOf`, joins those of `meanOverRuns` (Newcombe 1998). The p-value is from shuffling the runs.
 */
export function differenceOverRuns(
  a: readonly number[],
  b: readonly number[],
  options: OverRunsOptions = {},
): Estimate {
  const [first, second] = [a, b].map((values) => meanOverRuns(values, options));
  const gap = first.mean - second.mean;
  const pValue = shuffleTest([...a, ...b], (all) => {
    const shuffled = mean(all.slice(0, a.length)) - mean(all.slice(a.length));
    return Math.abs(shuffled) >= Math.abs(gap) * (1 - 1e-9);
  });
  const reach = (end: 0 | 1): number =>
    Math.hypot(first.interval[end] - first.mean, second.interval[1 - end] - second.mean);
  const isJoined = options.outOf || a.length === 1 || b.length === 1;
  return {
    mean: gap,
    interval: isJoined ? [gap - reach(0), gap + reach(1)] : estimate(gap, [a, b]).interval,
    pValue,
  };
}

/**
 * The exact two-sided probability of a sum this far from 0, if each of these whole numbers were as
 * likely to have the other sign. On gains of 1, 0 and -1 it is McNemar's exact test.
 */
export function signFlipTest(gains: readonly number[]): number {
  const sizes = gains.map(Math.abs).filter(Boolean);
  const chances = new Float64Array(sizes.reduce((sum, size) => sum + size, 1));
  chances[0] = 1;
  let reach = 0;
  for (const size of sizes) {
    for (let sum = (reach += size); sum >= 0; sum--) {
      chances[sum] = (chances[sum] + (sum >= size ? chances[sum - size] : 0)) / 2;
    }
  }
  const lesser = (reach - Math.abs(gains.reduce((sum, gain) => sum + gain, 0))) / 2;
  return Math.min(1, 2 * chances.subarray(0, lesser + 1).reduce((sum, chance) => sum + chance));
}
