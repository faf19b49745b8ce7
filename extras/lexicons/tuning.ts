import { z } from "zod";
import { resultCache } from "../../lib/core/cache";
import { InputError } from "../../lib/core/errors";
import { warn } from "../../lib/core/host";
import type { Dictionary } from "../../lib/core/language-data";
import { parseOptions } from "../../lib/core/options";
import { coveredWords } from "../../lib/words/mapping/evaluation";
import { cachedSearch } from "../../lib/words/mapping/mapping";
import { wrapMapping, type Mapping } from "./mapping/mapping";
import { asMatrix, rowsByWord, selectWords } from "../../lib/core/embeddings";
import { fitLogit } from "./conditional-logit";
import { checkFeatures, featuresSchema, zeroWeights } from "./own-features";
import {
  rank,
  confidenceFeatures,
  DEFAULT_CALIBRATION,
  type Calibration,
  type OwnFeatures,
  type PairFeatures,
  type Reranker,
  type Weights,
  type WordForms,
} from "./reranker";
import { CandidateIndex } from "./candidates";

/** A possible translation, with what the reranker knows of it. */
export type Candidate = Weights & { word: string };

export type Example = { source: string; options: Candidate[]; right: boolean[]; forms?: WordForms };

const tuningSchema = z.strictObject({ features: featuresSchema.optional() });

const cached = resultCache("candidates", module);

export const FEW_WORDS = 200;
/** Far more than a dozen numbers need. */
const MAX_WORDS = 5000;

function rerankerOf({ retrieval }: Mapping): Reranker {
  if (retrieval.kind === "rerank") return retrieval;
  throw new InputError(
    `Expected a mapping with a reranker, as induceLexicon gives, but this one retrieves by "${retrieval.kind}".`,
  );
}

/**
 * The candidates that the reranker chooses among for each source word, with their features: its 20
 * nearest of the commonest 20,000 targets and of the rest, the 8 that start most like its respelling,
 * the word itself and, for a very common word, the 100 commonest targets.
 * A word with no vector gets none.
 */
export function rerankerCandidates(mapping: Mapping, words: readonly string[]): Candidate[][] {
  return cachedSearch(cached, mapping, { words }, () => listCandidates(mapping, words));
}

function listCandidates(mapping: Mapping, words: readonly string[]): Candidate[][] {
  const { source, target } = mapping;
  const sourceRows = rowsByWord(source.words);
  const known = words.filter((word) => sourceRows.has(word));
  const rows = known.map((word) => sourceRows.get(word)!);
  const vectors = asMatrix(mapping.mapVectors(selectWords(source, known)));
  const index = new CandidateIndex(mapping.mapped("target"), rerankerOf(mapping));
  try {
    const lists = new Map(
      index.list({ words: known, rows, vectors }).map((list, at) => [known[at], list]),
    );
    return words.map((word) => {
      const { targets = [], features = [] } = lists.get(word) ?? {};
      return targets.map((row, at) => ({ word: target.words[row], ...features[at] }) as Candidate);
    });
  } finally {
    index.dispose();
  }
}

/** The candidates of each word that `dictionary` covers, with the listed ones marked right. */
export function examples(mapping: Mapping, dictionary: Dictionary): Example[] {
  const [sourceRows, targetRows] = [mapping.source, mapping.target].map(({ words }) =>
    rowsByWord(words),
  );
  const { gold, warning } = coveredWords(dictionary, sourceRows, targetRows);
  if (warning) warn(warning);
  const stride = Math.ceil(gold.size / MAX_WORDS);
  const words = [...gold.keys()].filter((_, at) => at % stride === 0);
  return rerankerCandidates(mapping, words).map((options, at) => ({
    source: words[at],
    options,
    right: options.map(({ word }) => gold.get(words[at])!.includes(word)),
    forms: rerankerOf(mapping).forms,
  }));
}

/** Logistic regression on whether each example's first translation is right. */
export function fitCalibration(
  found: Example[],
  weights: PairFeatures,
  start: Calibration,
): Calibration {
  const neutral = Object.fromEntries(Object.keys(start).map((name) => [name, 0]));
  const choices = found.map(({ options, right, forms }) => {
    const [{ at, logShare }] = rank(options, weights);
    return {
      options: [confidenceFeatures(options[at], logShare, forms), neutral],
      right: [right[at], !right[at]],
    };
  });
  return fitLogit(choices, start);
}

/**
 * The same mapping, with its reranker's weights and confidence fitted to a development dictionary.
 * Give it a few hundred words that were no seeds, and that you will not test on. `features` join
 * the reranker's first, with no new fit of the map.
 */
export function tuneReranker(
  mapping: Mapping,
  development: Dictionary,
  options: { features?: OwnFeatures } = {},
): Mapping {
  const { features } = parseOptions("tuneReranker", tuningSchema, options);
  const reranker = { ...rerankerOf(mapping) };
  if (features) {
    reranker.weights = { ...reranker.weights, ...zeroWeights(features) };
    reranker.features = { ...reranker.features, ...features };
    reranker.turned &&= reranker.turned.filter((name) => !Object.hasOwn(features, name));
    checkFeatures(reranker);
  }
  const found = examples(wrapMapping({ ...mapping, retrieval: reranker }), development);
  if (found.length < FEW_WORDS) {
    warn(
      `Only ${found.length} words to tune on: under ${FEW_WORDS}, the default weights may do better.`,
    );
  }
  const weights = fitLogit(found, reranker.weights);
  const calibration = fitCalibration(found, weights, DEFAULT_CALIBRATION);
  return wrapMapping({ ...mapping, retrieval: { ...reranker, weights, calibration } });
}
