// Which line translates which, where lines were lost, added, split or joined on either side.
import type { Advance } from "../../lib/core/task";
import { LineEvidence, type LinePair, type Lines, type LineScorer } from "./line-evidence";

/** The most lines by which the sides are followed apart. */
const REACH = 50;
/** In nats: what it costs to leave lines out at a place, beyond log(lines), and what each line adds. */
const GAP = { opening: 3, line: 0.4 };
/** To save time, a line of a long text that fits the best path so well is tried with no other. */
const LONG = { lines: 2000, sure: 3 };
const ROUNDS = 4;
/** How many pairs of words are counted to try a shift, and to learn from. */
const WORD_PAIRS = { trial: 60_000, learning: 600_000 };
/** Learning starts from a shift only if that is this many times as strong as none. */
const CLEARLY = 1.5;
/** With less evidence a pair, the text shows too little to overrule its own order. */
const LEAST_MEAN_SCORE = 0.15;

const [PAIRED, SKIPPING] = [0, 1];
const [PAIR, SKIP_SOURCE, SKIP_TARGET] = [0, 1, 2];

/** The best rising sequence of pairs: Gotoh's alignment with affine gaps, in a band about the diagonal. */
async function bestPath(
  [sources, targets]: number[],
  score: LineScorer,
  advance: (line: number) => Promise<void>,
): Promise<{ pairs: LinePair[]; total: number }> {
  const width = 2 * REACH + 1;
  const opening = GAP.opening + Math.log(sources);
  // A cell is so many source lines read, and `place - REACH` more target lines. It holds how it was
  // reached: in bit 0 the state before a pair, in bit 1 that before a skip, and above them the skip.
  const steps = new Uint8Array((sources + 1) * width);
  let likeliest = REACH;
  const paired = new Float64Array(width + 1).fill(-Infinity);
  const skipping = paired.slice();
  paired[REACH] = 0;
  for (let read = 0; read <= sources; read++) {
    if (read % 256 === 0) await advance(read);
    const scoreWith = score(Math.max(0, read - 1));
    const [followed, onPath] = [likeliest, scoreWith(read - 1 + likeliest - REACH)];
    const isSure = sources > LONG.lines && onPath > LONG.sure;
    let most = -Infinity;
    // In place: cells to the left are of this row already, and the others still of the last.
    for (let place = 0; place < width; place++) {
      const column = read + place - REACH;
      if (column < 0 || column > targets) {
        paired[place] = skipping[place] = -Infinity;
        continue;
      }
      // A slip that lasts to the end leaves lines over there, and should not pay twice.
      const atEdge = read === sources || column === targets || read === 0 || column === 0;
      const cost = atEdge ? opening / 2 : opening;
      let step = skipping[place] > paired[place] ? SKIPPING : PAIRED;
      if (read > 0) {
        const own = place === followed ? onPath : isSure ? 0 : scoreWith(column - 1);
        paired[place] = Math.max(paired[place], skipping[place]) + own;
      }
      if (paired[place] > most) [likeliest, most] = [place, paired[place]];
      let best = -Infinity;
      for (let skip = SKIP_SOURCE; skip <= SKIP_TARGET; skip++) {
        const from = skip === SKIP_SOURCE ? place + 1 : place - 1;
        if (from < 0 || (read === 0 && skip === SKIP_SOURCE)) continue;
        const value = Math.max(paired[from] - cost, skipping[from]);
        if (value <= best) continue;
        best = value;
        step = (step & 1) | (value === skipping[from] ? 2 : 0) | (skip << 2);
      }
      skipping[place] = best - GAP.line;
      steps[read * width + place] = step;
    }
  }

  const pairs: LinePair[] = [];
  let [read, place] = [sources, targets - sources + REACH];
  const total = Math.max(paired[place], skipping[place]);
  let state = total === paired[place] ? PAIRED : SKIPPING;
  while (read > 0) {
    const step = steps[read * width + place];
    const move = state === PAIRED ? PAIR : step >> 2;
    state = (state === PAIRED ? step : step >> 1) & 1;
    if (move !== SKIP_TARGET) read--;
    if (move === PAIR) pairs.push([read, read + place - REACH]);
    else place += move === SKIP_SOURCE ? 1 : -1;
  }
  return { pairs: pairs.reverse(), total };
}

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

/** The pairs at the one shift that suits the text best. Most of a text may lie past its first slip. */
function firstGuess(evidence: LineEvidence): LinePair[] {
  const diagonal = Array.from({ length: evidence.source.size }, (_, n): LinePair => [n, n]);
  const trial = sampleOf(diagonal, evidence, WORD_PAIRS.trial);
  const shifted = (pairs: LinePair[], by: number): LinePair[] => pairs.map(([n]) => [n, n + by]);
  let [best, most] = [0, CLEARLY * evidence.strength(trial)];
  for (let shift = -REACH; shift <= REACH; shift++) {
    const strength = evidence.strength(sampleOf(shifted(trial, shift), evidence, Infinity));
    if (strength > most) [best, most] = [shift, strength];
  }
  return shifted(diagonal, best);
}

/** The pairs of lines that translate each other, in order. Undefined if the text does not show them. */
export async function matchLines(
  source: Lines,
  target: Lines,
  advance: Advance,
): Promise<LinePair[] | undefined> {
  const [fewer, more] = [source.size, target.size].sort((a, b) => a - b);
  if (fewer === 0 || more - fewer > REACH) return undefined;
  const evidence = new LineEvidence(source, target);
  let path = { pairs: firstGuess(evidence), total: 0 };
  for (let round = 0; round < ROUNDS; round++) {
    const before = path.pairs;
    const score = evidence.scorer(sampleOf(before, evidence, WORD_PAIRS.learning));
    path = await bestPath([source.size, target.size], score, (line) =>
      advance(round * source.size + line),
    );
    const partners = new Map(before);
    const moved = path.pairs.filter(([a, b]) => partners.get(a) !== b);
    if (moved.length <= 0.01 * path.pairs.length) break;
  }
  const worded = path.pairs.filter(([a, b]) => source.at(a).length * target.at(b).length > 0);
  return path.total > LEAST_MEAN_SCORE * worded.length ? path.pairs : undefined;
}
