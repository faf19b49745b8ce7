import type { LinePair, LineScorer } from "./line-evidence";

/** The most lines by which the sides are followed apart. */
export const REACH = 50;
/** In nats: what it costs to leave lines out at a place, beyond log(lines), and what each line adds. */
const GAP = { opening: 3, line: 0.4 };
/** To save time, a line of a long text that fits the best path so well is tried with no other. */
export const LONG = { lines: 2000, sure: 3 };

export interface Path {
  pairs: LinePair[];
  /** Their scores, less the cost of the lines that are left out. */
  total: number;
}

const [PAIRED, SKIPPING] = [0, 1];
const [PAIR, SKIP_SOURCE, SKIP_TARGET] = [0, 1, 2];

/** The best rising sequence of pairs: Gotoh's alignment with affine gaps, in a band about the diagonal. */
export async function bestPath(
  [sources, targets]: number[],
  score: LineScorer,
  advance: (line: number) => Promise<void>,
): Promise<Path> {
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
