import { InputError } from "../core/errors";

/** A mean, with Student's t for how far it could move on a repeat. */
export interface Estimate {
  mean: number;
  /** At 95%. One value alone gives -Infinity to Infinity. */
  interval: [low: number, high: number];
  /** Two-sided, against a mean of 0. */
  pValue: number;
}

const STEPS = 4000;

export const mean = (values: readonly number[]): number =>
  values.reduce((sum, value) => sum + value, 0) / values.length;

/** Student's distribution, with t = √ν tan θ: the density of θ is then as cos θ to the ν - 1. */
function student(freedom: number): { tail(t: number): number; critical: number } {
  // Beyond this angle the density is 0 to float64.
  const step = Math.min(Math.PI / 2, 40 / Math.sqrt(freedom)) / STEPS;
  const beyond = new Float64Array(STEPS + 2);
  for (let at = STEPS - 1; at >= 0; at--) {
    beyond[at] = beyond[at + 1] + Math.cos((at + 0.5) * step) ** (freedom - 1);
  }
  const tails = beyond.map((area) => area / beyond[0]);
  const last = tails.findLastIndex((tail) => tail >= 0.05);
  const crossing = last + (tails[last] - 0.05) / (tails[last] - tails[last + 1]);
  return {
    critical: Math.sqrt(freedom) * Math.tan(crossing * step),
    tail(t) {
      const place = Math.min(STEPS, Math.atan(Math.abs(t) / Math.sqrt(freedom)) / step);
      const at = Math.floor(place);
      return tails[at] + (place - at) * (tails[at + 1] - tails[at]);
    },
  };
}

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
  const { critical, tail } = student(total ** 2 / spread);
  const error = Math.sqrt(total);
  const interval: Estimate["interval"] = [centre - critical * error, centre + critical * error];
  return { mean: centre, interval, pValue: tail(centre / error) };
}

/** The mean of one figure over several runs, with its interval. Give it differences for a paired test. */
export function meanOverRuns(values: readonly number[]): Estimate {
  if (values.length === 0 || !values.every(Number.isFinite)) {
    throw new InputError(`meanOverRuns: expected a number for each run, got [${values}].`);
  }
  return estimate(mean(values), [values]);
}
