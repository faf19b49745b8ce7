import { z } from "zod";
import { InputError } from "../core/errors";
import type { TaskOptions } from "../core/host";
import { parseOptions, taskOptions } from "../core/options";
import { runTask } from "../core/task";
import { deletionCheck, NO_MATCH, type DeletionCheck } from "./deletion-check";
import { entryCount, forEachCandidate, indexDeletions } from "./deletion-index";
import { lengthOf, lettersOf, packWords, type PackedWords } from "./packed-words";

/** The options of `similarPairs`. */
export interface SimilarPairsOptions extends TaskOptions {
  /** Deletions allowed from each word, 1 to 3. Default: 1. */
  k?: number;
  /** Longer source words get no pair. Target words have no cap. Default: 30, at most 200. */
  maxLength?: number;
  /** More pairs than this, at 5 bytes each, are refused. Default: 100 million. */
  maxPairs?: number;
}

/** Source word s has the pairs offsets[s] … offsets[s + 1] - 1, by ascending target. */
export interface SimilarPairs {
  offsets: Int32Array;
  targets: Int32Array;
  /** The Levenshtein distance, which can reach 2k. */
  distances: Uint8Array;
}

const MAX_INDEX_ENTRIES = 150e6;
const SAMPLED_WORDS = 700;

const schema = taskOptions.extend({
  k: z.int().min(1).max(3).default(1),
  maxLength: z.int().min(1).max(200).default(30),
  maxPairs: z.int().min(1).max(1e9).default(100e6),
});

function tooMany(what: string, count: number, limit: number, k: number): InputError {
  const [found, allowed] = [count, limit].map((n) => Math.round(n).toLocaleString("en"));
  return new InputError(
    `similarPairs: k = ${k} gives about ${found} ${what}, over the limit of ${allowed}. ` +
      "Use a smaller k or fewer words.",
  );
}

/** From an even sample of each side, so that a hopeless job is refused before it starts. */
function expectedPairs(
  sources: PackedWords,
  [fromSources, fromTargets]: number[][],
  check: DeletionCheck,
): number {
  const [someSources, someTargets] = [fromSources, fromTargets].map((words) =>
    words.filter((_, n) => n % Math.ceil(words.length / SAMPLED_WORDS) === 0),
  );
  let matches = 0;
  for (const source of someSources) {
    check.hold(lettersOf(sources, source));
    for (const target of someTargets) if (check.distanceTo(target) !== NO_MATCH) matches++;
  }
  const scale =
    (fromSources.length / someSources.length) * (fromTargets.length / someTargets.length);
  return matches && matches * scale;
}

const noLongerThan = (words: PackedWords, length: number): number[] =>
  [...words.starts.subarray(1).keys()].filter((word) => lengthOf(words, word) <= length);

function widened<T extends Int32Array | Uint8Array>(values: T, wider: T): T {
  wider.set(values);
  return wider;
}

/**
 * Symmetric delete (Garbe 2012): every pair of words that are equal after at most `k` deletions
 * from each. Hashes only propose pairs; each one is checked on its letters. More than
 * `maxPairs` pairs, or 150 million deletions of target words, is an error, which a sample usually
 * raises before the search starts.
 */
export async function similarPairs(
  sourceWords: readonly string[],
  targetWords: readonly string[],
  options: SimilarPairsOptions = {},
): Promise<SimilarPairs> {
  const { k, maxLength, maxPairs } = parseOptions("similarPairs", schema, options);
  const [from, to] = [sourceWords, targetWords].map(packWords);
  const reachable = noLongerThan(to, maxLength + k);
  const entries = entryCount(to, reachable, k);
  if (entries > MAX_INDEX_ENTRIES) throw tooMany("deletions", entries, MAX_INDEX_ENTRIES, k);
  const check = deletionCheck(to, k);
  const expected = expectedPairs(from, [noLongerThan(from, maxLength), reachable], check);
  if (expected > 2 * maxPairs) throw tooMany("pairs", expected, maxPairs, k);

  const total = sourceWords.length;
  return runTask({ label: "Finding similar spellings", total }, options, async (advance) => {
    const index = await indexDeletions(to, reachable, k, advance);
    const offsets = new Int32Array(total + 1);
    let targets = new Int32Array(Math.min(Math.ceil(1.25 * expected), maxPairs));
    let distances = new Uint8Array(targets.length);
    const seenBy = new Int32Array(targetWords.length).fill(-1);
    const found = new Int32Array(targetWords.length);
    const distanceTo = new Int8Array(targetWords.length);

    function addPairsOf(source: number): void {
      let count = 0;
      if (lengthOf(from, source) <= maxLength) {
        const word = lettersOf(from, source);
        check.hold(word);
        forEachCandidate(index, word, (target) => {
          if (seenBy[target] === source) return;
          seenBy[target] = source;
          if ((distanceTo[target] = check.distanceTo(target)) !== NO_MATCH) found[count++] = target;
        });
      }
      const start = offsets[source];
      const end = (offsets[source + 1] = start + count);
      if (end > maxPairs) throw tooMany("pairs", Math.max(end, expected), maxPairs, k);
      if (end > targets.length) {
        targets = widened(targets, new Int32Array(Math.min(2 * end, maxPairs)));
        distances = widened(distances, new Uint8Array(targets.length));
      }
      if (count > 1) found.subarray(0, count).sort();
      for (let n = 0; n < count; n++) {
        targets[start + n] = found[n];
        distances[start + n] = distanceTo[found[n]];
      }
    }

    for (let source = 0; source < total; source++) {
      addPairsOf(source);
      if (source % 256 === 0) await advance(source);
    }
    const count = offsets[total];
    return {
      offsets,
      targets: targets.subarray(0, count),
      distances: distances.subarray(0, count),
    };
  });
}
