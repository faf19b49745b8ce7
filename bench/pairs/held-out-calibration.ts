import { induceLexicon, type InducedMapping, type Reranker } from "../../entries/words";
import { fitLogit } from "../../extras/lexicons/conditional-logit";
import {
  confidenceFeatures,
  DEFAULT_CALIBRATION,
  healthPenalty,
  LEAST_EXCESS,
  rank,
  weighted,
} from "../../extras/lexicons/reranker";
import { examples } from "../../extras/lexicons/tuning";
import { calibrationOf } from "../calibration";
import type { LanguagePair } from "./data";

export interface Run extends LanguagePair {
  pair: string;
  mapping: InducedMapping;
}

/** The rarest training words are the most like those of the test. */
const FITTED_PAIRS = 4000;
const WEAK_SEEDS = 300;
const START = { ...DEFAULT_CALIBRATION, health: 0 };
const NEUTRAL = Object.fromEntries(Object.keys(START).map((name) => [name, 0]));

function firstAnswers(
  { mapping }: Run,
  dictionary: Run["test"],
): { features: typeof START; correct: boolean }[] {
  const { health } = mapping.training;
  return examples(mapping, dictionary).map(({ options, right, forms }) => {
    const [{ at, logShare }] = rank(options, (mapping.retrieval as Reranker).weights);
    const features = {
      ...confidenceFeatures(options[at], logShare, forms),
      health: -healthPenalty(health!, LEAST_EXCESS.singleFit),
    };
    return { features, correct: right[at] };
  });
}

/** Each language's test words, under a confidence that was fitted to the other languages' training words. */
export async function heldOutCalibration(runs: Run[]): Promise<object[]> {
  if (runs.length < 2) return [];
  const training: ReturnType<typeof firstAnswers>[] = [];
  for (const run of runs) {
    // Healthy runs alone would say nothing of what poor health costs.
    const few = { seeds: run.training.slice(0, WEAK_SEEDS), selfLearning: false, warnings: false };
    const weak = { ...run, mapping: await induceLexicon(run.source, run.target, few) };
    training.push(
      [run, weak].flatMap((one) => firstAnswers(one, run.training.slice(-FITTED_PAIRS))),
    );
  }
  return runs.map((run, own) => {
    const choices = training
      .filter((_, other) => other !== own)
      .flat()
      .map(({ features, correct }) => ({
        options: [features, NEUTRAL],
        right: [correct, !correct],
      }));
    const fitted = fitLogit(choices, START);
    const answers = firstAnswers(run, run.test).map(({ features, correct }) => {
      return { correct, confidence: 1 / (1 + Math.exp(-weighted(fitted, features))) };
    });
    return { pair: run.pair, ...calibrationOf(answers) };
  });
}
