import { z } from "zod";
import type { TaskOptions } from "../../core/host";
import type { LabelledMatrix } from "../../core/matrix";
import { parseOptions, taskOptions } from "../../core/options";
import { createRandom } from "../../core/random";
import { runTask } from "../../core/task";
import type { Corpus } from "../../core/language-data";
import { countTrigrams, improveChannel, randomChannel } from "./trigram-channel";
import { inAlphabeticalOrder, wordList, type WordList } from "./word-list";

export interface DecipherOptions extends TaskOptions {
  /** Default: 1. */
  seed?: number;
  /** Random starts. About half end with vowels and consonants swapped. Default: 16. */
  restarts?: number;
}

/** A guess at the letter map: P(target letter | source letter), for the 48 commonest of each. */
export interface LetterKey extends LabelledMatrix {
  /** Of a target trigram, on average. */
  logLikelihood: number;
}

export const decipherSchema = taskOptions.extend({
  seed: z.int().default(1),
  restarts: z.int().min(1).max(1000).default(16),
});

/** Rounds of EM for every start, and then for the likelier half of them. */
const ROUNDS = [25, 50];

export async function decipher(
  source: WordList,
  target: WordList,
  { seed, restarts }: { seed: number; restarts: number },
  breathe: (share: number) => Promise<void>,
): Promise<LetterKey[]> {
  const [from, to] = [source, target].map(countTrigrams);
  let channels = Array.from({ length: restarts }, (_, start) =>
    randomChannel(from, to, createRandom(seed, start)),
  );
  for (const [stage, rounds] of ROUNDS.entries()) {
    channels = channels.slice(0, Math.ceil(restarts / 2 ** stage));
    for (let round = 0; round < rounds; round++) {
      channels = channels.map((channel) => improveChannel(from, to, channel));
      await breathe((stage + round / rounds) / ROUNDS.length);
    }
    channels.sort((a, b) => b.logLikelihood - a.logLikelihood);
  }
  const rows = source.letters.slice(0, from.symbols - 1);
  const columns = target.letters.slice(0, to.symbols - 1);
  return channels.map(({ chances, logLikelihood }) => {
    const values = rows.map((_, a) => columns.map((_, b) => chances[(a + 1) * to.symbols + b + 1]));
    return { rows, columns, values, logLikelihood };
  });
}

/** Guesses the letter map from letter trigrams alone. It gives the better starts, likeliest first. */
export async function decipherLetters(
  source: Corpus,
  target: Corpus,
  options: DecipherOptions = {},
): Promise<LetterKey[]> {
  const settings = parseOptions("decipherLetters", decipherSchema, options);
  const keys = await runTask({ label: "Deciphering", total: 1 }, options, (advance) =>
    decipher(wordList(source), wordList(target), settings, advance),
  );
  return keys.map(inAlphabeticalOrder);
}
