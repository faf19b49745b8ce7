import { InputError } from "../core/errors";
import { shuffleTest } from "./statistics";

/** What `rankTrend` gives. */
export interface Trend {
  /** Spearman's, from -1 to 1. It is 0 if either list holds one value only. */
  correlation: number;
  /** Two-sided: how often a shuffle of one list gives a correlation this far from 0. */
  pValue: number;
}

/** Ranks less their mean. Tied values share a rank. */
const centredRanks = (values: readonly number[]): number[] =>
  values.map((value) => values.reduce((sum, other) => sum + Math.sign(value - other), 0) / 2);

const dot = (a: number[], b: number[]): number => a.reduce((sum, x, at) => sum + x * b[at], 0);

/** Whether `y` rises or falls with `x`, by a permutation test of their rank correlation. */
export function rankTrend(x: readonly number[], y: readonly number[]): Trend {
  if (x.length !== y.length || ![...x, ...y].every(Number.isFinite)) {
    throw new InputError(`rankTrend: expected a y for each x, all numbers, got [${x}] and [${y}].`);
  }
  const [a, b] = [x, y].map(centredRanks);
  const observed = dot(a, b);
  return {
    correlation: observed / Math.sqrt(dot(a, a) * dot(b, b)) || 0,
    pValue: shuffleTest(b, (shuffled) => Math.abs(dot(a, shuffled)) >= Math.abs(observed)),
  };
}
