// @ts-expect-error Its types say that it is an ES module only, but it ships CommonJS too.
import { munkres } from "munkres";
import { InputError } from "../../core/errors";
import type { LabelledMatrix } from "../../core/matrix";

/** A source letter, the target that it is aligned with, and their similarity. */
export interface LetterPair {
  source: string;
  target: string;
  score: number;
}

/** NaN compares as false with everything, so its row would be dropped or matched at random. */
function checkScores(caller: string, { rows, columns, values }: LabelledMatrix): void {
  rows.forEach((source, row) => {
    const column = columns.findIndex((_, at) => Number.isNaN(values[row]?.[at] ?? NaN));
    if (column < 0) return;
    throw new InputError(
      `${caller}: expected a number for "${source}" and "${columns[column]}", got ${values[row]?.[column]}.`,
    );
  });
}

const argMax = (values: number[]): number => values.indexOf(Math.max(...values));

const columnsOf = ({ columns, values }: LabelledMatrix): number[][] =>
  columns.map((_, column) => values.map((row) => row[column]));

/** `choices` holds a column for each row, or -1 to leave the row out. */
function pairsOf({ rows, columns, values }: LabelledMatrix, choices: number[]): LetterPair[] {
  return choices.flatMap((column, row) =>
    column < 0 ? [] : [{ source: rows[row], target: columns[column], score: values[row][column] }],
  );
}

/**
 * Each source letter takes its most similar target, which others may take too (§4.2). Like the
 * other matchers, it refuses a matrix that holds NaN.
 */
export function maxAlignment(similarity: LabelledMatrix): LetterPair[] {
  checkScores("maxAlignment", similarity);
  return pairsOf(similarity, similarity.values.map(argMax));
}

/** Only the pairs in which each letter is the other's best. */
export function mutualAlignment(similarity: LabelledMatrix): LetterPair[] {
  checkScores("mutualAlignment", similarity);
  const bestRows = columnsOf(similarity).map(argMax);
  const bestColumns = similarity.values.map(argMax);
  return pairsOf(
    similarity,
    bestColumns.map((column, row) => (bestRows[column] === row ? column : -1)),
  );
}

/** The pairs of greatest total similarity that use no letter twice. Spare letters are left out. */
export function oneToOneAlignment(similarity: LabelledMatrix): LetterPair[] {
  checkScores("oneToOneAlignment", similarity);
  const choices = similarity.rows.map(() => -1);
  const costs = similarity.values.map((row) => row.map((score) => -score));
  for (const [row, column] of munkres(costs)) choices[row] = column;
  return pairsOf(similarity, choices);
}

/**
 * Lowers the scores of letters that are close to many others (CSLS, Conneau et al. 2018), by their
 * mean similarity to the `k` nearest. Default `k`: 3.
 */
export function csls(similarity: LabelledMatrix, { k = 3 }: { k?: number } = {}): LabelledMatrix {
  if (!Number.isInteger(k) || k < 1) throw new InputError(`csls: k must be 1 or more, got ${k}.`);
  checkScores("csls", similarity);
  const crowding = (scores: number[]): number => {
    const nearest = scores.toSorted((a, b) => b - a).slice(0, k);
    return nearest.reduce((a, b) => a + b) / nearest.length;
  };
  const ofColumns = columnsOf(similarity).map(crowding);
  const values = similarity.values.map((row) => {
    const ofRow = crowding(row);
    return row.map((score, column) => 2 * score - ofRow - ofColumns[column]);
  });
  return { ...similarity, values };
}
