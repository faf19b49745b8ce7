// The paper's evaluation, for mappings that have confidences and corrections.
import * as plain from "../../../lib/words/mapping/evaluation";
import type { Dictionary } from "../../../lib/core/language-data";
import type { TranslateOptions } from "../../../lib/words/mapping/mapping";
import { spread } from "../../respelling/edit-context";
import type { Corrections } from "./corrections";
import type { Translation } from "./retrieval";

/** Anything that translates. Words are listed commonest first. */
export interface Translator extends plain.Translator {
  translateAll(
    words: readonly string[],
    options: TranslateOptions & { k: number },
  ): Translation[][];
  corrections?: Corrections;
}

/** One tested word. */
export interface Prediction extends plain.Prediction {
  confidence?: number;
}

/** What `evaluate` gives. */
export interface LexiconEvaluation extends plain.LexiconEvaluation {
  /** Not enumerable, so that printing an evaluation shows only its figures. */
  predictions: Prediction[];
}

/**
 * Scores the first translation of each source word that has a pair wholly in the vocabularies: any
 * listed translation is right. A dictionary with no such pair is an error. A warning names the cause
 * if many pairs are lost to letter case or the encoding of accents, or if the columns look swapped.
 */
export function evaluate(
  translator: Translator,
  dictionary: Dictionary,
  options: plain.EvaluateOptions = {},
): LexiconEvaluation {
  const { source, target, training, corrections } = translator;
  let answers: Translation[][] = [];
  // Corrections overrule the identity rule, so a mapping that has them applies the rule itself.
  const identity = corrections && options.identity;
  const evaluation: LexiconEvaluation = plain.evaluate(
    {
      source,
      target,
      training,
      translateAll: (words, { k }) => (answers = translator.translateAll(words, { k, identity })),
    },
    dictionary,
    identity ? { ...options, identity: false } : options,
  );
  evaluation.predictions.forEach((prediction, at) => {
    const { confidence } = answers[at].find(({ word }) => word === prediction.predicted) ?? {};
    if (confidence !== undefined) prediction.confidence = confidence;
  });
  return evaluation;
}

/** An even sample of the commonest words, leaving out numerals and punctuation. */
export function sampleOfWords(words: readonly string[]): string[] {
  const [COMMON, SAMPLE] = [10_000, 500];
  const common = words.slice(0, COMMON);
  const lettered = common.filter((word) => /\p{L}/u.test(word));
  return spread(lettered.length > 0 ? lettered : common, SAMPLE);
}

export function meanConfidence(translator: Translator): number {
  const words = sampleOfWords(translator.source.words);
  const found = translator.translateAll(words, { k: 1 });
  return found.reduce((sum, [first]) => sum + (first?.confidence ?? 0), 0) / words.length;
}
