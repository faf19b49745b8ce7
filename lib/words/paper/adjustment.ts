import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { InputError } from "../../core/errors";
import { warn, type TaskOptions } from "../../core/host";
import { anyValue, parseOptions, taskOptions } from "../../core/options";
import type { Embeddings } from "../../core/language-data";
import { codePoints, editDistance } from "../../spelling/edit-distance";
import { similarPairs } from "../../spelling/symmetric-delete";
import {
  candidateCells,
  withCells,
  type CandidatePairs,
  type PairRows,
  type Vocabulary,
} from "./own-candidates";

/** How alike two spellings are: 0 for not at all, and never less. */
export type StringSimilarity = (source: string, target: string) => number;

/** The sparse matrix S′. Source row s has the entries offsets[s] … offsets[s + 1] - 1. */
export interface Adjustment {
  offsets: Int32Array;
  /** Target rows. */
  targets: Int32Array;
  values: Float32Array;
}

/** The options of `similarityAdjustment`. */
export interface AdjustmentOptions<Side = Embeddings> extends TaskOptions {
  /** The paper's c_s. Default: 1. */
  scale?: number;
  /** Deletions allowed from each word of a pair, 1 to 3. Default: 1. */
  k?: number;
  /** Longer source words get no adjustment. Default: 30. */
  maxLength?: number;
  /** Scores each candidate pair. Default: `orthographicSimilarity`. */
  stringSimilarity?: StringSimilarity;
  /** Your own pairs, in place of those that symmetric delete finds. */
  candidates?: CandidatePairs<Side>;
  /** Your own pairs, beside them. `maxLength` does not apply to these. */
  extraCandidates?: CandidatePairs<Side>;
}

/** An iterator would be spent by the first run of a sweep. */
export const candidatePairs = z
  .custom(
    (given) => Array.isArray(given) || typeof given === "function",
    "expected a list of [source, target] words, or a function that gives one",
  )
  .optional();

const schema = taskOptions.extend({
  candidates: candidatePairs,
  extraCandidates: candidatePairs,
  scale: z.number().min(0).default(1),
  stringSimilarity: z.function().optional(),
  k: anyValue,
  maxLength: anyValue,
});

const madeFor = new WeakMap<Adjustment, string[][]>();

const fromDistance = (distance: number, longer: number): number =>
  Math.log(2 - distance / (longer || 1));

const lengthOf = (word: string): number => codePoints(word).length;

/** §4: log(2 − NL), where NL is the edit distance over the length of the longer word. */
export function orthographicSimilarity(source: string, target: string): number {
  return fromDistance(editDistance(source, target), Math.max(lengthOf(source), lengthOf(target)));
}

async function candidatesOf<Side extends Vocabulary>(
  source: Side,
  target: Side,
  options: AdjustmentOptions<Side>,
): Promise<PairRows> {
  const { k, maxLength, signal, onProgress } = options;
  if (options.candidates && (k ?? maxLength) !== undefined) {
    throw new InputError(
      '"k" and "maxLength" are for symmetric delete, which "candidates" replaces. To keep it, use "extraCandidates".',
    );
  }
  const own: Float64Array[] = [];
  for (const name of ["candidates", "extraCandidates"] as const) {
    const given = options[name];
    if (given) own.push(await candidateCells(name, given, [source, target], options));
  }
  const offsets = new Int32Array(source.words.length + 1);
  const found: PairRows = options.candidates
    ? { offsets, targets: new Int32Array(), distances: new Int8Array() }
    : await similarPairs(source.words, target.words, { k, maxLength, signal, onProgress });
  return own.reduce((pairs, cells) => withCells(pairs, cells, target.words.length), found);
}

/** §4: c_s × the similarity of each candidate pair: those that symmetric delete finds, or your own. */
export async function similarityAdjustment<Side extends Vocabulary>(
  source: Side,
  target: Side,
  options: AdjustmentOptions<Side> = {},
): Promise<Adjustment> {
  const { scale } = parseOptions("similarityAdjustment", schema, options);
  const { stringSimilarity } = options;
  const { offsets, targets, distances } = await candidatesOf(source, target, options);
  const targetLengths = target.words.map(lengthOf);
  const values = new Float32Array(targets.length);
  const own = { pairs: 0, unscored: 0 };
  source.words.forEach((word, row) => {
    const length = lengthOf(word);
    for (let pair = offsets[row]; pair < offsets[row + 1]; pair++) {
      const other = target.words[targets[pair]];
      const isOwn = distances[pair] < 0;
      const score = stringSimilarity ?? (isOwn ? orthographicSimilarity : undefined);
      const value = score
        ? score(word, other)
        : fromDistance(distances[pair], Math.max(length, targetLengths[targets[pair]]));
      // The search takes the best dot products and the adjusted pairs: exact only for a bonus.
      if (!(value >= 0 && value < Infinity)) {
        throw new InputError(
          `A string similarity should be a number of 0 or more, but is ${value} for ` +
            `${JSON.stringify(word)} and ${JSON.stringify(other)}.`,
        );
      }
      values[pair] = scale * value;
      if (isOwn) own.pairs++;
      if (isOwn && value === 0) own.unscored++;
    }
  });
  if (!stringSimilarity && own.unscored > own.pairs / 2) {
    warn(
      `${own.unscored} of your ${own.pairs} candidate pairs are spelled nothing alike, so they get no ` +
        'bonus. Across scripts, give a "stringSimilarity" too.',
    );
  }
  const adjustment = { offsets, targets, values };
  madeFor.set(adjustment, [source.words, target.words]);
  return adjustment;
}

/** Refuses an S′ whose shape is not that of the vocabularies, and warns of one made for other words. */
export function checkAdjustment(
  adjustment: Adjustment,
  source: Embeddings,
  target: Embeddings,
): void {
  const { offsets, targets, values } = adjustment;
  const [rows, columns] = [source.words.length, target.words.length];
  const fault = [
    offsets?.length !== rows + 1 && `has ${offsets?.length - 1} rows for ${rows} source words`,
    targets?.some((row) => row < 0 || row >= columns) &&
      `reaches beyond the ${columns} target words`,
    (offsets?.[rows] !== targets?.length || values?.length !== targets?.length) &&
      "has offsets, targets and values that do not end together",
    values?.some((value) => !(value >= 0 && value < Infinity)) &&
      "should hold numbers of 0 or more",
  ].find(Boolean);
  const remedy = `Make it with similarityAdjustment of ${source.name} and ${target.name}, in that order.`;
  if (fault) throw new InputError(`The adjustment ${fault}. ${remedy}`);
  // Only a warning: respelled words, such as romanised ones, are a fair use.
  const made = madeFor.get(adjustment);
  if (made && !isDeepStrictEqual(made, [source.words, target.words])) {
    warn(`The adjustment was made for other words. If that is not meant: ${remedy}`);
  }
}
