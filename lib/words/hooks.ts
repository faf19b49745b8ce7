// A reader's own steps of the loop: what each is given, and the checks on what it gives back.
import * as tf from "@tensorflow/tfjs";
import type { Matrix } from "ml-matrix";
import { InputError } from "../core/errors";
import type { FloatMatrix } from "../core/matrix";
import {
  allRows,
  crossProduct,
  multiply,
  takeRows,
  transpose,
  untrimmed,
  valuesOf,
  type Rows,
} from "../engine/algebra";
import { readMatrix, toMatrix, toTensor, type MatrixLike } from "../engine/conversions";
import type { Adjustment } from "./paper/adjustment";
import { paperSteps, type ScoredPairs, type Steps } from "./paper/loop";
import type { RowPairs } from "./mapping/seeds";
import { Scanner, type Pause, type Problem } from "./paper/scanner";

/**
 * Gives W for a dictionary. X and Z have a row for each pair: row i of Z translates row i of X.
 * W is square, of their width, and need not be orthogonal.
 */
export type FitRule = (X: Matrix, Z: Matrix) => MatrixLike | Promise<MatrixLike>;

/** A source word and a target word, by their rows in the vocabularies. */
export interface RowPair {
  source: number;
  target: number;
}

/** A pair with its entry of X W Zᵀ + S′. */
export interface ScoredPair extends RowPair {
  score: number;
}

/** The matrix X W Zᵀ + S′ of one round, which includes any adjustment. It is computed on request. */
export interface PairScores {
  sourceWords: readonly string[];
  targetWords: readonly string[];
  /** For each source word, its `k` best pairs, best first. One scan of all pairs, in little memory. */
  bestTargets(k: number): Promise<ScoredPair[][]>;
  /** For each target word, its `k` best pairs, best first. One scan too. */
  bestSources(k: number): Promise<ScoredPair[][]>;
  /** The whole matrix, sources × targets, up to 2²⁸ entries. It is disposed of when the rule ends. */
  tensor(): tf.Tensor2D;
}

/** Chooses the next dictionary. A word may stand in any number of its pairs, or in none. */
export type InductionRule = (scores: PairScores) => RowPair[] | Promise<RowPair[]>;

/** The rules, and the words that the rows of X and Z stand for. */
export interface Hooks {
  fit?: FitRule;
  induction?: InductionRule;
  words: { source: readonly string[]; target: readonly string[] };
}

const MAX_TENSOR_ENTRIES = 2 ** 28;
const MAX_LISTED_PAIRS = 20e6;
/** Under a reader's own rule, the objective may fall and then rise again. */
const PATIENCE = 5;

/** A W that came from outside the library, which a message calls `name`. */
export function checkedW(given: MatrixLike, width: number, name: string): FloatMatrix {
  const { rows, columns, data } = readMatrix(given, name);
  if (rows !== width || columns !== width) {
    throw new InputError(
      `${name} should be ${width} × ${width}, as the vectors are ${width} wide with any extension, ` +
        `but is ${rows} × ${columns}.`,
    );
  }
  const wrong = data.find((value) => !Number.isFinite(value));
  if (wrong !== undefined) throw new InputError(`${name} holds ${wrong}.`);
  return { rows, columns, data: data.slice() };
}

/** Whether Wᵀ W = I, to the precision that a W printed to a few decimals would keep. */
export function isOrthogonal(w: FloatMatrix): boolean {
  const isDiagonal = (index: number): boolean => index % (w.columns + 1) === 0;
  return crossProduct(w, w).data.every((value, at) => Math.abs(value - +isDiagonal(at)) < 0.01);
}

export async function fitBy(
  rule: FitRule,
  { x, z }: Problem,
  pairs: RowPairs,
): Promise<FloatMatrix> {
  const w = await rule(toMatrix(takeRows(x, pairs.sources)), toMatrix(takeRows(z, pairs.targets)));
  return checkedW(w, x.columns, 'The W that "fit" returns');
}

/** One entry of S′. */
function bonusOf(adjustment: Adjustment | undefined, source: number, target: number): number {
  if (!adjustment) return 0;
  const { offsets, targets, values } = adjustment;
  const place = targets.subarray(offsets[source], offsets[source + 1]).indexOf(target);
  return place < 0 ? 0 : values[offsets[source] + place];
}

/** S′ᵀ, by a counting sort. */
function transposeAdjustment(
  { offsets, targets, values }: Adjustment,
  targetWords: number,
): Adjustment {
  const turned = {
    offsets: new Int32Array(targetWords + 1),
    targets: new Int32Array(targets.length),
    values: new Float32Array(targets.length),
  };
  for (const target of targets) turned.offsets[target + 1]++;
  for (let row = 0; row < targetWords; row++) turned.offsets[row + 1] += turned.offsets[row];
  const next = turned.offsets.slice();
  for (let source = 0; source < offsets.length - 1; source++) {
    for (let pair = offsets[source]; pair < offsets[source + 1]; pair++) {
      const place = next[targets[pair]]++;
      turned.targets[place] = source;
      turned.values[place] = values[pair];
    }
  }
  return turned;
}

async function listBest(
  scanner: Scanner,
  w: FloatMatrix,
  wanted: number,
  pause: Pause,
): Promise<ScoredPair[][]> {
  const { x, z } = scanner.problem;
  const k = Math.min(wanted, z.rows);
  const most = Math.floor(MAX_LISTED_PAIRS / x.rows);
  if (!(Number.isInteger(k) && k >= 1 && k <= most)) {
    throw new InputError(
      `bestTargets and bestSources take a k of 1 to ${most}, but got ${wanted}.`,
    );
  }
  const { indices, scores } = await scanner.best(allRows(x.rows), w, k, pause);
  return Array.from({ length: x.rows }, (_, source) =>
    Array.from({ length: k }, (_, rank) => {
      const slot = source * k + rank;
      return { source, target: indices[slot], score: scores[slot] };
    }),
  );
}

/** The best of each column of X W Zᵀ + S′ are the best of each row of Z Wᵀ Xᵀ + S′ᵀ. */
async function listBestSources(
  { x, z, adjustment }: Problem,
  w: FloatMatrix,
  k: number,
  pause: Pause,
): Promise<ScoredPair[][]> {
  const turned = adjustment && transposeAdjustment(adjustment, z.rows);
  const scanner = new Scanner({ x: z, z: untrimmed(x), adjustment: turned });
  const lists = await listBest(scanner, transpose(w), k, pause).finally(() => scanner.dispose());
  return lists.map((list) =>
    list.map(({ source, target, score }) => ({ source: target, target: source, score })),
  );
}

function allScores({ x, z, adjustment }: Problem, w: FloatMatrix): tf.Tensor2D {
  if (x.rows * z.rows > MAX_TENSOR_ENTRIES) {
    throw new InputError(
      `${x.rows} × ${z.rows} scores are too many for one tensor. Use bestTargets(k), or fewer words.`,
    );
  }
  const products = (): tf.Tensor2D =>
    tf.matMul(toTensor(multiply(untrimmed(x), w)), toTensor(transpose(z)));
  if (!adjustment) return tf.tidy(products);
  const { offsets, targets, values } = adjustment;
  const scores = valuesOf(products);
  for (let row = 0; row < x.rows; row++) {
    for (let pair = offsets[row]; pair < offsets[row + 1]; pair++) {
      scores[row * z.rows + targets[pair]] += values[pair];
    }
  }
  return tf.tensor2d(scores, [x.rows, z.rows]);
}

function checkedPairs(pairs: RowPair[], { x, z }: Problem): RowPairs {
  const expected =
    '"induction" should return a list of { source, target }, with source rows from 0 to ' +
    `${x.rows - 1} and target rows from 0 to ${z.rows - 1}`;
  if (!Array.isArray(pairs)) throw new InputError(`${expected}, but returned ${typeof pairs}.`);
  if (pairs.length === 0) throw new InputError('"induction" returned no pairs to fit W to.');
  const isRow = (row: number, { rows }: Rows): boolean =>
    Number.isInteger(row) && row >= 0 && row < rows;
  const at = pairs.findIndex((pair) => !(isRow(pair?.source, x) && isRow(pair.target, z)));
  if (at >= 0) {
    throw new InputError(
      `${expected}, but item ${at} is ${JSON.stringify(pairs[at])?.slice(0, 80)}.`,
    );
  }
  return {
    sources: Int32Array.from(pairs, ({ source }) => source),
    targets: Int32Array.from(pairs, ({ target }) => target),
  };
}

async function induceBy(
  rule: InductionRule,
  words: Hooks["words"],
  { scanner, pause }: { scanner: Scanner; pause: Pause },
  w: FloatMatrix,
): Promise<ScoredPairs> {
  const { problem } = scanner;
  const tensors: tf.Tensor2D[] = [];
  try {
    const chosen = await rule({
      sourceWords: words.source,
      targetWords: words.target,
      bestTargets: (k) => listBest(scanner, w, k, pause),
      bestSources: (k) => listBestSources(problem, w, k, pause),
      tensor() {
        tensors.push(allScores(problem, w));
        return tensors.at(-1)!;
      },
    });
    await pause(tensors.length * problem.x.rows);
    const { sources, targets } = checkedPairs(chosen, problem);
    // Scored afresh, so that the objective means the same whatever the rule ranks by.
    const mapped = multiply(untrimmed(problem.x), w);
    const scores = scanner
      .dots(mapped, sources, targets)
      .map((product, at) => product + bonusOf(problem.adjustment, sources[at], targets[at]));
    return { sources, targets, scores };
  } finally {
    tf.dispose(tensors);
  }
}

/** The paper's steps, with a reader's own in place of either. */
export function stepsWith(hooks: Hooks, run: { scanner: Scanner; pause: Pause }): Steps {
  const { fit, induction, words } = hooks;
  const steps = paperSteps(run);
  if (fit) steps.fit = (pairs) => fitBy(fit, run.scanner.problem, pairs);
  if (induction) steps.induce = (w) => induceBy(induction, words, run, w);
  return fit || induction ? { ...steps, patience: PATIENCE } : steps;
}
