import { InputError } from "../core/errors";

/** A mean, with Student's t for how far it could move on a repeat. */
export interface Estimate {
  mean: number;
  /** At 95%. One value alone gives -Infinity to Infinity. */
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
  if (parts.length === 0) return { mean: centre, interval: [-Infinity, Infinity], pValue: 1 };
  const total = parts.reduce((sum, { variance }) => sum + variance, 0);
  if (total === 0) return { mean: centre, interval: [centre, centre], pValue: centre ? 0 : 1 };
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

/** The mean of one figure over several runs, with its interval. Give it differences for a paired test. */
export function meanOverRuns(values: readonly number[]): Estimate {
  if (values.length === 0 || !values.every(Number.isFinite)) {
    throw new InputError(`meanOverRuns: expected a number for each run, got [${values}].`);
  }
  return estimate(mean(values), [values]);
}
