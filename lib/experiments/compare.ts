import { z } from "zod";
import { InputError } from "../core/errors";
import { parseOptions } from "../core/options";
import type { Band } from "../words/mapping/evaluation";
import { bandsOf, resultsOf } from "../words/mapping/scored-runs";
import { estimate, mean, signFlipTest } from "./statistics";

/** One tested word or letter. */
export interface Answer {
  source: string;
  predicted: string;
  correct: boolean;
  /** Of a word: 1 for the commonest. */
  frequencyRank?: number;
}

type Scored = { predictions: readonly Answer[]; bands?: Band[] };

/** What `evaluate`, `lexiconTrial` or `bertTrial` gives, or a sweep's row of one. */
export type ScoredRun = Scored | { result: Scored };

/** How two methods differ on some words. Accuracies are shares from 0 to 1. */
export interface Difference {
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
}

/** What `compare` gives. */
export interface Comparison extends Difference {
  runs: number;
  /**
   * The same by the source word's frequency rank in the first run, with no correction for their number.
   * Empty bands are left out, and letters have none.
   */
  bands: (Band & Difference)[];
  /**
   * The words that got another answer, largest gain first. `gain` is 1 for a word that became right
   * in every run, and -1 for one that became wrong. The answers are of the first run that differs.
   */
  changed: { source: string; before: string; after: string; gain: number }[];
}

/** The options of `compare`. */
export interface CompareOptions {
  /** The last frequency rank of each band but the rarest. Default: those that `evaluate` used. */
  bands?: number[];
}

const schema = z.strictObject({ bands: z.array(z.int().min(1)).optional() });
const EXPECTED = "compare: expected results of evaluate, lexiconTrial or bertTrial";

/** One word's answers before and after, in each pair of runs. */
type Paired = [before: Answer, after: Answer][];

const gainsOf = (word: Paired): number[] =>
  word.map(([a, b]) => Number(b.correct) - Number(a.correct));

function differenceOn(words: Paired[]): Difference {
  const gains = words.map(gainsOf);
  const byWord = gains.map(mean);
  const byRun = gains[0].map((_, run) => mean(gains.map((ofWord) => ofWord[run])));
  // One more word gained and one lost keep the interval honest for few changes (Bonett and Price 2012).
  const padded = [...byWord, 1, -1];
  const { interval, pValue } = estimate(mean(padded), [padded, byRun]);
  const exact = signFlipTest(byWord.map((gain) => Math.round(gain * byRun.length)));
  const answers = words.flat();
  const accuracy = (side: number): number =>
    mean(answers.map((pair) => Number(pair[side].correct)));
  return {
    words: words.length,
    before: accuracy(0),
    after: accuracy(1),
    difference: mean(byRun),
    interval: [Math.max(-1, interval[0]), Math.min(1, interval[1])],
    pValue: Math.min(1, byRun.length > 1 ? Math.max(exact, pValue) : exact),
  };
}

/**
 * Compares two runs word by word. Given two lists of runs, it pairs them in order, so list both by
 * the same seeds. The interval of a single pair says nothing of how another seed would do.
 */
export function compare(
  before: ScoredRun | readonly ScoredRun[],
  after: ScoredRun | readonly ScoredRun[],
  options: CompareOptions = {},
): Comparison {
  const ends = parseOptions("compare", schema, options).bands;
  const sides = [before, after].map((runs) => resultsOf<Scored>(runs, EXPECTED));
  const [first, second] = sides.map((results) =>
    results.map(({ predictions }) => new Map(predictions.map((one) => [one.source, one]))),
  );
  if (first.length !== second.length || first.length === 0) {
    throw new InputError(
      `compare: expected as many runs on each side, got ${first.length} and ${second.length}.`,
    );
  }
  const words = [...first[0].keys()]
    .filter((word) => [...first, ...second].every((answers) => answers.has(word)))
    .map((word): Paired =>
      first.map((answers, run) => [answers.get(word)!, second[run].get(word)!]),
    );
  if (words.length === 0) throw new InputError("compare: the runs share no tested word.");

  const bands = bandsOf(sides[0][0], ends).flatMap(({ from, to }) => {
    const own = words.filter(([[{ frequencyRank: rank = 0 }]]) => rank >= from && rank <= to);
    return own.length > 0 ? [{ from, to, ...differenceOn(own) }] : [];
  });
  if (ends && bands.length === 0) {
    throw new InputError('compare: these runs have no frequency ranks to put in "bands".');
  }
  const changed = words.flatMap((word) => {
    const [a, b] = word.find(([a, b]) => a.predicted !== b.predicted) ?? [];
    if (!a || !b) return [];
    return [
      { source: a.source, before: a.predicted, after: b.predicted, gain: mean(gainsOf(word)) },
    ];
  });
  changed.sort((a, b) => b.gain - a.gain);
  return { runs: first.length, ...differenceOn(words), bands, changed };
}
