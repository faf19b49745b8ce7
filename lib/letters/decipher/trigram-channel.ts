import type { Random } from "../../core/random";
import { stems, type WordList } from "./word-list";

/** Symbol 0 is the edge of a word, and symbol n + 1 is letter n. */
export interface Trigrams {
  symbols: number;
  /** Three symbols for each distinct trigram, in ascending order. */
  triples: Int32Array;
  shares: Float64Array;
}

/** chances[source symbol × target symbols + target symbol] = P(target | source) */
export interface Channel {
  chances: Float64Array;
  /** Of a target trigram, on average, before the last update. */
  logLikelihood: number;
}

/** A round costs the fourth power of this. Rarer letters are left to the cognates. */
const MAX_LETTERS = 48;

/** The trigrams centred on a word's first letters are counted, in one word of each family. */
const COUNTED_LETTERS = 5;
const FAMILY_LETTERS = 4;

/**
 * Counts over the stems of distinct words. Running text is ruled by a few short words, and whole
 * words by their endings, which is where two languages differ most.
 */
export function countTrigrams(list: WordList): Trigrams {
  const symbols = Math.min(list.letters.length, MAX_LETTERS) + 1;
  const counts = new Float64Array(symbols ** 3);
  for (const word of stems(list, FAMILY_LETTERS).spelled) {
    for (let at = 0; at < Math.min(COUNTED_LETTERS, word.length - 1); at++) {
      const [a, b, c] = [at > 0 ? word[at - 1] + 1 : 0, word[at] + 1, word[at + 1] + 1];
      if (Math.max(a, b, c) < symbols) counts[(a * symbols + b) * symbols + c]++;
    }
  }
  const seen = [...counts.keys()].filter((trigram) => counts[trigram] > 0);
  const total = counts.reduce((sum, count) => sum + count);
  const digits = (n: number): number[] => [n / symbols ** 2, (n / symbols) % symbols, n % symbols];
  return {
    symbols,
    triples: Int32Array.from(seen.flatMap(digits)),
    shares: Float64Array.from(seen, (trigram) => counts[trigram] / total),
  };
}

/** Scales each letter's row to sum to 1. An edge always stands for an edge. */
function normalise(counts: Float64Array, width: number): Float64Array {
  for (let start = width; start < counts.length; start += width) {
    const row = counts.subarray(start + 1, start + width);
    const total = row.reduce((sum, count) => sum + count, 0);
    row.forEach((count, n) => (row[n] = count / total));
  }
  counts[0] = 1;
  return counts;
}

export function randomChannel(source: Trigrams, target: Trigrams, random: Random): Channel {
  const width = target.symbols;
  const chances = new Float64Array(source.symbols * width);
  for (let cell = width; cell < chances.length; cell++) {
    if (cell % width > 0) chances[cell] = Math.exp(random.normal());
  }
  return { chances: normalise(chances, width), logLikelihood: -Infinity };
}

/** contexts[(b × width + x) × width + z] = Σ over a and c of P(a b c) P(x | a) P(z | c) */
function sendNeighbours(source: Trigrams, chances: Float64Array, width: number): Float64Array {
  const { triples, shares } = source;
  const contexts = new Float64Array(source.symbols * width * width);
  const after = new Float64Array(width);
  for (let n = 0; n < shares.length; n++) {
    const a = triples[3 * n];
    const b = triples[3 * n + 1];
    const c = triples[3 * n + 2];
    for (let z = 0; z < width; z++) after[z] += shares[n] * chances[c * width + z];
    if (n + 1 < shares.length && triples[3 * n + 3] === a && triples[3 * n + 4] === b) continue;
    for (let x = 0; x < width; x++) {
      const chance = chances[a * width + x];
      if (chance < 1e-4) continue;
      const start = (b * width + x) * width;
      for (let z = 0; z < width; z++) contexts[start + z] += chance * after[z];
    }
    after.fill(0);
  }
  return contexts;
}

/**
 * One round of EM, so that source trigrams sent through the channel explain the target's. Only
 * the middle letter is counted: every letter is the middle of one trigram, and it saves two thirds.
 */
export function improveChannel(source: Trigrams, target: Trigrams, { chances }: Channel): Channel {
  const { symbols: width, triples, shares } = target;
  const contexts = sendNeighbours(source, chances, width);
  const counts = new Float64Array(chances.length);
  const joint = new Float64Array(source.symbols);
  let logLikelihood = 0;
  for (let n = 0; n < shares.length; n++) {
    const context = triples[3 * n] * width + triples[3 * n + 2];
    const y = triples[3 * n + 1];
    let total = 1e-9;
    for (let b = 1; b < joint.length; b++) {
      total += joint[b] = contexts[b * width * width + context] * chances[b * width + y];
    }
    logLikelihood += shares[n] * Math.log(total);
    const scale = shares[n] / total;
    for (let b = 1; b < joint.length; b++) counts[b * width + y] += scale * joint[b];
  }
  // A chance that reached 0 could never come back.
  for (let cell = width; cell < counts.length; cell++) if (cell % width > 0) counts[cell] += 1e-9;
  return { chances: normalise(counts, width), logLikelihood };
}
