import { InputError } from "../core/errors";
import { estimate, mean, signFlipTest } from "./statistics";

/** One tested word or letter. */
export interface Answer {
  source: string;
  predicted: string;
  correct: boolean;
}

/** What `evaluate`, `lexiconTrial` or `bertTrial` gives, or a sweep's row of one. */
export type ScoredRun =
  { predictions: readonly Answer[] } | { result: { predictions: readonly Answer[] } };

/** What `compare` gives. Accuracies are shares from 0 to 1. */
export interface Comparison {
  runs: number;
  /** The words, or letters, that every run was tested on. Only they count. */
  words: number;
  before: number;
  after: number;
  /** `after` less `before`. */
  difference: number;
  /** At 95%. It allows for the sample of words and, if there are several, for the runs too. */
  interval: [low: number, high: number];
  /** McNemar's exact test. With several runs, no lower than a t-test over words and runs gives. */
  pValue: number;
  /**
   * The words that got another answer, largest gain first. `gain` is 1 for a word that became right
   * in every run, and -1 for one that became wrong. The answers are of the first run that differs.
   */
  changed: { source: string; before: string; after: string; gain: number }[];
}

function answersOf(run: ScoredRun): Map<string, Answer> {
  const { predictions } = (run && "result" in run ? run.result : run) ?? {};
  if (Array.isArray(predictions)) return new Map(predictions.map((one) => [one.source, one]));
  throw new InputError("compare: expected results of evaluate, lexiconTrial or bertTrial.");
}

/**
 * Compares two runs word by word. Given two lists of runs, it pairs them in order, so list both by
 * the same seeds. The interval of a single pair says nothing of how another seed would do.
 */
export function compare(
  before: ScoredRun | readonly ScoredRun[],
  after: ScoredRun | readonly ScoredRun[],
): Comparison {
  const [first, second] = [before, after].map((runs) => [runs].flat().map(answersOf));
  if (first.length !== second.length || first.length === 0) {
    throw new InputError(
      `compare: expected as many runs on each side, got ${first.length} and ${second.length}.`,
    );
  }
  const words = [...first[0].keys()].filter((word) =>
    [...first, ...second].every((answers) => answers.has(word)),
  );
  if (words.length === 0) throw new InputError("compare: the runs share no tested word.");

  const pairs = words.map((word) =>
    first.map((answers, run) => [answers.get(word)!, second[run].get(word)!]),
  ); // [words][runs][before, after]
  const gains = pairs.map((runs) => runs.map(([a, b]) => Number(b.correct) - Number(a.correct)));
  const byWord = gains.map(mean);
  const byRun = first.map((_, run) => mean(gains.map((ofWord) => ofWord[run])));
  // One more word gained and one lost keep the interval honest for few changes (Bonett and Price 2012).
  const padded = [...byWord, 1, -1];
  const { interval, pValue } = estimate(mean(padded), [padded, byRun]);
  const exact = signFlipTest(byWord.map((gain) => Math.round(gain * first.length)));
  const accuracy = (side: number): number =>
    mean(pairs.flat().map((pair) => Number(pair[side].correct)));
  const changed = pairs.flatMap((runs, at) => {
    const [a, b] = runs.find(([a, b]) => a.predicted !== b.predicted) ?? [];
    return a
      ? [{ source: a.source, before: a.predicted, after: b.predicted, gain: byWord[at] }]
      : [];
  });
  return {
    runs: first.length,
    words: words.length,
    before: accuracy(0),
    after: accuracy(1),
    difference: mean(byRun),
    interval: [Math.max(-1, interval[0]), Math.min(1, interval[1])],
    pValue: first.length > 1 ? Math.max(exact, pValue) : exact,
    changed: changed.sort((a, b) => b.gain - a.gain),
  };
}
