// Which line translates which, where lines were lost, added, split or joined on either side.
import type { Advance } from "../../lib/core/task";
import { LineEvidence, type LinePair, type Lines } from "./line-evidence";
import { bestPath, LONG, REACH, type Path } from "./line-path";

const ROUNDS = 4;
/** How many pairs of words are counted to try a shift, and to learn from. */
const WORD_PAIRS = { trial: 60_000, learning: 600_000 };
/** A shift must fit this many times as well as none. */
const CLEARLY = 1.5;
/** With less evidence a pair, the text shows too little to overrule its own order. */
const LEAST_MEAN_SCORE = 0.15;

/** Pairs with words on both sides, from all parts of the text, that hold about so many pairs of words. */
function sampleOf(pairs: LinePair[], { source, target }: LineEvidence, most: number): LinePair[] {
  const size = ([a, b]: LinePair): number =>
    b >= 0 && b < target.size ? source.at(a).length * target.at(b).length : 0;
  const usable = pairs.filter((pair) => size(pair) > 0);
  const share = Math.max(
    most / usable.reduce((sum, pair) => sum + size(pair), 0),
    60 / usable.length,
  );
  // The golden ratio falls in with no period of the text.
  return usable.filter((_, at) => (at * 0.618034) % 1 < share);
}

const diagonalOf = ({ source }: LineEvidence): LinePair[] =>
  Array.from({ length: source.size }, (_, n) => [n, n]);

/**
 * Whether the words of the lines that were moved fit about as well where they stood. A text that
 * repeats itself in a cycle fits a wrong dictionary at every shift.
 */
function fitsInPlace(evidence: LineEvidence, pairs: LinePair[]): boolean {
  const moved = pairs.filter(([a, b]) => a !== b);
  if (moved.length === 0) return false;
  function meanFit(learned: LinePair[], tried: LinePair[]): number {
    const sample = sampleOf(learned, evidence, WORD_PAIRS.learning);
    const score = evidence.scorer(sample, { byLengths: false });
    return tried.reduce((sum, [a, b]) => sum + score(a)(b), 0) / tried.length;
  }
  const inPlace = meanFit(
    diagonalOf(evidence),
    moved.map(([a]) => [a, a]),
  );
  return inPlace > LEAST_MEAN_SCORE && CLEARLY * inPlace > meanFit(pairs, moved);
}

/** The pairs at the one shift that suits the text best. Most of a text may lie past its first slip. */
function firstGuess(evidence: LineEvidence): LinePair[] {
  const diagonal = diagonalOf(evidence);
  const trial = sampleOf(diagonal, evidence, WORD_PAIRS.trial);
  const shifted = (pairs: LinePair[], by: number): LinePair[] => pairs.map(([n]) => [n, n + by]);
  let [best, most] = [0, CLEARLY * evidence.strength(trial)];
  for (let shift = -REACH; shift <= REACH; shift++) {
    const strength = evidence.strength(sampleOf(shifted(trial, shift), evidence, Infinity));
    if (strength > most) [best, most] = [shift, strength];
  }
  return shifted(diagonal, best);
}

/** Whether most lines are repeats, each with the translation that it had before. */
function repeatsInStep(source: Lines, target: Lines): boolean {
  const translations = new Map<string, string>();
  for (let line = 0; line < source.size; line++) {
    const [sentence, translation] = [source.at(line).join(), target.at(line).join()];
    if ((translations.get(sentence) ?? translation) !== translation) return false;
    translations.set(sentence, translation);
  }
  return 2 * translations.size <= source.size;
}

const startsInStep = ({ pairs: [first] }: Path): boolean => first?.[0] === 0 && first[1] === 0;

/** Learns from the pairs and pairs the lines anew, in turn, until few move. */
async function refine(evidence: LineEvidence, start: LinePair[], advance: Advance): Promise<Path> {
  const { source, target } = evidence;
  let path = { pairs: start, total: 0 };
  for (let round = 0; round < ROUNDS; round++) {
    const partners = new Map(path.pairs);
    const score = evidence.scorer(sampleOf(path.pairs, evidence, WORD_PAIRS.learning));
    path = await bestPath([source.size, target.size], score, (line) =>
      advance(round * source.size + line),
    );
    const moved = path.pairs.filter(([a, b]) => partners.get(a) !== b);
    if (moved.length <= 0.01 * path.pairs.length) break;
  }
  return path;
}

/** The pairs of lines that translate each other, in order. Undefined if the text does not show them. */
export async function matchLines(
  source: Lines,
  target: Lines,
  advance: Advance,
): Promise<LinePair[] | undefined> {
  const [fewer, more] = [source.size, target.size].sort((a, b) => a - b);
  if (fewer === 0 || more - fewer > REACH) return undefined;
  if (fewer === more && more <= LONG.lines && repeatsInStep(source, target)) return undefined;
  const evidence = new LineEvidence(source, target);
  let path = await refine(evidence, firstGuess(evidence), advance);
  if (more <= LONG.lines) {
    // Where either part could be the one that slipped, a text is likelier to start in step.
    const opening = await refine(evidence, diagonalOf(evidence).slice(0, fewer / 3), advance);
    const lead = startsInStep(opening) && !startsInStep(path) ? CLEARLY : 1;
    if (lead * opening.total > path.total) path = opening;
  }
  const worded = path.pairs.filter(([a, b]) => source.at(a).length * target.at(b).length > 0);
  const isShown = path.total > LEAST_MEAN_SCORE * worded.length;
  return isShown && !fitsInPlace(evidence, path.pairs) ? path.pairs : undefined;
}
