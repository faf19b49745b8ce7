// The second paper's Table 1 on its own test. We may not pass its dictionaries on, so a recording
// knows a test word only by its line in the file.
import type { Solver } from "../words/mapping/mapping";
import type { Prediction } from "../words/mapping/evaluation";
import type { Answer } from "./compare";
import type { SpellingFacts } from "./lexicon-measurements";
import { NAMES } from "./lexicon-data";
import type { LexiconLanguage, LexiconMethod } from "./lexicon-published";
import type { Ending } from "./lexicon-runs";
import { lexiconLanguages } from "./lexicon-setups";
import { describeRecorded, readRuns, type Recorded } from "./recordings";
import { METHODS } from "./table-1";

/** One tested word, for `compare`. */
export interface PaperTestAnswer extends Answer {
  /** The number of the word's first line in the test file. */
  source: string;
  /** "itself" is the English word unchanged, whether that is right or wrong. */
  predicted: "itself" | "a listed translation" | "another word";
  /** From 1 to 5. The file runs from common words to rare, in blocks of 300. */
  block: number;
  /** Beside its nearest listed translation, as `spelling` in `evaluate`. */
  kind: Prediction["spelling"];
}

/** One run, scored without and with the identity rule. */
export interface PaperTestRun extends Recorded, Ending {
  language: LexiconLanguage;
  method: LexiconMethod;
  solver: Solver;
  /** The sample solver's is that of its last sample, so it is a few thousandths off. */
  objective: number;
  vocabulary: { source: number; target: number };
  /** If the loop had only the commonest English words, how many. The paper's has them all. */
  learnedFrom?: number;
  /** The file's SHA-256, and how many lines and English words it has. */
  test: { hash: string; lines: number; words: number };
  alone: { predictions: PaperTestAnswer[] };
  withIdentity: { predictions: PaperTestAnswer[] };
}

/** One language's column. */
export interface PaperTest {
  language: LexiconLanguage;
  name: string;
  /** The English words of the test file. */
  words: number;
  /** Those with a pair in our vocabularies. Only they are tested. */
  covered: number;
  lines: number;
  vocabulary: PaperTestRun["vocabulary"];
  learnedFrom?: number;
  /** The sizes, the solver, and how the runs were recorded. */
  description: string;
  /** By method, and then by seed. */
  runs: PaperTestRun[];
  /**
   * Seed 0 from all the English words and to the paper's stopping rule, on the test words among the
   * 20,000 commonest. Italian's `runs` meet that rule, so it has none.
   */
  check: PaperTestRun[];
  /** The counts that the paper states: for these vocabularies, and for the whole test file. */
  facts?: SpellingFacts;
}

const byMethod = (a: PaperTestRun, b: PaperTestRun): number =>
  METHODS.indexOf(a.method) - METHODS.indexOf(b.method) || a.seed - b.seed;

function describe(runs: PaperTestRun[]): string {
  const [{ vocabulary, learnedFrom, test, alone, language }] = runs;
  const count = (number: number): string => number.toLocaleString("en");
  const solvers = [...new Set(runs.map(({ solver }) => solver))].join(" and ");
  const departure = learnedFrom
    ? `Unlike the paper's, the loop learns from only the ${count(learnedFrom)} commonest English words. `
    : "";
  return (
    `${count(vocabulary.source)} English and ${count(vocabulary.target)} ${NAMES[language]} words, ` +
    `which cover ${count(alone.predictions.length)} of the ${count(test.words)} test words. ` +
    `${departure}By the ${solvers} solver. ${describeRecorded(runs)}`
  );
}

/**
 * Table 1 on the paper's own test dictionaries, from several starts, for each language that has been
 * recorded. German and Finnish have the paper's 200,000 words. Italian's vectors end at 17,273.
 * Finnish collapses if the loop has all the English words, so it has fewer: see `learnedFrom`.
 */
export async function recordedPaperTest(): Promise<PaperTest[]> {
  const [stored, checks] = await Promise.all(
    ["paper-test", "converged-check"].map((name) => readRuns<PaperTestRun>(name)),
  );
  const counts = await readRuns<{ language: string; facts: SpellingFacts }>("paper-counts");
  return lexiconLanguages.flatMap((language) => {
    const own = stored.filter((run) => run.language === language).sort(byMethod);
    // A recording that is under way may have only some methods of a start, which could not be paired.
    const runs = own.filter(
      ({ seed }) => own.filter((run) => run.seed === seed).length === METHODS.length,
    );
    if (runs.length === 0) return [];
    const [{ test, alone, vocabulary, learnedFrom }] = runs;
    return {
      language,
      name: NAMES[language],
      words: test.words,
      covered: alone.predictions.length,
      lines: test.lines,
      vocabulary,
      learnedFrom,
      description: describe(runs),
      runs,
      check: checks.filter((run) => run.language === language).sort(byMethod),
      facts: counts.find((count) => count.language === language)?.facts,
    };
  });
}
