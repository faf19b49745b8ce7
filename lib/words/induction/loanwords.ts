import { rowsByWord } from "../../core/embeddings";

/** Any language has its own way to say words as common as these. */
const COMMON_WORDS = 1000;
const TIMES_RARER = 20;

export const isFarRarer = (targetRow: number, sourceRow: number): boolean =>
  sourceRow < COMMON_WORDS && targetRow + 1 > TIMES_RARER * (sourceRow + 1);

/** The rows of target words that only quote the source language, as "the" does in Greek text. */
export function strayRows(source: readonly string[], target: readonly string[]): number[] {
  const rows = rowsByWord(target);
  return source.slice(0, COMMON_WORDS).flatMap((word, sourceRow) => {
    const row = rows.get(word);
    return row !== undefined && /\p{L}/u.test(word) && isFarRarer(row, sourceRow) ? [row] : [];
  });
}
