import { sequenceDistance } from "./edit-distance";
import { lettersOf, type PackedWords } from "./packed-words";

export const NO_MATCH = -1;

/** Holds one source word, and checks target words against it. */
export interface DeletionCheck {
  hold(word: Int32Array): void;
  /** The Levenshtein distance if `k` deletions from each can leave one string, or else NO_MATCH. */
  distanceTo(target: number): number;
}

const BITS = 32;
const CODE_POINTS = 0x110000;

export function deletionCheck(targets: PackedWords, k: number): DeletionCheck {
  const { letters, starts } = targets;
  /** For each code point, a bit for each place where it stands in the held word. */
  const places = new Int32Array(CODE_POINTS);
  let held: Int32Array = new Int32Array(0);

  function byTable(target: number): number {
    const word = lettersOf(targets, target);
    const gaps = sequenceDistance(held, word, 2) + Math.abs(held.length - word.length);
    return gaps > 2 * k ? NO_MATCH : sequenceDistance(held, word);
  }

  /** A column of each table in one integer: Myers's for the distance, Hyyrö's for the subsequence. */
  function byBits(target: number): number {
    const length = held.length;
    const last = length - 1;
    let distance = length;
    let rises = -1;
    let falls = 0;
    let unmatched = -1;
    for (let at = starts[target]; at < starts[target + 1]; at++) {
      const equal = places[letters[at]];
      unmatched = (unmatched + (unmatched & equal)) | (unmatched & ~equal);
      const level = (((equal & rises) + rises) ^ rises) | equal | falls;
      const up = falls | ~(level | rises);
      const down = rises & level;
      distance += ((up >>> last) & 1) - ((down >>> last) & 1);
      falls = ((up << 1) | 1) & level;
      rises = (down << 1) | ~((up << 1) | 1 | level);
    }
    let common = 0;
    for (let matched = ~unmatched; matched !== 0; matched &= matched - 1) common++;
    const longer = Math.max(length, starts[target + 1] - starts[target]);
    return longer - common > k ? NO_MATCH : distance;
  }

  return {
    hold(word) {
      for (let at = 0; at < held.length; at++) places[held[at]] = 0;
      held = word;
      for (let at = 0; at < held.length; at++) places[held[at]] |= 1 << at;
    },
    distanceTo: (target) =>
      held.length > 0 && held.length <= BITS ? byBits(target) : byTable(target),
  };
}
