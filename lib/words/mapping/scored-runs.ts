// What `compare` and `errorAnalysis` share: runs, however they are given, and their frequency bands.
import { InputError } from "../../core/errors";
import { BAND_ENDS, bandsUpTo, type Band } from "./evaluation";

/** One result or a sweep's row of one, or a list of either. */
export type Runs<Result> = Result | { result: Result } | readonly (Result | { result: Result })[];

/** `expected` begins the message for anything that has no predictions. */
export function resultsOf<Result extends { predictions: readonly object[] }>(
  runs: Runs<Result>,
  expected: string,
): Result[] {
  return (Array.isArray(runs) ? runs : [runs]).map((run) => {
    const result = run?.result ?? run;
    if (Array.isArray(result?.predictions)) return result;
    throw new InputError(`${expected}, or a sweep's rows of them.`);
  });
}

/** The bands that `evaluate` gave a run, or else its default ones, unless `ends` names others. */
export function bandsOf(
  { predictions, bands }: { predictions: readonly { frequencyRank?: number }[]; bands?: Band[] },
  ends = bands?.flatMap(({ from, to }) => [from - 1, to]) ?? BAND_ENDS,
): Band[] {
  const rarest = predictions.reduce((most, one) => Math.max(most, one.frequencyRank ?? 0), 0);
  const size = Math.max(rarest, bands?.at(-1)?.to ?? 0);
  return bandsUpTo(size, ends).filter(({ from, to }) => from <= to);
}
