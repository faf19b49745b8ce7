import type { Advance } from "../core/task";
import { lengthOf, lettersOf, type PackedWords } from "./packed-words";

const BASE = 0x9e3779b1;
const ENTRIES_PER_BUCKET = 4;

/** Words filed under a hash of each string that up to `k` deletions leave of them. */
export interface DeletionIndex {
  k: number;
  shift: number;
  /** Bucket b holds the entries starts[b] … starts[b + 1] - 1. */
  starts: Int32Array;
  words: Int32Array;
  /** The hash's low byte, which turns away most of the other hashes in a bucket. */
  tags: Uint8Array;
}

/** The ways to delete at most `k` of `length` letters. */
function deletionCount(length: number, k: number): number {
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

// Scratch for one word at a time.
let hashes = new Int32Array(0);
let powers = new Int32Array(0);
let suffixes = new Int32Array(0);
let hashCount = 0;

function deleteFrom(word: Int32Array, start: number, prefix: number, left: number): void {
  hashes[hashCount++] = scramble((Math.imul(prefix, powers[start]) + suffixes[start]) | 0);
  for (let at = start; left > 0 && at < word.length; at++) {
    deleteFrom(word, at + 1, prefix, left - 1);
    prefix = (Math.imul(prefix, BASE) + word[at] + 1) | 0;
  }
}

/** Fills `hashes`. The hash is a polynomial, so a deletion costs one step and builds no string. */
function hashDeletions(word: Int32Array, k: number): void {
  const count = deletionCount(word.length, k);
  if (hashes.length < count)
    [hashes, powers, suffixes] = [0, 0, 0].map(() => new Int32Array(count));
  powers[word.length] = 1;
  suffixes[word.length] = 0;
  for (let at = word.length - 1; at >= 0; at--) {
    suffixes[at] = suffixes[at + 1] + Math.imul(word[at] + 1, powers[at + 1]);
    powers[at] = Math.imul(powers[at + 1], BASE);
  }
  hashCount = 0;
  deleteFrom(word, 0, 0, k);
}

export const entryCount = (words: PackedWords, chosen: number[], k: number): number =>
  chosen.reduce((sum, word) => sum + deletionCount(lengthOf(words, word), k), 0);

/** Files the `chosen` words by a counting sort: 6 to 7 bytes an entry. */
export async function indexDeletions(
  words: PackedWords,
  chosen: number[],
  k: number,
  advance: Advance,
): Promise<DeletionIndex> {
  const entries = entryCount(words, chosen, k);
  const bits = Math.max(1, Math.ceil(Math.log2(entries / ENTRIES_PER_BUCKET)));
  const shift = 32 - bits;
  const starts = new Int32Array(2 ** bits + 1);
  const index = { k, shift, starts, words: new Int32Array(entries), tags: new Uint8Array(entries) };

  async function forEachWord(visit: (word: number) => void): Promise<void> {
    for (let first = 0; first < chosen.length; first += 1024) {
      chosen.slice(first, first + 1024).forEach((word) => {
        hashDeletions(lettersOf(words, word), k);
        visit(word);
      });
      await advance(0);
    }
  }
  await forEachWord(() => {
    for (let n = 0; n < hashCount; n++) starts[hashes[n] >>> shift]++;
  });
  for (let bucket = 1; bucket < starts.length; bucket++) starts[bucket] += starts[bucket - 1];
  await forEachWord((word) => {
    for (let n = 0; n < hashCount; n++) {
      const entry = --starts[hashes[n] >>> shift];
      index.words[entry] = word;
      index.tags[entry] = hashes[n];
    }
  });
  return index;
}

/** Visits every filed word that shares a deletion with `word`, some twice, and a few that do not. */
export function forEachCandidate(
  { k, shift, starts, words, tags }: DeletionIndex,
  word: Int32Array,
  visit: (candidate: number) => void,
): void {
  hashDeletions(word, k);
  for (let n = 0; n < hashCount; n++) {
    const bucket = hashes[n] >>> shift;
    const tag = hashes[n] & 0xff;
    for (let entry = starts[bucket]; entry < starts[bucket + 1]; entry++) {
      if (tags[entry] === tag) visit(words[entry]);
    }
  }
}
