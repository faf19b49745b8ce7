// The measurements behind the second paper's claims. Accuracies are in percent, like the paper's.
import { coveredPairs } from "../words/mapping/coverage";
import { evaluate, type LexiconEvaluation } from "../words/mapping/evaluation";
import { featureNames } from "../words/mapping/features";
import type { Training } from "../words/mapping/mapping";
import type { Seeds } from "../words/mapping/seeds";
import type { SelfLearnOptions } from "../words/self-learning";
import { codePoints } from "../spelling/edit-distance";
import { similarPairs } from "../spelling/symmetric-delete";
import { lexiconPreset } from "./lexicon-presets";
import { publishedLexicon, type LexiconMethod } from "./lexicon-published";
import { lexiconMethods, lexiconRun, methodOptions, type LexiconSetup } from "./lexicon-setups";

/** One run's score, in percent. */
export interface RunResult {
  language: string;
  /** Which solver learned the mapping. */
  solver?: Training["solver"];
  accuracy: number;
  /** The ends of the 95% bootstrap interval over tested words. */
  low: number;
  high: number;
  collapsed: boolean;
  converged: boolean;
}

/** One cell of Table 1. */
export interface TableRow extends RunResult {
  method: LexiconMethod;
  identity: boolean;
  /** The paper's figure for this cell of Table 1, on its own data and from numerals. */
  paper: number;
}

/** What `spellingFacts` gives. */
export interface SpellingFacts {
  language: string;
  /** The size of the union of the two alphabets. */
  alphabet: number;
  /** Found by symmetric delete with k = 1. */
  similarPairs: number;
  allPairs: number;
  /** The share of source words longer than 30 letters. */
  skippedShare: number;
  /** These two are of the test pairs that are in both vocabularies. */
  identicalShare: number;
  translationsPerWord: number;
}

/** A test word that the baseline gets wrong and the extension right. */
export interface Correction {
  language: string;
  source: string;
  extension: string;
  baseline: string;
  /** Whether the baseline had a right answer among its first ten. */
  inCluster: boolean;
}

const MAX_LENGTH = 30;

function resultOf(
  setup: LexiconSetup,
  { accuracy, interval }: LexiconEvaluation,
  { solver, collapsed, converged }: Training,
): RunResult {
  const [low, high] = interval.map((share) => 100 * share);
  return {
    language: setup.name,
    solver,
    accuracy: 100 * accuracy,
    low,
    high,
    collapsed,
    converged,
  };
}

/**
 * One language's column of Table 1: four methods on test data, without and with the identity rule.
 * All four are given `options`, such as an `induction` rule, but a scale among them reaches only the
 * methods that use it. `seeds` defaults to numerals, unless there is a `start`.
 */
export async function lexiconTable(
  setup: LexiconSetup,
  seeds?: Seeds,
  options: SelfLearnOptions = {},
): Promise<TableRow[]> {
  seeds ??= options.seeds ?? ((options.start ?? setup.options.start) ? undefined : "numerals");
  const rows: TableRow[] = [];
  for (const method of Object.keys(lexiconMethods) as LexiconMethod[]) {
    const mapping = await lexiconRun(setup, { ...methodOptions(setup, method, options), seeds });
    for (const identity of [false, true]) {
      const paper =
        publishedLexicon.table1[method][identity ? "withIdentity" : "alone"][setup.language];
      const scores = evaluate(mapping, setup.test, { identity });
      rows.push({ method, identity, ...resultOf(setup, scores, mapping.training), paper });
    }
  }
  return rows;
}

/** Development accuracy at each value of c_e or c_s (Figure 1), or of k with c_s = 1. */
export async function lexiconSweep(
  setup: LexiconSetup,
  option: "extension" | "similarity" | "k",
): Promise<(RunResult & { value: number })[]> {
  const { extensionScales, similarityScales, deletions } = lexiconPreset();
  const values = { extension: extensionScales, similarity: similarityScales, k: deletions }[option];
  const rows = [];
  for (const value of values) {
    const mapping = await lexiconRun(
      setup,
      option === "k" ? { similarity: 1, k: value } : { [option]: value },
    );
    rows.push({
      value,
      ...resultOf(setup, evaluate(mapping, setup.development), mapping.training),
    });
  }
  return rows;
}

/** The counts that §4 to §6 give for their data. */
export async function spellingFacts({
  name,
  source,
  target,
  test,
}: LexiconSetup): Promise<SpellingFacts> {
  const gold = coveredPairs(test, new Set(source.words), new Set(target.words));
  const skipped = source.words.filter((word) => codePoints(word).length > MAX_LENGTH);
  return {
    language: name,
    alphabet: featureNames(source.words.concat(target.words)).length,
    similarPairs: (await similarPairs(source.words, target.words)).targets.length,
    allPairs: source.words.length * target.words.length,
    skippedShare: skipped.length / source.words.length,
    identicalShare: gold.filter(([from, to]) => from === to).length / gold.length,
    translationsPerWord: gold.length / new Set(gold.map(([from]) => from)).size,
  };
}

/** Every example of the kind that Table 2 shows, commonest word first. */
export async function extensionCorrections(setup: LexiconSetup): Promise<Correction[]> {
  const before = evaluate(await lexiconRun(setup), setup.test).predictions;
  const after = evaluate(await lexiconRun(setup, lexiconMethods.extension), setup.test).predictions;
  return [...before.keys()]
    .filter((at) => !before[at].correct && after[at].correct)
    .sort((a, b) => before[a].frequencyRank - before[b].frequencyRank)
    .map((at) => ({
      language: setup.name,
      source: before[at].source,
      extension: after[at].predicted,
      baseline: before[at].predicted,
      inCluster: before[at].place > 0,
    }));
}
