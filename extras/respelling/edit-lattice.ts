// The forward, backward and Viterbi passes of a stochastic edit distance (Ristad and Yianilos 1998).

/** Longer words could overflow a double, so only this many letters are read. */
export const MAX_EDIT_LETTERS = 48;

export const fitsLattice = (word: string): boolean =>
  word !== "" && [...word].length <= MAX_EDIT_LETTERS;

// Pieces that every side has, before its letters and two-letter substrings.
/** Two letters that are no known substring: every edit of it has weight 0. */
export const NO_PIECE = 0;
/** The empty side of an insertion or a deletion. */
export const GAP = 1;
/** The same once its word has ended, so that endings can be cheaper than gaps in a stem. */
export const END = 2;
export const UNKNOWN_LETTER = 3;
export const FIRST_PIECE = 4;

/** Numbers the letters and substrings of one language. */
export type Pieces = Map<string, number>;

/** [2i] is the piece of letter i, counted from 1, and [2i + 1] that of letters i - 1 and i. */
export type Spelled = number[];

/** The odds of each edit, against drawing its letters independently: weights[source × width + target]. */
export interface EditTable {
  sourcePieces: Pieces;
  targetPieces: Pieces;
  width: number;
  weights: Float64Array;
  /** The odds of the two words ending. */
  stop: number;
}

/** The source and target letters that an edit reads. */
type Move = readonly [number, number];
const MOVES: Move[] = [
  [1, 1],
  [1, 0],
  [0, 1],
  [2, 1],
  [1, 2],
];

// Two rows and columns of zeros above and left of the lattice spare the inner loop its checks.
const STRIDE = MAX_EDIT_LETTERS + 3;
const ORIGIN = 2 * STRIDE + 2;
const forward = new Float64Array(STRIDE * STRIDE);
const backward = new Float64Array(STRIDE * STRIDE);

export function spell(word: string, pieces: Pieces): Spelled {
  const spelled = [NO_PIECE, NO_PIECE];
  let previous = "";
  for (const letter of word) {
    if (spelled.length > 2 * MAX_EDIT_LETTERS) break;
    const substring = previous ? pieces.get(previous + letter) : undefined;
    spelled.push(pieces.get(letter) ?? UNKNOWN_LETTER, substring ?? NO_PIECE);
    previous = letter;
  }
  return spelled;
}

const lengthOf = (word: Spelled): number => (word.length >> 1) - 1;

/** The forward pass: the odds of a pair, summed over all ways to edit one word into the other. */
export function pairOdds({ weights, width, stop }: EditTable, a: Spelled, b: Spelled): number {
  const n = lengthOf(a);
  const m = lengthOf(b);
  for (let i = 0; i <= n; i++) {
    const letter = a[2 * i] * width;
    const substring = a[2 * i + 1] * width;
    const gap = (i === n ? END : GAP) * width;
    let node = ORIGIN + i * STRIDE;
    let sum = i === 0 ? 1 : forward[node - STRIDE] * weights[letter + (m === 0 ? END : GAP)];
    forward[node] = sum;
    for (let j = 1; j <= m; j++) {
      const target = b[2 * j];
      const above = ++node - STRIDE;
      forward[node] = sum =
        forward[above - 1] * weights[letter + target] +
        forward[above] * weights[letter + (j === m ? END : GAP)] +
        forward[above - STRIDE - 1] * weights[substring + target] +
        forward[above - 2] * weights[letter + b[2 * j + 1]] +
        sum * weights[gap + target];
    }
  }
  return forward[ORIGIN + n * STRIDE + m] * stop;
}

/** The piece of the `letters` letters that end at `position`. */
function pieceAt(word: Spelled, position: number, letters: number): number {
  if (letters > 0) return word[2 * position + letters - 1];
  return position === lengthOf(word) ? END : GAP;
}

/**
 * Adds how often each edit is used to `counts`, weighted by the probability that the pair is related
 * at all, and returns that probability. `relatedness` gives it from the pair's odds.
 */
export function countEdits(
  table: EditTable,
  [a, b]: [Spelled, Spelled],
  relatedness: (odds: number) => number,
  counts: Float64Array,
): number {
  const { weights, width, stop } = table;
  const odds = pairOdds(table, a, b);
  const related = relatedness(odds);
  if (related < 1e-3) return related;
  const [n, m] = [lengthOf(a), lengthOf(b)];
  backward.fill(0, 0, ORIGIN + (n + 1) * STRIDE);
  backward[ORIGIN + n * STRIDE + m] = (related * stop) / odds;
  for (let i = n; i >= 0; i--) {
    for (let j = m; j >= 0; j--) {
      const node = ORIGIN + i * STRIDE + j;
      // Most of the lattice lies on no likely path.
      if (backward[node] * forward[node] < 1e-5) continue;
      for (const move of MOVES) {
        const edit = pieceAt(a, i, move[0]) * width + pieceAt(b, j, move[1]);
        const from = node - move[0] * STRIDE - move[1];
        const flow = backward[node] * weights[edit];
        backward[from] += flow;
        counts[edit] += flow * forward[from];
      }
    }
  }
  return related;
}

/** The likeliest way to edit `a` into `b`, as the letters that each step reads from each. */
export function bestMoves({ weights, width }: EditTable, a: Spelled, b: Spelled): Move[] {
  const [n, m] = [lengthOf(a), lengthOf(b)];
  const lastMove: Move[] = [];
  for (let i = 0; i <= n; i++) {
    for (let j = 0; j <= m; j++) {
      const node = ORIGIN + i * STRIDE + j;
      forward[node] = node === ORIGIN ? 1 : 0;
      for (const move of MOVES) {
        const edit = pieceAt(a, i, move[0]) * width + pieceAt(b, j, move[1]);
        const odds = forward[node - move[0] * STRIDE - move[1]] * weights[edit];
        if (odds <= forward[node]) continue;
        forward[node] = odds;
        lastMove[i * (m + 1) + j] = move;
      }
    }
  }
  const moves: Move[] = [];
  for (let [i, j] = [n, m]; i + j > 0;) {
    const move = lastMove[i * (m + 1) + j];
    moves.push(move);
    i -= move[0];
    j -= move[1];
  }
  return moves.reverse();
}
