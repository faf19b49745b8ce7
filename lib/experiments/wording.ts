// Words that follow from the numbers, so that a notebook's conclusion stays true after an edit.
import type { Estimate } from "./statistics";

type Measured = Pick<Estimate, "mean" | "interval">;

/** As in "4.0 (95% interval 2.1 to 6.3)". Default `digits`: 1. */
export function describeEstimate({ mean, interval }: Measured, digits = 1): string {
  const [centre, low, high] = [mean, ...interval].map((value) => value.toFixed(digits));
  const hasInterval = interval.every(Number.isFinite);
  return `${centre} (${hasInterval ? `95% interval ${low} to ${high}` : "no interval"})`;
}

/**
 * The end of a sentence such as "This agrees with the paper", for a claim that a figure lies `above`
 * one bound, `below` another, or both. Only an interval that is wholly on one side decides it.
 */
export function againstPaper(
  { interval: [low, high] }: Measured,
  { above = -Infinity, below = Infinity }: { above?: number; below?: number },
): string {
  if (low > above && high < below) return "agrees with the paper";
  if (high <= above || low >= below) return "disagrees with the paper";
  return "is not decided by these runs";
}
