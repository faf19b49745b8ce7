// The second paper's constants and their rivals, recorded from several starts.
import { InputError } from "../core/errors";
import type { LabelledMatrix } from "../core/matrix";
import { dataHash } from "../core/provenance";
import { evaluate, type Prediction, type Translator } from "../words/mapping/evaluation";
import type { LexiconLanguage } from "./lexicon-published";
import type { Ending } from "./lexicon-runs";
import { lexiconLanguages, lexiconSetup, type LexiconSetup } from "./lexicon-setups";
import { describeRecorded, readRuns, type Recorded } from "./recordings";
import { mean } from "./statistics";

/** c_e, c_s and k, as `selfLearn` takes them. None at all is the baseline. */
export interface Constants {
  extension?: number;
  similarity?: number;
  k?: number;
}

/** One recorded run, ready for `compare`. */
export interface ScaleRun extends Recorded, Ending, Required<Constants> {
  language: LexiconLanguage;
  /** On the development words. Only a baseline keeps its runners-up, so only its `place` goes past 1. */
  predictions: Prediction[];
  /** On the English words of the set-up's `training` that `development` does not hold. */
  spare: Prediction[];
  /** With an extension, its `letterMap` from a–z to a–z and the language's accented letters. */
  letters?: LabelledMatrix;
}

/** What `recordedScales` gives. */
export interface RecordedScales {
  /** German, Italian and Finnish, at the size of the `quick` preset's sweeps. */
  setups: (LexiconSetup & { language: LexiconLanguage })[];
  runs: ScaleRun[];
  description: string;
  /** A run for each start, in the order of their seeds. */
  runsOf(language: LexiconLanguage, constants?: Constants): ScaleRun[];
  /** For each start, the development words of all three languages as one run. */
  pooled(constants?: Constants): { predictions: Prediction[] }[];
  /**
   * Of the recorded scales other than `scale`, that with the best mean accuracy over the languages.
   * It is chosen on the spare words, so its lead can be measured fairly on the development words.
   */
  bestRival(option: "extension" | "similarity", scale: number): number;
}

/** `sources` are rows of the English vocabulary, and `targets` the rows of each one's translations. */
type Stored = Omit<ScaleRun, "predictions" | "spare"> & { sources: number[]; targets: number[][] };

async function scoredRuns(setup: LexiconSetup): Promise<ScaleRun[]> {
  const { language, source, target, development, training } = setup;
  const data = dataHash([source, target]);
  const drawn = new Set(development.map(([word]) => word));
  const spare = training.filter(([word]) => !drawn.has(word));
  const stored = await readRuns<Stored>("scales", `-${language}-`);
  return stored.map(({ sources, targets, ...run }) => {
    if (run.provenance.data !== data) {
      throw new InputError(`These are not the vectors of the recording. Run: ${run.made.command}`);
    }
    const rowsOf = new Map(sources.map((row, at) => [source.words[row], targets[at]]));
    const translator: Translator = {
      source,
      target,
      translateAll: (words) =>
        words.map((word) =>
          rowsOf.get(word)!.map((row) => ({ word: target.words[row], score: NaN })),
        ),
    };
    return {
      ...run,
      predictions: evaluate(translator, development).predictions,
      spare: evaluate(translator, spare).predictions,
    };
  });
}

const accuracyOf = (words: Prediction[]): number =>
  mean(words.map(({ correct }) => Number(correct)));

/**
 * The baseline, c_e = 1/8, c_s = 1, the scales that rival those two, and k = 2: each by the shortlist
 * solver from several starts, for all three languages. They are the same under every preset.
 */
export async function recordedScales(): Promise<RecordedScales> {
  const setups: RecordedScales["setups"] = [];
  const runs: ScaleRun[] = [];
  for (const language of lexiconLanguages) {
    setups.push({ ...(await lexiconSetup(language, { sweep: true, preset: "quick" })), language });
    runs.push(...(await scoredRuns(setups.at(-1)!)));
  }
  runs.sort((a, b) => a.seed - b.seed);

  function runsOf(language: LexiconLanguage, constants: Constants = {}): ScaleRun[] {
    const { extension = 0, similarity = 0, k = 1 } = constants;
    const found = runs
      .filter((run) => run.language === language && run.k === k)
      .filter((run) => run.extension === extension && run.similarity === similarity);
    if (found.length > 0) return found;
    throw new InputError(
      `No run of ${language} is recorded with ${JSON.stringify(constants)}. Make one with lexiconRun.`,
    );
  }

  function pooled(constants?: Constants): { predictions: Prediction[] }[] {
    const byLanguage = lexiconLanguages.map((language) => runsOf(language, constants));
    // `compare` knows a word by its source, and the languages share English words.
    const labelled = ({ language, predictions }: ScaleRun): Prediction[] =>
      predictions.map((word) => ({ ...word, source: `${word.source} (${language})` }));
    return byLanguage[0].map((_, start) => ({
      predictions: byLanguage.flatMap((own) => labelled(own[start])),
    }));
  }

  function bestRival(option: "extension" | "similarity", scale: number): number {
    const onSpare = (rival: number): number =>
      mean(
        lexiconLanguages
          .flatMap((language) => runsOf(language, { [option]: rival }))
          .map(({ spare }) => accuracyOf(spare)),
      );
    const rivals = [...new Set(runs.map((run) => run[option]))];
    return rivals
      .filter((rival) => rival !== 0 && rival !== scale)
      .sort((a, b) => onSpare(b) - onSpare(a))[0];
  }

  const words = setups[0].source.words.length.toLocaleString("en");
  const description = `Shortlist solver, ${words} words. ${describeRecorded(runs)}`;
  return { setups, runs, description, runsOf, pooled, bestRival };
}
