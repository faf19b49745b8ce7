import { z } from "zod";
import { InputError } from "../../core/errors";
import type { TaskOptions } from "../../core/host";
import { anyValue, parseOptions, taskOptions } from "../../core/options";
import type { Embeddings } from "../../core/language-data";
import { codePoints, editDistance } from "../../spelling/edit-distance";
import { similarPairs } from "../../spelling/symmetric-delete";

/** How alike two spellings are: 0 for not at all, and never less. */
export type StringSimilarity = (source: string, target: string) => number;

/** The sparse matrix S′. Source row s has the entries offsets[s] … offsets[s + 1] - 1. */
export interface Adjustment {
  offsets: Int32Array;
  /** Target rows. */
  targets: Int32Array;
  values: Float32Array;
}

export interface AdjustmentOptions extends TaskOptions {
  /** The paper's c_s. Default: 1. */
  scale?: number;
  /** Deletions allowed from each word of a pair, 1 to 3. Default: 1. */
  k?: number;
  /** Longer source words get no adjustment. Default: 30. */
  maxLength?: number;
  /** Scores the pairs that symmetric delete finds. Default: `orthographicSimilarity`. */
  stringSimilarity?: StringSimilarity;
}

const schema = taskOptions.extend({
  scale: z.number().min(0).default(1),
  stringSimilarity: z.function().optional(),
  k: anyValue,
  maxLength: anyValue,
});

const fromDistance = (distance: number, longer: number): number =>
  Math.log(2 - distance / (longer || 1));

const lengthOf = (word: string): number => codePoints(word).length;

/** §4: log(2 − NL), where NL is the edit distance over the length of the longer word. */
export function orthographicSimilarity(source: string, target: string): number {
  return fromDistance(editDistance(source, target), Math.max(lengthOf(source), lengthOf(target)));
}

/** §4: c_s × the similarity of each pair of words that symmetric delete finds. */
export async function similarityAdjustment(
  source: Pick<Embeddings, "words">,
  target: Pick<Embeddings, "words">,
  options: AdjustmentOptions = {},
): Promise<Adjustment> {
  const { scale } = parseOptions("similarityAdjustment", schema, options);
  const { stringSimilarity, k, maxLength, signal, onProgress } = options;
  const search = { k, maxLength, signal, onProgress };
  const { offsets, targets, distances } = await similarPairs(source.words, target.words, search);
  const targetLengths = target.words.map(lengthOf);
  const values = new Float32Array(targets.length);
  source.words.forEach((word, row) => {
    const length = lengthOf(word);
    for (let pair = offsets[row]; pair < offsets[row + 1]; pair++) {
      const other = target.words[targets[pair]];
      const value = stringSimilarity
        ? stringSimilarity(word, other)
        : fromDistance(distances[pair], Math.max(length, targetLengths[targets[pair]]));
      // The search takes the best dot products and the adjusted pairs: exact only for a bonus.
      if (!(value >= 0 && value < Infinity)) {
        throw new InputError(
          `A string similarity should be a number of 0 or more, but is ${value} for ` +
            `${JSON.stringify(word)} and ${JSON.stringify(other)}.`,
        );
      }
      values[pair] = scale * value;
    }
  });
  return { offsets, targets, values };
}
