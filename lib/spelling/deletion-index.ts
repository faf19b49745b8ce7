import type { Advance } from "../core/task";

const BASE = 0x9e3779b1;
const ENTRIES_PER_BUCKET = 4;

/** Words filed under a hash of each string that up to `k` deletions leave of them. */
export interface DeletionIndex {
  k: number;
  shift: number;
  /** Bucket b holds the entries starts[b] … starts[b + 1] - 1. */
  starts: Int32Array;
  words: Int32Array;
  /** The hash's low byte, which turns away most of a bucket's strangers. */
  tags: Uint8Array;
}

/** The ways to delete at most `k` of `length` letters. */
export function deletionCount(length: number, k: number): number {
  let total = 1;
  for (let deleted = 1, ways = 1; deleted <= k; deleted++) {
    ways = (ways * (length - deleted + 1)) / deleted;
    total += ways;
  }
  return total;
}

function scramble(hash: number): number {
  hash = Math.imul(hash ^ (hash >>> 15), 0x85ebca6b);
  return hash ^ (hash >>> 13);
}

/** A polynomial hash, so that a deletion costs one step and no string is ever built. */
function forEachDeletion(word: number[], k: number, visit: (hash: number) => void): void {
  const length = word.length;
  const powers = new Array<number>(length + 1).fill(1);
  const suffixes = new Array<number>(length + 1).fill(0);
  for (let at = length - 1; at >= 0; at--) {
    suffixes[at] = (suffixes[at + 1] + Math.imul(word[at] + 1, powers[at + 1])) | 0;
    powers[at] = Math.imul(powers[at + 1], BASE);
  }
  function deleteFrom(start: number, prefix: number, left: number): void {
    visit(scramble((Math.imul(prefix, powers[start]) + suffixes[start]) | 0));
    for (let at = start; left > 0 && at < length; at++) {
      deleteFrom(at + 1, prefix, left - 1);
      prefix = (Math.imul(prefix, BASE) + word[at] + 1) | 0;
    }
  }
  deleteFrom(0, 0, k);
}

/** Files `words[i]` for each i in `chosen`, by a counting sort: 6 to 7 bytes an entry. */
export async function indexDeletions(
  words: number[][],
  chosen: number[],
  k: number,
  advance: Advance,
): Promise<DeletionIndex> {
  const entries = chosen.reduce((sum, word) => sum + deletionCount(words[word].length, k), 0);
  const bits = Math.max(1, Math.ceil(Math.log2(entries / ENTRIES_PER_BUCKET)));
  const shift = 32 - bits;
  const starts = new Int32Array(2 ** bits + 1);
  const index = { k, shift, starts, words: new Int32Array(entries), tags: new Uint8Array(entries) };

  for (const word of chosen) {
    forEachDeletion(words[word], k, (hash) => starts[hash >>> shift]++);
    if (word % 1024 === 0) await advance(0);
  }
  for (let bucket = 1; bucket < starts.length; bucket++) starts[bucket] += starts[bucket - 1];
  for (const word of chosen) {
    forEachDeletion(words[word], k, (hash) => {
      const entry = --starts[hash >>> shift];
      index.words[entry] = word;
      index.tags[entry] = hash;
    });
    if (word % 1024 === 0) await advance(0);
  }
  return index;
}

/** Visits every filed word that shares a deletion with `word`, some twice, and a few that do not. */
export function forEachCandidate(
  { k, shift, starts, words, tags }: DeletionIndex,
  word: number[],
  visit: (candidate: number) => void,
): void {
  forEachDeletion(word, k, (hash) => {
    const bucket = hash >>> shift;
    for (let entry = starts[bucket]; entry < starts[bucket + 1]; entry++) {
      if (tags[entry] === (hash & 0xff)) visit(words[entry]);
    }
  });
}
