// Noisy-channel decipherment (Knight et al. 2006): the target is read as the source language,
// enciphered letter by letter, and EM fits the key to the two languages' trigram counts.
import { z } from "zod";
import { resultCache } from "../../lib/core/cache";
import type { TaskOptions } from "../../lib/core/host";
import type { Corpus } from "../../lib/core/language-data";
import type { LabelledMatrix } from "../../lib/core/matrix";
import { parseOptions, taskOptions } from "../../lib/core/options";
import { createRandom } from "../../lib/core/random";
import { runTask, type Advance } from "../../lib/core/task";
import { inAlphabeticalOrder, stems, wordList, type WordList } from "./word-list";

/** Options of `decipherLetters` and `alignLetters`. */
export interface DecipherOptions extends TaskOptions {
  /** Default: 1. */
  seed?: number;
  /** Random starts of EM. About half end with vowels and consonants swapped. Default: 16. */
  restarts?: number;
}

/** A guess at the letter map: P(target letter | source letter), for the 48 commonest of each. */
export interface LetterKey extends LabelledMatrix {
  /** Of a target trigram, on average, before the last round of EM. */
  logLikelihood: number;
}

/** Symbol 0 is the word boundary, and symbol n + 1 is letter n. */
export interface Trigrams {
  symbols: number;
  /** Three symbols for each distinct trigram, in ascending order. */
  triples: Int32Array;
  shares: Float64Array;
}

/** key[source symbol × target symbols + target symbol] = P(target | source) */
interface Channel {
  key: Float64Array;
  logLikelihood: number;
}

const cached = resultCache("keys", module);

/** A round costs the fourth power of this. Rarer letters are left to the cognates. */
const MAX_LETTERS = 48;
/** The trigrams centred on a word's first letters are counted, in one word for each stem. */
const COUNTED_LETTERS = 5;
const STEM_LETTERS = 4;
/** Rounds of EM for every start, and then for the likelier half of them. */
const ROUNDS = [25, 50];
/** A probability that reached 0 could never come back. */
const FLOOR = 1e-9;

export const decipherSchema = taskOptions.extend({
  seed: z.int().default(1),
  restarts: z.int().min(1).max(1000).default(16),
});

/**
 * Counts over the stems of distinct words. Running text is ruled by a few short words, and whole
 * words by their endings, which is where two languages differ most.
 */
export function countTrigrams(list: WordList): Trigrams {
  const symbols = Math.min(list.letters.length, MAX_LETTERS) + 1;
  const counts = new Float64Array(symbols ** 3);
  for (const word of stems(list, STEM_LETTERS).spelled) {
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

/** Scales each letter's row to sum to 1. A boundary always stands for a boundary. */
function normalise(counts: Float64Array, width: number): Float64Array {
  for (let start = width; start < counts.length; start += width) {
    const row = counts.subarray(start + 1, start + width);
    const total = row.reduce((sum, count) => sum + count, 0);
    row.forEach((count, n) => (row[n] = count / total));
  }
  counts[0] = 1;
  return counts;
}

/** A key in proportion to `weight`, which is asked for each pair of letters, row by row. */
export function startingChannel(
  source: Trigrams,
  { symbols: width }: Trigrams,
  weight: (sourceLetter: number, targetLetter: number) => number,
): Channel {
  const key = new Float64Array(source.symbols * width);
  for (let a = 1; a < source.symbols; a++) {
    for (let x = 1; x < width; x++) key[a * width + x] = weight(a - 1, x - 1);
  }
  return { key: normalise(key, width), logLikelihood: -Infinity };
}

/** contexts[(b × width + x) × width + z] = Σ over a and c of P(a b c) P(x | a) P(z | c) */
function encipherContexts(source: Trigrams, key: Float64Array, width: number): Float64Array {
  const { triples, shares } = source;
  const contexts = new Float64Array(source.symbols * width * width);
  const after = new Float64Array(width);
  for (let n = 0; n < shares.length; n++) {
    const a = triples[3 * n];
    const b = triples[3 * n + 1];
    const c = triples[3 * n + 2];
    for (let z = 0; z < width; z++) after[z] += shares[n] * key[c * width + z];
    if (n + 1 < shares.length && triples[3 * n + 3] === a && triples[3 * n + 4] === b) continue;
    for (let x = 0; x < width; x++) {
      const probability = key[a * width + x];
      if (probability < 1e-4) continue;
      const start = (b * width + x) * width;
      for (let z = 0; z < width; z++) contexts[start + z] += probability * after[z];
    }
    after.fill(0);
  }
  return contexts;
}

/**
 * One round of EM, so that source trigrams sent through the channel explain the target's. Only
 * the middle letter is counted: every letter is the middle of one trigram, and it saves two thirds.
 */
export function emStep(source: Trigrams, target: Trigrams, { key }: Channel): Channel {
  const { symbols: width, triples, shares } = target;
  const contexts = encipherContexts(source, key, width);
  const counts = new Float64Array(key.length);
  const joint = new Float64Array(source.symbols);
  let logLikelihood = 0;
  for (let n = 0; n < shares.length; n++) {
    const context = triples[3 * n] * width + triples[3 * n + 2];
    const y = triples[3 * n + 1];
    let total = 1e-9;
    for (let b = 1; b < joint.length; b++) {
      total += joint[b] = contexts[b * width * width + context] * key[b * width + y];
    }
    logLikelihood += shares[n] * Math.log(total);
    const scale = shares[n] / total;
    for (let b = 1; b < joint.length; b++) counts[b * width + y] += scale * joint[b];
  }
  for (let cell = width; cell < counts.length; cell++) if (cell % width > 0) counts[cell] += FLOOR;
  return { key: normalise(counts, width), logLikelihood };
}

/** Keys from random starts, likeliest first. They lean toward `hinted`, whose letters
 * are in the lists' order. `advance` is given the share that is done. */
export async function decipher(
  source: WordList,
  target: WordList,
  { seed, restarts }: { seed: number; restarts: number },
  advance: Advance,
  hinted?: LabelledMatrix,
): Promise<LetterKey[]> {
  const [from, to] = [source, target].map(countTrigrams);
  let channels = Array.from({ length: restarts }, (_, restart) => {
    const random = createRandom(seed, restart);
    return startingChannel(
      from,
      to,
      (a, b) => Math.exp(random.normal()) * (hinted?.values[a][b] ?? 1) ** 2,
    );
  });
  for (const [stage, rounds] of ROUNDS.entries()) {
    channels = channels.slice(0, Math.ceil(restarts / 2 ** stage));
    for (let round = 0; round < rounds; round++) {
      channels = channels.map((channel) => emStep(from, to, channel));
      await advance((stage + round / rounds) / ROUNDS.length);
    }
    channels.sort((a, b) => b.logLikelihood - a.logLikelihood);
  }
  return channels.map((channel) => labelled(source, target, channel));
}

function labelled(source: WordList, target: WordList, { key, logLikelihood }: Channel): LetterKey {
  const [rows, columns] = [source, target].map(({ letters }) => letters.slice(0, MAX_LETTERS));
  const width = columns.length + 1;
  const values = rows.map((_, a) => columns.map((_, x) => key[(a + 1) * width + x + 1]));
  return { rows, columns, values, logLikelihood };
}

/**
 * Guesses the letter map from letter trigrams alone, by EM (Knight et al. 2006). It gives the keys of
 * the better half of the random starts, likeliest first. The limits are those of `alignLetters`.
 */
export async function decipherLetters(
  source: Corpus,
  target: Corpus,
  options: DecipherOptions = {},
): Promise<LetterKey[]> {
  const { seed, restarts } = parseOptions("decipherLetters", decipherSchema, options);
  const keys = await cached.short({ source, target, seed, restarts }, () =>
    runTask({ label: "Deciphering", total: 1 }, options, (advance) =>
      decipher(wordList(source), wordList(target), { seed, restarts }, advance),
    ),
  );
  return keys.map(inAlphabeticalOrder);
}

/**
 * One round of EM from any matrix of letter scores, such as a key or BERT's cosines. Each row is
 * first scaled to sum to 1, with negative and missing cells near 0. `logLikelihood` is that of `start`.
 */
export function refineKey(source: Corpus, target: Corpus, start: LabelledMatrix): LetterKey {
  const [a, b] = [source, target].map((corpus) => wordList(corpus));
  return inAlphabeticalOrder(refine(a, b, start));
}

export function refine(a: WordList, b: WordList, start: LabelledMatrix): LetterKey {
  const [from, to] = [a, b].map(countTrigrams);
  const channel = startingChannel(from, to, (row, column) => {
    const score =
      start.values[start.rows.indexOf(a.letters[row])]?.[start.columns.indexOf(b.letters[column])];
    return score > FLOOR ? score : FLOOR;
  });
  return labelled(a, b, emStep(from, to, channel));
}
