import { z } from "zod";
import { InputError } from "../../core/errors";
import { warn } from "../../core/host";
import { parseOptions } from "../../core/options";
import type { Provenance } from "../../core/provenance";
import { editDistance } from "../../spelling/edit-distance";
import { wilson } from "../../core/wilson";
import type { Dictionary } from "../../core/language-data";
import { coverageAdvice, coveredPairs } from "./coverage";
import { identityFirst } from "./mapping";
import type { Translation } from "./retrieval";
import { rowsByWord } from "../../core/embeddings";

/** Anything that translates. Words are listed commonest first. */
export interface Translator {
  source: { words: readonly string[] };
  target: { words: readonly string[] };
  translateAll(words: readonly string[], options: { k: number }): Translation[][];
  training?: { provenance?: Provenance };
}

/** The options of `evaluate`. */
export interface EvaluateOptions {
  /** The identity rule: a word that the target vocabulary also holds is its own first translation. Default: false. */
  identity?: boolean;
  /** The last frequency rank of each band but the rarest. Default: 2,000, 5,000, 10,000 … 100,000. */
  bands?: number[];
}

export const SPELLINGS = ["identical", "similar", "unlike"] as const;

/** One tested word. */
export interface Prediction {
  source: string;
  /** 1 for the commonest word. */
  frequencyRank: number;
  predicted: string;
  /** Its listed translations that are in the target vocabulary. */
  gold: string[];
  correct: boolean;
  /** Whether the word is one of its own listed translations. */
  identical: boolean;
  /** Beside its nearest listed translation. "similar" is within half the longer word's length in edits. */
  spelling: (typeof SPELLINGS)[number];
  /** The place of the first right answer, or 0 if there is none in the top 10. */
  place: number;
}

/** Shares run from 0 to 1, and are NaN for no words. */
export interface Accuracy {
  words: number;
  accuracy: number;
  /** Wilson's 95% interval over the tested words. */
  interval: [low: number, high: number];
}

/** A range of frequency ranks, with both its ends. */
export interface Band {
  from: number;
  to: number;
}

/** What `evaluate` gives. */
export interface LexiconEvaluation extends Accuracy {
  /** The share of the dictionary's source words with a pair wholly in vocabulary. Only they count. */
  coverage: number;
  /** The share with a right answer among the first 1, 5 and 10. */
  precisionAt: { 1: number; 5: number; 10: number };
  /** Of the words that are among their own listed translations. */
  identical: Accuracy;
  /** Of the rest. */
  nonIdentical: Accuracy;
  /** By the frequency rank of the source word. Empty bands are left out. */
  bands: (Accuracy & Band)[];
  /** Not enumerable, so that printing an evaluation shows only its figures. */
  predictions: Prediction[];
  /** That of the mapping, if it has one. Not enumerable either. */
  provenance?: Provenance;
}

export const BAND_ENDS = [2000, 5000, 10_000, 20_000, 50_000, 100_000];

const schema = z.strictObject({
  identity: z.boolean().default(false),
  bands: z.array(z.int().min(1)).default(BAND_ENDS),
});

/** Cuts the ranks from 1 to `size` after each of `ends`. */
export function bandsUpTo(size: number, ends: number[]): Band[] {
  const sorted = [...ends.filter((end) => end < size), size].sort((a, b) => a - b);
  return sorted.map((to, band) => ({ from: (sorted[band - 1] ?? 0) + 1, to }));
}

function accuracyOf(predictions: Prediction[]): Accuracy {
  const words = predictions.length;
  const { mean, interval } = wilson(predictions.filter(({ correct }) => correct).length, words);
  return { words, accuracy: mean, interval };
}

function spellingOf(word: string, translations: string[]): Prediction["spelling"] {
  const isSimilar = (other: string): boolean =>
    2 * editDistance(word, other) <= Math.max([...word].length, [...other].length);
  if (translations.includes(word)) return "identical";
  return translations.some(isSimilar) ? "similar" : "unlike";
}

/** Each covered source word's translations. Refuses a test with none, and warns of many lost. */
export function coveredWords(
  dictionary: Dictionary,
  source: Map<string, number>,
  target: Map<string, number>,
): { gold: Map<string, string[]>; warning?: string } {
  const gold = new Map<string, string[]>();
  for (const [from, to] of coveredPairs(dictionary, source, target)) {
    gold.set(from, [...new Set(gold.get(from)).add(to)]);
  }
  const cause = coverageAdvice(dictionary, source, target);
  if (gold.size === 0) {
    throw new InputError(
      `None of the test dictionary's ${dictionary.length} pairs is in both vocabularies. ` +
        (cause ?? "Check that it is for these two languages, or load more words."),
    );
  }
  return { gold, warning: cause && `The test dictionary covers ${gold.size} words. ${cause}` };
}

type Test = ReturnType<typeof coveredWords> &
  Record<"sourceRows" | "targetRows", Map<string, number>>;
let last: { lists: string[][]; test: Test } | undefined;

/** It takes longer than scoring does, so runs that follow each other on the same words share it. */
function testOf({ source, target }: Translator, dictionary: Dictionary): Test {
  const columns = [0, 1].map((side) => dictionary.map((pair) => pair[side]));
  const lists = [[...source.words], [...target.words], ...columns];
  const isSame = (list: string[], at: number): boolean =>
    list.length === lists[at].length && list.every((word, row) => word === lists[at][row]);
  if (!last?.lists.every(isSame)) {
    const [sourceRows, targetRows] = lists.slice(0, 2).map(rowsByWord);
    const covered = coveredWords(dictionary, sourceRows, targetRows);
    last = { lists, test: { sourceRows, targetRows, ...covered } };
  }
  return last.test;
}

/**
 * Scores the first translation of each source word that has a pair wholly in the vocabularies: any
 * listed translation is right. A dictionary with no such pair is an error. A warning names the cause
 * if many pairs are lost to letter case or the encoding of accents, or if the columns look swapped.
 */
export function evaluate(
  translator: Translator,
  dictionary: Dictionary,
  options: EvaluateOptions = {},
): LexiconEvaluation {
  const { identity, bands } = parseOptions("evaluate", schema, options);
  const { sourceRows, targetRows, gold, warning } = testOf(translator, dictionary);
  if (warning) warn(warning);

  const words = [...gold.keys()];
  const predictions = translator.translateAll(words, { k: 10 }).map((found, at): Prediction => {
    const source = words[at];
    const right = [...gold.get(source)!];
    const ranked = identity && targetRows.has(source) ? identityFirst(source, found) : found;
    const place = ranked.slice(0, 10).findIndex(({ word }) => right.includes(word)) + 1;
    return {
      source,
      frequencyRank: sourceRows.get(source)! + 1,
      predicted: ranked[0]?.word ?? "",
      gold: right,
      correct: place === 1,
      identical: right.includes(source),
      spelling: spellingOf(source, right),
      place,
    };
  });

  const among = (keep: (prediction: Prediction) => boolean): Accuracy =>
    accuracyOf(predictions.filter(keep));
  const precision = (k: number): number =>
    predictions.filter(({ place }) => place > 0 && place <= k).length / words.length;
  const evaluation = {
    ...accuracyOf(predictions),
    coverage: words.length / new Set(dictionary.map(([word]) => word)).size,
    precisionAt: { 1: precision(1), 5: precision(5), 10: precision(10) },
    identical: among(({ identical }) => identical),
    nonIdentical: among(({ identical }) => !identical),
    bands: bandsUpTo(translator.source.words.length, bands)
      .map(({ from, to }) => {
        return { from, to, ...among(({ frequencyRank: rank }) => rank >= from && rank <= to) };
      })
      .filter((band) => band.words > 0),
    predictions,
  };
  return Object.defineProperties(evaluation, {
    predictions: { enumerable: false },
    provenance: { value: translator.training?.provenance },
  });
}
