import { InputError } from "../../core/errors";
import { warn } from "../../core/host";
import { takeRows } from "../../engine/algebra";
import type { Dictionary } from "../../core/language-data";
import { coveredWords } from "../mapping/evaluation";
import { Mapping } from "../mapping/mapping";
import { asMatrix, rowsByWord } from "../../core/embeddings";
import { fitLogit, type Choice } from "./conditional-logit";
import {
  rank,
  confidenceFeatures,
  type Calibration,
  type PairFeatures,
  type Reranker,
} from "./reranker";
import { openWithReranking } from "./reranking";
import { CandidateIndex } from "./candidates";

export type Example = Choice<keyof PairFeatures>;

const FEW_WORDS = 200;
/** Far more than a dozen numbers need. */
const MAX_WORDS = 5000;

function rerankerOf({ retrieval }: Mapping): Reranker {
  if (retrieval.kind === "rerank") return retrieval;
  throw new InputError(
    `Expected a mapping with a reranker, as induceLexicon gives, but this one retrieves by "${retrieval.kind}".`,
  );
}

/** The candidates of each word that `dictionary` covers, with the listed ones marked right. */
export function examples(mapping: Mapping, dictionary: Dictionary): Example[] {
  const { source, target } = mapping;
  const reranker = rerankerOf(mapping);
  const sourceRows = rowsByWord(source.words);
  const { gold, warning } = coveredWords(dictionary, sourceRows, rowsByWord(target.words));
  if (warning) warn(warning);
  const stride = Math.ceil(gold.size / MAX_WORDS);
  const words = [...gold.keys()].filter((_, at) => at % stride === 0);
  const rows = words.map((word) => sourceRows.get(word)!);
  const given = { ...source, words, vectors: takeRows(asMatrix(source), rows).data };
  const vectors = asMatrix(mapping.mapVectors(given));
  const index = new CandidateIndex(mapping.mapped("target"), reranker);
  try {
    return index.list({ words, rows, vectors }).map(({ targets, features }, at) => ({
      options: features,
      right: targets.map((row) => gold.get(words[at])!.includes(target.words[row])),
    }));
  } finally {
    index.dispose();
  }
}

/** Logistic regression on whether each example's first translation is right. */
export function fitCalibration(
  found: Example[],
  weights: PairFeatures,
  start: Calibration,
): Calibration {
  const neutral = { bias: 0, logShare: 0, csls: 0, related: 0 };
  const choices = found.map(({ options, right }) => {
    const [{ at, logShare }] = rank(options, weights);
    return {
      options: [confidenceFeatures(options[at], logShare), neutral],
      right: [right[at], !right[at]],
    };
  });
  return fitLogit(choices, start);
}

/**
 * The same mapping, with its reranker's weights and confidence fitted to a development dictionary.
 * Give it a few hundred words that were no seeds, and that you will not test on.
 */
export function tuneReranker(mapping: Mapping, development: Dictionary): Mapping {
  const reranker = rerankerOf(mapping);
  const found = examples(mapping, development);
  if (found.length < FEW_WORDS) {
    warn(
      `Only ${found.length} words to tune on: under ${FEW_WORDS}, the default weights may do better.`,
    );
  }
  const weights = fitLogit(found, reranker.weights);
  const calibration = fitCalibration(found, weights, reranker.calibration);
  return new Mapping(
    { ...mapping, retrieval: { ...reranker, weights, calibration } },
    openWithReranking,
  );
}
