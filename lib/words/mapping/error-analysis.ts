import { accuracyOf, SPELLINGS, type LexiconEvaluation, type Prediction } from "./evaluation";

/** The tested words of one kind. Accuracies are shares from 0 to 1. */
export interface ErrorGroup {
  group: string;
  words: number;
  accuracy: number;
  /** The ends of Wilson's 95% interval. */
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

function hubsOf(predictions: Prediction[]): ErrorAnalysis["hubs"] {
  const choosers = new Map<string, Prediction[]>();
  for (const one of predictions) {
    if (!choosers.has(one.predicted)) choosers.set(one.predicted, []);
    choosers.get(one.predicted)!.push(one);
  }
  const rows = [...choosers].map(([target, all]) => {
    const wrong = all.filter(({ correct }) => !correct).map(({ source }) => source);
    const examples = wrong.slice(0, 5).join(", ");
    return { target, wrong: wrong.length, right: all.length - wrong.length, examples };
  });
  return rows
    .filter(({ wrong }) => wrong > 1)
    .sort((a, b) => b.wrong - a.wrong)
    .slice(0, 20);
}

/** Where a lexicon goes wrong: by the source word's frequency rank, by spelling, and at which hubs. */
export function errorAnalysis({ predictions, bands }: LexiconEvaluation): ErrorAnalysis {
  const bySpelling = SPELLINGS.map((group) => {
    const own = predictions.filter(({ spelling }) => spelling === group);
    return { group, ...accuracyOf(own) };
  });
  const byFrequency = bands.map((band) => ({ ...band, group: `${band.from}–${band.to}` }));
  const rows = (groups: typeof byFrequency | typeof bySpelling): ErrorGroup[] =>
    groups.flatMap(({ group, words, accuracy, interval: [low, high] }) =>
      words > 0 ? [{ group, words, accuracy, low, high }] : [],
    );
  return {
    byFrequency: rows(byFrequency),
    bySpelling: rows(bySpelling),
    hubs: hubsOf(predictions),
  };
}
