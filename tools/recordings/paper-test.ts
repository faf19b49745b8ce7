// The second paper's Table 1 on its own dictionaries. Nothing that is stored holds a word of them.
import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { commonest } from "../../lib/core/embeddings";
import type { Dictionary, Embeddings } from "../../lib/core/language-data";
import { spellingFacts } from "../../lib/experiments/lexicon-measurements";
import { lexiconPreset } from "../../lib/experiments/lexicon-presets";
import type { LexiconLanguage, LexiconMethod } from "../../lib/experiments/lexicon-published";
import { ENGLISH, NAMES } from "../../lib/experiments/lexicon-data";
import { lexiconSetup } from "../../lib/experiments/lexicon-setups";
import type { PaperTestAnswer, PaperTestRun } from "../../lib/experiments/paper-test";
import { recordedLargeTable1, table1Run, table1Runs } from "../../lib/experiments/table-1";
import type { Table1Run, Table1Runs } from "../../lib/experiments/table-1";
import { dataPath } from "../../lib/io/datasets/catalogue";
import { readWordPairs } from "../../lib/io/formats/word-pairs";
import { loadNamedEmbeddings } from "../../lib/io/named-data";
import { evaluate, type Prediction, type Translator } from "../../lib/words/mapping/evaluation";
import { createMapping, type Training } from "../../lib/words/mapping/mapping";
import type { SelfLearnOptions } from "../../lib/words/self-learning";

export interface Flags {
  /** A folder with en-XX.train.txt and en-XX.test.txt. Default: the fetched en-XX-dinu. */
  dictionaries?: string;
  /** Goes on to the paper's stopping rule, by the shortlist solver, which takes hours. */
  converge?: boolean;
}

type Point = { language: LexiconLanguage; method: LexiconMethod; seed?: number };
type Scored = Pick<PaperTestRun, "test" | "alone" | "withIdentity">;

const BLOCK_WORDS = 300;
/** The rare English words pull Finnish off any mapping, as the recording finnish-collapse shows. */
const LEARNED_FROM: Partial<Record<LexiconLanguage, number>> = { fi: 20_000 };
/** Finnish climbs slowly, and the adjustment's noisier objective would stop it in half the rounds. */
const MIN_ROUNDS: Partial<Record<LexiconLanguage, number>> = { fi: 40 };
/** From Finnish's collapsed start, the extension goes on gaining a little for hours. */
export const MOST_ROUNDS = 1000;

export function dictionaryPath(language: string, part: "train" | "test", flags: Flags): string {
  return flags.dictionaries
    ? join(flags.dictionaries, `en-${language}.${part}.txt`)
    : dataPath("dictionary", `en-${language}-dinu`, part === "train" ? "dev" : part);
}

const loaded = new Map<string, Embeddings>();

/** English and `language` at the paper's size. Each is read once. */
export async function fullVectors(
  language: string,
): Promise<Record<"source" | "target", Embeddings>> {
  const limit = lexiconPreset("paper").words;
  for (const name of [ENGLISH, language]) {
    if (!loaded.has(name)) loaded.set(name, await loadNamedEmbeddings(`${name}-full`, { limit }));
  }
  return { source: loaded.get(ENGLISH)!, target: loaded.get(language)! };
}

function guessOf({ source, predicted, correct }: Prediction): PaperTestAnswer["predicted"] {
  if (predicted === source) return "itself";
  return correct ? "a listed translation" : "another word";
}

/** Scores a run on a test file, and names each word by its first line there. */
export async function scoreByLine(run: Translator, path: string): Promise<Scored> {
  const bytes = await readFile(path);
  const lines = bytes.toString().normalize("NFC").trimEnd().split("\n");
  const heads = lines.map((line) => line.split(/[ \t]/)[0]);
  const dictionary = await readWordPairs(path, {});
  const words = englishOf(dictionary);
  const answers = (identity: boolean): PaperTestAnswer[] =>
    evaluate(run, dictionary, { identity }).predictions.map((word) => ({
      source: String(heads.indexOf(word.source) + 1),
      predicted: guessOf(word),
      correct: word.correct,
      block: Math.floor(words.indexOf(word.source) / BLOCK_WORDS) + 1,
      kind: word.spelling,
    }));
  const hash = createHash("sha256").update(bytes).digest("hex");
  return {
    test: { hash, lines: lines.length, words: words.length },
    alone: { predictions: answers(false) },
    withIdentity: { predictions: answers(true) },
  };
}

const englishOf = (pairs: Dictionary): string[] => [...new Set(pairs.map(([word]) => word))];

/** A recorded run has the fields of its training at the top. */
async function stored(run: Table1Run, path: string, tested: Translator = run): Promise<object> {
  const { solver, objective, provenance } = { ...run, ...run.training } as Partial<Training>;
  const { seed, rounds, converged, collapsed } = run;
  const { source, target } = tested;
  const vocabulary = { source: source.words.length, target: target.words.length };
  const training = { seed, solver, objective, rounds, converged, collapsed, provenance };
  return { ...training, vocabulary, ...(await scoreByLine(tested, path)) };
}

const runAt = ({ runs }: Table1Runs, { method, seed = 0 }: Point): Table1Run =>
  runs.find((run) => run.method === method && run.seed === seed)!;

/** Italian has no more vectors than the bundled ones, so its recorded runs of Table 1 are scored. */
export async function recordPaperTest(point: Point, flags: Flags): Promise<object> {
  const { language, method, seed } = point;
  const path = dictionaryPath(language, "test", flags);
  // A missing file should not cost a run.
  await readWordPairs(path, {});
  if (language === "it") return stored(runAt(await table1Runs(language), point), path);
  const { source, target } = await fullVectors(language);
  const learnedFrom = LEARNED_FROM[language];
  const english = learnedFrom ? commonest(source, learnedFrom) : source;
  const setup = { source: english, target, options: { maxRounds: MOST_ROUNDS } };
  const solver: SelfLearnOptions = flags.converge
    ? { solver: "shortlist" }
    : { solver: "sample", minRounds: MIN_ROUNDS[language] };
  const run = await table1Run(setup, method, { ...solver, seed });
  const ofAllWords = await createMapping({ ...run, source });
  return { learnedFrom, ...(await stored(run, path, ofAllWords)) };
}

/** The converged runs of large-table-1, on those test words whose translations they kept. */
export async function recordConvergedCheck(point: Point, flags: Flags): Promise<object> {
  const tables = await recordedLargeTable1();
  const table = tables.find(({ setup }) => setup.language === point.language)!;
  return stored(runAt(table, point), dictionaryPath(point.language, "test", flags));
}

/** The paper counts its whole dictionary, whatever our vocabularies cover of it. */
export async function recordPaperCounts({ language }: Point, flags: Flags): Promise<object> {
  const test = await readWordPairs(dictionaryPath(language, "test", flags), {});
  const { source, target } = await (language === "it"
    ? lexiconSetup(language, { preset: "quick" })
    : fullVectors(language));
  const facts = {
    ...(await spellingFacts({ name: NAMES[language], source, target, test })),
    identicalShare: test.filter(([from, to]) => from === to).length / test.length,
    translationsPerWord: test.length / englishOf(test).length,
  };
  return { facts };
}
