import { InputError } from "../../core/errors";
import { wilson } from "../../core/wilson";
import { SPELLINGS, type Band, type Prediction } from "./evaluation";
import { bandsOf, resultsOf, type Runs } from "./scored-runs";

/** The tested words of one kind. Accuracies are shares from 0 to 1. */
export interface ErrorGroup {
  group: string;
  words: number;
  accuracy: number;
  /** The ends of Wilson's 95% interval over those words. */
  low: number;
  high: number;
}

/** Rows for `table` or danfo. Groups with no word are left out. */
export interface ErrorAnalysis {
  byFrequency: ErrorGroup[];
  bySpelling: ErrorGroup[];
  /** The 20 targets that most tested words choose wrongly, each with up to five of those words. */
  hubs: { target: string; wrong: number; right: number; examples: string }[];
}

const EXPECTED = "errorAnalysis: expected results of evaluate or lexiconTrial";

const wordsOf = (predictions: Prediction[]): string[] => [
  ...new Set(predictions.map(({ source }) => source)),
];

function hubsOf(predictions: Prediction[], runs: number): ErrorAnalysis["hubs"] {
  const choosers = new Map<string, Prediction[]>();
  for (const one of predictions) {
    if (!choosers.has(one.predicted)) choosers.set(one.predicted, []);
    choosers.get(one.predicted)!.push(one);
  }
  const rows = [...choosers].map(([target, all]) => {
    const wrong = all.filter(({ correct }) => !correct);
    const examples = wordsOf(wrong).slice(0, 5).join(", ");
    const right = all.length - wrong.length;
    return { target, wrong: wrong.length / runs, right: right / runs, examples };
  });
  return rows
    .filter(({ wrong }) => wrong > 1)
    .sort((a, b) => b.wrong - a.wrong)
    .slice(0, 20);
}

/**
 * Where a lexicon goes wrong: by the source word's frequency rank, by spelling, and at which hubs.
 * Given several runs, such as a sweep's rows, its accuracies and counts are means over them.
 */
export function errorAnalysis(
  runs: Runs<{ predictions: readonly Prediction[]; bands?: Band[] }>,
): ErrorAnalysis {
  const results = resultsOf(runs, EXPECTED);
  const predictions = results.flatMap((result) => result.predictions);
  if (results.length === 0) throw new InputError(`${EXPECTED}, but got an empty list.`);
  if (!predictions.every(({ frequencyRank, spelling }) => frequencyRank && spelling)) {
    throw new InputError(`${EXPECTED}, whose words have a frequency and a spelling.`);
  }
  function rowOf(group: string, isOwn: (one: Prediction) => boolean): ErrorGroup[] {
    const own = predictions.filter(isOwn);
    // A word that was tested in every run is still one word.
    const words = wordsOf(own).length;
    const right = (own.filter(({ correct }) => correct).length * words) / own.length;
    if (words === 0) return [];
    const { mean: accuracy, interval } = wilson(right, words);
    return [{ group, words, accuracy, low: interval[0], high: interval[1] }];
  }
  return {
    byFrequency: bandsOf({ predictions, bands: results[0].bands }).flatMap(({ from, to }) =>
      rowOf(`${from}–${to}`, ({ frequencyRank: rank }) => rank >= from && rank <= to),
    ),
    bySpelling: SPELLINGS.flatMap((group) => rowOf(group, ({ spelling }) => spelling === group)),
    hubs: hubsOf(predictions, results.length),
  };
}
