import { z } from "zod";
import { InputError } from "../core/errors";
import type { TaskOptions } from "../core/host";
import { parseOptions } from "../core/options";
import { runTask } from "../core/task";
import { deletionCount, forEachCandidate, indexDeletions } from "./deletion-index";
import { codePoints, sequenceDistance } from "./edit-distance";

export interface SimilarPairsOptions extends TaskOptions {
  /** Deletions allowed from each word, 1 to 3. Default: 1. */
  k?: number;
  /** Longer source words get no pair. Target words have no cap. Default: 30. */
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
const SAMPLED_WORDS = 500;

const schema = z.object({
  k: z.int().min(1).max(3).default(1),
  maxLength: z.int().min(1).default(30),
  maxPairs: z.int().min(1).max(1e9).default(100e6),
});

function tooMany(what: string, count: number, limit: number, k: number): InputError {
  const [found, allowed] = [count, limit].map((n) => Math.round(n).toLocaleString("en"));
  return new InputError(
    `similarPairs: k = ${k} gives about ${found} ${what}, over the limit of ${allowed}. ` +
      "Use a smaller k or fewer words.",
  );
}

/** Whether `k` deletions from each word can leave the same string. */
function shareDeletion(a: number[], b: number[], k: number): boolean {
  return sequenceDistance(a, b, 2) + Math.abs(a.length - b.length) <= 2 * k;
}

function widened<T extends Int32Array | Uint8Array>(values: T, wider: T): T {
  wider.set(values);
  return wider;
}

/**
 * Symmetric delete (Garbe 2012): every pair of words that are equal after at most `k` deletions
 * from each. Hashes only propose pairs; each one is checked on its letters.
 */
export async function similarPairs(
  sourceWords: readonly string[],
  targetWords: readonly string[],
  options: SimilarPairsOptions = {},
): Promise<SimilarPairs> {
  const { k, maxLength, maxPairs } = parseOptions("similarPairs", schema, options);
  const spelled = targetWords.map(codePoints);
  const reachable = [...spelled.keys()].filter((word) => spelled[word].length <= maxLength + k);
  const entries = reachable.reduce((sum, word) => sum + deletionCount(spelled[word].length, k), 0);
  if (entries > MAX_INDEX_ENTRIES) throw tooMany("deletions", entries, MAX_INDEX_ENTRIES, k);

  const total = sourceWords.length;
  return runTask({ label: "Finding similar spellings", total }, options, async (advance) => {
    const index = await indexDeletions(spelled, reachable, k, advance);
    const lastSeen = new Int32Array(spelled.length);
    const found = new Int32Array(spelled.length);
    const distanceTo = new Uint8Array(spelled.length);
    let search = 0;

    function matchesOf(source: number): Int32Array {
      const word = codePoints(sourceWords[source]);
      let count = 0;
      search++;
      if (word.length > maxLength) return found.subarray(0, 0);
      forEachCandidate(index, word, (target) => {
        if (lastSeen[target] === search) return;
        lastSeen[target] = search;
        const distance = sequenceDistance(word, spelled[target]);
        if (distance > k && !shareDeletion(word, spelled[target], k)) return;
        distanceTo[target] = distance;
        found[count++] = target;
      });
      return found.subarray(0, count);
    }

    // A sample refuses a hopeless job in seconds, and sizes the result of any other.
    const stride = Math.ceil(total / SAMPLED_WORDS);
    let expected = 0;
    for (let source = 0; source < total; source += stride) {
      expected += matchesOf(source).length * Math.min(stride, total - source);
      await advance(0);
    }
    if (expected > 1.5 * maxPairs) throw tooMany("pairs", expected, maxPairs, k);

    const offsets = new Int32Array(total + 1);
    let targets = new Int32Array(Math.min(Math.ceil(1.25 * expected), maxPairs));
    let distances = new Uint8Array(targets.length);
    for (let source = 0; source < total; source++) {
      const matches = matchesOf(source).sort();
      const start = offsets[source];
      const end = (offsets[source + 1] = start + matches.length);
      if (end > maxPairs) throw tooMany("pairs", Math.max(end, expected), maxPairs, k);
      if (end > targets.length) {
        targets = widened(targets, new Int32Array(Math.min(2 * end, maxPairs)));
        distances = widened(distances, new Uint8Array(targets.length));
      }
      targets.set(matches, start);
      for (let pair = start; pair < end; pair++) distances[pair] = distanceTo[targets[pair]];
      if (source % 64 === 0) await advance(source);
    }
    const count = offsets[total];
    return {
      offsets,
      targets: targets.subarray(0, count),
      distances: distances.subarray(0, count),
    };
  });
}
