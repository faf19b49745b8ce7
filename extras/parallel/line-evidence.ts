// How much likelier two lines are to translate each other than to be any two lines. Their lengths tell
// (Gale and Church 1993), and so do the words that the text itself shows to go together.

/** One side of a text, as the numbers of each line's words. */
export interface Lines {
  size: number;
  words: readonly string[];
  at(line: number): Int32Array;
}

export type LinePair = [source: number, target: number];

/** For a source line, its log odds with any target line: 0 if one has no words. Score one line at a time. */
export type LineScorer = (line: number) => (other: number) => number;

/** A line is scored by what the other folds show, so that no wrong pair confirms itself. */
const FOLDS = 8;
/** The least log-likelihood ratio of two words that go together. */
const SIGNIFICANT = 4;
/** The chance that a word which both sides have is copied, before any line shows it. */
const COPIED = 0.6;
/** A line's words are not independent witnesses. */
const WORD_WEIGHT = 0.6;
/** The share of sound pairs that look like any two lines. It bounds what one pair can cost. */
const FREE = 0.05;
const MOST_CORRELATION = 0.95;

/** By source word: the target word that goes with it or -1, and how often it is in the translation. */
interface Partners {
  words: Int32Array;
  chances: Float32Array;
  /** The sum of their log-likelihood ratios. */
  strength: number;
}

/** The standard scores of the logarithms of the lines' lengths in letters. NaN for an empty line. */
function standardLengths(side: Lines): Float32Array {
  const lengths = Float32Array.from({ length: side.size }, (_, line) =>
    Math.log(side.at(line).reduce((sum, word) => sum + side.words[word].length, 0) || NaN),
  );
  const known = lengths.filter(Number.isFinite);
  const mean = known.reduce((sum, one) => sum + one, 0) / known.length;
  const variance = known.reduce((sum, one) => sum + (one - mean) ** 2, 0) / known.length;
  return lengths.map((one) => (one - mean) / Math.sqrt(variance + 1e-4));
}

/** By word, the share of the lines that have it. */
function lineShares(side: Lines): Float32Array {
  const counts = new Float32Array(side.words.length);
  const lastLine = new Int32Array(side.words.length).fill(-1);
  for (let line = 0; line < side.size; line++) {
    for (const word of side.at(line)) {
      if (lastLine[word] !== line) counts[word]++;
      lastLine[word] = line;
    }
  }
  return counts.map((count) => count / (side.size + 1));
}

/** Of `hits` in `trials`, at their own rate against the rate `chance`. */
function logLikelihoodRatio(hits: number, trials: number, chance: number): number {
  const rate = hits / trials;
  const misses = hits < trials ? (trials - hits) * Math.log((1 - rate) / (1 - chance)) : 0;
  return hits * Math.log(rate / chance) + misses;
}

export class LineEvidence {
  readonly #lengths: Float32Array[];
  readonly #shares: Float32Array;
  /** By source word, the target word that is spelled the same, or -1. */
  readonly #twins: Int32Array;

  constructor(
    readonly source: Lines,
    readonly target: Lines,
  ) {
    this.#lengths = [source, target].map(standardLengths);
    this.#shares = lineShares(target);
    const numbers = new Map(target.words.map((word, number) => [word, number]));
    this.#twins = Int32Array.from(source.words, (word) => numbers.get(word) ?? -1);
  }

  /** How strongly the lines of these pairs go together, in nats. */
  strength(pairs: LinePair[]): number {
    const ofLengths = (-pairs.length / 2) * Math.log(1 - this.#correlation(pairs) ** 2);
    return this.#partners(pairs).strength + ofLengths;
  }

  /** Learns from pairs, of which many may be wrong. */
  scorer(pairs: LinePair[], { byLengths = true } = {}): LineScorer {
    const { source, target } = this;
    const [sourceLengths, targetLengths] = this.#lengths;
    const correlation = byLengths ? this.#correlation(pairs) : 0;
    const unexplained = 1 - correlation ** 2;
    const folds = Array.from({ length: FOLDS }, (_, fold) =>
      this.#partners(pairs.filter(([line]) => line % FOLDS !== fold)),
    );
    const gains = new Float64Array(target.words.length);
    const countedIn = new Float64Array(target.words.length);
    let visit = 0;

    const expected = new Map<number, number>();
    return (line) => {
      const { words, chances } = folds[line % FOLDS];
      for (const word of expected.keys()) gains[word] = 0;
      expected.clear();
      for (const word of source.at(line)) {
        if (words[word] < 0) continue;
        expected.set(words[word], Math.max(chances[word], expected.get(words[word]) ?? 0));
      }
      let ifAllMissing = 0;
      for (const [word, chance] of expected) {
        const ifMissing = Math.log((1 - chance) / (1 - this.#shares[word]));
        gains[word] = Math.log(chance / this.#shares[word]) - ifMissing;
        ifAllMissing += ifMissing;
      }
      return (other) => {
        const [x, y] = [sourceLengths[line], targetLengths[other]];
        if (Number.isNaN(x + y)) return 0;
        let ofWords = ifAllMissing;
        visit++;
        for (const word of target.at(other)) {
          if (gains[word] === 0 || countedIn[word] === visit) continue;
          countedIn[word] = visit;
          ofWords += gains[word];
        }
        const ofLengths =
          (y ** 2 - (y - correlation * x) ** 2 / unexplained - Math.log(unexplained)) / 2;
        const logOdds = WORD_WEIGHT * ofWords + Math.max(-3, Math.min(3, ofLengths));
        return Math.log(FREE + (1 - FREE) * Math.exp(Math.min(logOdds, 100)));
      };
    };
  }

  #correlation(pairs: LinePair[]): number {
    const [x, y] = this.#lengths;
    const sum = pairs.reduce((total, [a, b]) => total + x[a] * y[b], 0);
    // A line that is repeated shows nothing new, and a few lengths can agree by chance.
    const distinct = new Set(pairs.map(([a, b]) => `${x[a]} ${y[b]}`)).size;
    const correlation = (sum / (pairs.length || 1)) * (distinct / (distinct + 3));
    return Math.max(0, Math.min(MOST_CORRELATION, correlation));
  }

  #partners(pairs: LinePair[]): Partners {
    const shares = this.#shares;
    const translations = new Map<number, number[][]>();
    for (const [line, other] of pairs) {
      const translation = [...new Set(this.target.at(other))];
      for (const word of new Set(this.source.at(line))) {
        (translations.get(word) ?? translations.set(word, []).get(word)!).push(translation);
      }
    }
    const words = this.#twins.slice();
    const chances = new Float32Array(words.length).fill(COPIED);
    const together = new Int32Array(shares.length);
    let strength = 0;
    for (const [word, lines] of translations) {
      const met: number[] = [];
      for (const line of lines)
        for (const other of line) if (together[other]++ === 1) met.push(other);
      if (words[word] >= 0) chances[word] = (together[words[word]] + COPIED) / (lines.length + 1);
      let best = SIGNIFICANT;
      for (const other of met) {
        if (together[other] <= shares[other] * lines.length) continue;
        // One meeting is what any two words of a pair have.
        const ratio = logLikelihoodRatio(together[other], lines.length, shares[other]);
        const beyondFirst = ratio + Math.log(Math.min(1, shares[other] * lines.length));
        if (beyondFirst <= best) continue;
        best = beyondFirst;
        words[word] = other;
        chances[word] = (together[other] + shares[other]) / (lines.length + 1);
      }
      strength += best - SIGNIFICANT;
      for (const line of lines) for (const other of line) together[other] = 0;
    }
    return {
      words: words.map((other, word) => (chances[word] > shares[other] ? other : -1)),
      chances,
      strength,
    };
  }
}
