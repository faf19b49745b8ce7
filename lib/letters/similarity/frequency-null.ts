import type { Corpus } from "../../core/language-data";
import { letterFrequencies } from "../../spelling/alphabet";
import { atLeast, type GoldTable } from "./gold";

/** What letter frequencies alone achieve on a gold table. */
export interface FrequencyNull {
  /** Letters right when the nth commonest of one alphabet takes the nth commonest of the other. */
  byRank: number;
  /** Letters right, on average, for the best of the guessers. */
  expected: number;
  /** The probability of at least `correct` right, for whichever guesser makes it highest. */
  pValue(correct: number): number;
}

/** From always taking the nearest letter, to a uniform guess. */
const TEMPERATURES = [1e-6, ...Array.from({ length: 25 }, (_, at) => 2 ** (at / 2 - 6)), Infinity];

/** Each letter's place on two scales: its rank, and the log of its share. */
function places(corpus: Corpus, letters: readonly string[]): number[][] {
  const frequencies = letterFrequencies(corpus);
  const shares = letters.map((letter) => frequencies.get(letter) ?? 0);
  const ranks = shares.map((share) => shares.filter((other) => other > share).length);
  return [ranks, shares.map((share) => Math.log(share + 1e-9))];
}

/**
 * A null hypothesis that knows how common each letter is, and nothing else. A guesser gives each source
 * letter the target b with probability ∝ exp(-distance / τ), where the distance is in frequency rank
 * or in log frequency. A count beats this null only if it beats every such guesser, at every τ.
 */
export function frequencyNull(
  [source, target]: readonly Corpus[],
  { answers, targets }: GoldTable,
): FrequencyNull {
  const entries = Object.entries(answers);
  const [from, to] = [places(source, Object.keys(answers)), places(target, targets)];
  const guessers = from.flatMap((scale, kind) =>
    TEMPERATURES.map((temperature) =>
      entries.map(([, right], letter) => {
        const distances = to[kind].map((place) => Math.abs(place - scale[letter]));
        const nearest = Math.min(...distances);
        const weights = distances.map((distance) => Math.exp((nearest - distance) / temperature));
        return sum(weights.filter((_, at) => right.includes(targets[at]))) / sum(weights);
      }),
    ),
  );
  return {
    byRank: Math.round(sum(guessers[0])),
    expected: Math.max(...guessers.map(sum)),
    pValue: (correct) => Math.max(...guessers.map((chances) => atLeast(correct, chances))),
  };
}

const sum = (values: number[]): number => values.reduce((a, b) => a + b, 0);
