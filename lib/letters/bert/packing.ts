import { END, PAD, START } from "./vocabulary";

/** Words laid end to end in rows of one length. Each array is rows × rowLength. */
export interface PackedWords {
  rows: number;
  rowLength: number;
  ids: Int32Array;
  /** Counted from the start of each word. */
  positions: Int32Array;
  /** Which word a token belongs to, from 1. Attention stays within a word. */
  segments: Int32Array;
  /** Where the first letter of each word lies. */
  placed: { word: number[]; at: number }[];
}

const SHORTEST_WORD = 3;

/** The number of tokens in a word, with its start and end. */
export const framedLength = (word: readonly number[]): number => word.length + 2;

/** Takes the longest word that fits, and if it can, one that leaves no gap too short for another. */
function takeBestFit(byLength: number[][][], space: number): number[] | undefined {
  for (const avoidGap of [true, false]) {
    for (let length = space; length >= SHORTEST_WORD; length--) {
      const gap = space - length;
      if (avoidGap && gap > 0 && gap < SHORTEST_WORD + 1 && !byLength[gap].length) continue;
      if (byLength[length].length > 0) return byLength[length].pop();
    }
  }
  return undefined;
}

/** Lays out the given rows of words, and pads what is left of each row. */
export function layOut(wordsByRow: number[][][], rowLength: number): PackedWords {
  const rows = wordsByRow.length;
  const ids = new Int32Array(rows * rowLength).fill(PAD);
  const positions = new Int32Array(ids.length);
  const segments = new Int32Array(ids.length);
  const placed: PackedWords["placed"] = [];
  wordsByRow.forEach((words, row) => {
    let at = row * rowLength;
    for (const word of words) {
      placed.push({ word, at: at + 1 });
      for (let position = 0; position < framedLength(word); position++, at++) {
        ids[at] = position === 0 ? START : position > word.length ? END : word[position - 1];
        positions[at] = position;
        segments[at] = placed.length;
      }
    }
  });
  return { rows, rowLength, ids, positions, segments, placed };
}

/** Fills rows almost without padding. The odd word that finds no room is left out. */
export function pack(words: number[][], rows: number, rowLength: number): PackedWords {
  const byLength: number[][][] = Array.from({ length: rowLength + 1 }, () => []);
  for (const word of words) byLength[framedLength(word)].push(word);
  const wordsByRow = Array.from({ length: rows }, () => {
    const row: number[][] = [];
    for (let space = rowLength, word; (word = takeBestFit(byLength, space));) {
      row.push(word);
      space -= framedLength(word);
    }
    return row;
  });
  return layOut(wordsByRow, rowLength);
}
