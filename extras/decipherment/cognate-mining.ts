// Cognate mining, after Berg-Kirkpatrick and Klein (2011): match words under an edit model, train
// the model on the matches, and repeat.
import { z } from "zod";
import { resultCache } from "../../lib/core/cache";
import { InputError } from "../../lib/core/errors";
import type { TaskOptions } from "../../lib/core/host";
import type { LabelledMatrix } from "../../lib/core/matrix";
import { parseOptions, taskOptions } from "../../lib/core/options";
import { runTask } from "../../lib/core/task";
import type { Corpus, WordPair } from "../../lib/core/language-data";
import { spellingScore, spellingScorer, type EditModel } from "../respelling/edit-model";
import { letterProbabilities, startingModel, trainEditModel } from "../respelling/edit-training";
import { buildTrie, trieSearch, type WordTrie } from "../respelling/word-trie";
import { typicality } from "./language-model";
import { filterWords, wordList, type WordList } from "./word-list";

/** Two words that are spelled alike: relatives, loans or names. */
export interface Cognate {
  source: string;
  target: string;
  /** The pair's `spellingScore`, less a discount for strings that are common in their language. */
  score: number;
}

/** Options of `mineCognates`. */
export interface MiningOptions extends TaskOptions {
  /** The most pairs to give. Default: 1,000. */
  count?: number;
  /** Your own log odds that two words are related, before the discount. Default: `spellingScore`. */
  score?: (source: string, target: string) => number;
}

/** Words to search among, each with what comes off the scores of its pairs. */
export interface Pool extends WordList {
  discounts: number[];
}

/** Which of a round's pairs are trained on: the best `count` over `threshold`. */
export interface MiningRound {
  count?: number;
  threshold?: number;
  substrings?: boolean;
}

/** The `model` to mine with, and what is known beforehand. With no `prior`, each round learns anew. */
export interface Start {
  model: EditModel;
  prior?: EditModel;
}

/** After a round: the `guide` that found the `cognates`, and the `model` trained on them. */
export interface Mined extends Start {
  guide: EditModel;
  cognates: Cognate[];
}

/** Reports finished rounds, and with 0 only lets the stop button through. */
export type Tick = (rounds: number) => Promise<void>;

const cached = resultCache("cognates", module);

const MIN_LETTERS = 4;
/** Source words are searched until each letter has stood in this many. */
const USES_OF_A_LETTER = 600;
const BEAM = { width: 10, count: 4 };
/** A key is interpolated with the target's letter frequencies, which get this weight. */
const SMOOTHING = 0.2;
const FOLDS = 5;

const schema = taskOptions.extend({
  count: z.int().min(1).default(1000),
  score: z.custom((value) => typeof value === "function", "expected a function").optional(),
});

/** Without the discounts, the best pairs are typical strings that are alike by accident. */
export function targetPool(words: WordList, language: WordList = words): Pool {
  const typical = typicality(language);
  return { ...words, discounts: words.words.map((word, n) => typical(word, words.spelled[n]) / 2) };
}

/** The commonest words, and then only those with a rare letter: more would add time, not evidence. */
export function sourcePool(list: WordList): Pool {
  const uses = list.letters.map(() => 0);
  const chosen = filterWords(list, (word) => {
    if (word.length < MIN_LETTERS) return false;
    if (word.every((letter) => uses[letter] >= USES_OF_A_LETTER)) return false;
    for (const letter of word) uses[letter]++;
    return true;
  });
  return targetPool(chosen, list);
}

/** An edit model whose substitutions follow the rows of `key`. Negative cells count as 0. */
export function modelOfKey(source: WordList, target: WordList, key: LabelledMatrix): EditModel {
  const rows = new Map(key.rows.map((a, n) => [a, key.values[n].map((x) => Math.max(x, 0))]));
  const [sources, targets] = letterProbabilities([source.words, target.words]);
  return startingModel(sources, targets, ([a, ofA], [b, ofB]) => {
    const row = rows.get(a) ?? [];
    const total = row.reduce((sum, cell) => sum + cell, 0);
    const keyed = total > 0 ? (row[key.columns.indexOf(b)] ?? 0) / total : ofB;
    return ofA * (SMOOTHING * ofB + (1 - SMOOTHING) * keyed);
  });
}

/** The other way: how often a model writes each source letter as, or with, each target letter. */
export function keyOfModel(
  { letters: rows }: WordList,
  { letters: columns }: WordList,
  { edits }: EditModel,
): LabelledMatrix {
  const [rowOf, columnOf] = [rows, columns].map(
    (letters) => new Map(letters.map((letter, n) => [letter, n])),
  );
  const counts = rows.map(() => columns.map(() => Number.MIN_VALUE));
  for (const { source, target, probability } of edits) {
    for (const a of source) {
      for (const b of target)
        if (rowOf.has(a) && columnOf.has(b)) counts[rowOf.get(a)!][columnOf.get(b)!] += probability;
    }
  }
  const values = counts.map((row) => {
    const total = row.reduce((sum, count) => sum + count);
    return row.map((count) => count / total);
  });
  return { rows, columns, values };
}

const tries = new WeakMap<Pool, WordTrie>();

/** Each source word's best-scoring target, best first, with no target used twice. */
export async function searchCognates(
  source: Pool,
  target: Pool,
  model: EditModel,
  tick: Tick,
  ownScore?: MiningOptions["score"],
): Promise<Cognate[]> {
  if (!tries.has(target)) tries.set(target, buildTrie(target.letters, target.spelled));
  const search = trieSearch(tries.get(target)!, model, BEAM);
  const scoreOf = ownScore
    ? (a: number, b: number) => ownScore(source.words[a], target.words[b])
    : spellingScorer(model, source.words, target.words);
  const found: Cognate[] = [];
  for (const [n, word] of source.words.entries()) {
    const best = { source: word, target: "", score: 0 };
    for (const { index: candidate } of search(word)) {
      const score = scoreOf(n, candidate) - source.discounts[n] - target.discounts[candidate];
      if (Number.isNaN(score) && ownScore) {
        throw new InputError(`mineCognates: "score" gave NaN for ${JSON.stringify(best.source)}.`);
      }
      if (score > best.score) Object.assign(best, { target: target.words[candidate], score });
    }
    if (best.score > 0) found.push(best);
    if (n % 256 === 0) await tick(0);
  }
  const taken = new Set<string>();
  return found
    .sort((a, b) => b.score - a.score)
    .filter(({ target }) => !taken.has(target) && taken.add(target));
}

function trainOn(cognates: Cognate[], substrings = false, prior?: EditModel): Promise<EditModel> {
  const pairs = cognates.map(({ source, target }): WordPair => [source, target]);
  return trainEditModel(pairs, { substrings, prior, rounds: 4, onProgress: () => {} });
}

/** Mines cognates with a model, trains a new model on them, and so on for each round. */
export async function bootstrap(
  [source, target]: Pool[],
  { model, prior }: Start,
  rounds: MiningRound[],
  tick: Tick,
): Promise<Mined> {
  let [guide, cognates] = [model, [] as Cognate[]];
  for (const { count, threshold = 0, substrings } of rounds) {
    guide = model;
    const found = await searchCognates(source, target, guide, tick);
    cognates = found.filter(({ score }) => score > threshold).slice(0, count);
    if (cognates.length > 0) model = await trainOn(cognates, substrings, prior);
    await tick(1);
  }
  return { guide, cognates, model, prior };
}

/**
 * The cognates that stay over `threshold` under a model that saw no word with their stem.
 * Bootstrapping can reinforce its own false pairs, and those fail here.
 */
export async function crossValidate(
  { guide, cognates, prior }: Mined,
  threshold: number,
): Promise<Cognate[]> {
  const stemOf = ({ source }: Cognate): string => [...source].slice(0, 3).join("");
  const folds = new Map([...new Set(cognates.map(stemOf))].map((stem, n) => [stem, n % FOLDS]));
  const kept: Cognate[] = [];
  for (let fold = 0; fold < FOLDS; fold++) {
    const training = cognates.filter((pair) => folds.get(stemOf(pair)) !== fold);
    if (training.length === 0) continue;
    const model = await trainOn(training, true, prior);
    for (const pair of cognates.filter((pair) => folds.get(stemOf(pair)) === fold)) {
      const { source, target, score } = pair;
      const change = spellingScore(model, source, target) - spellingScore(guide, source, target);
      if (score + change > threshold) kept.push(pair);
    }
  }
  return kept;
}

/**
 * One round of mining (after Berg-Kirkpatrick and Klein 2011): the pairs of words that are most alike
 * under `guide`, an edit model or any matrix of letter scores. They come best first, with no word
 * twice. It searches the commoner source words of 4 letters or more, and those with rare letters,
 * and scores 4 targets for each, which a beam search of the other list proposes. Hangul is given in jamo.
 */
export async function mineCognates(
  source: Corpus,
  target: Corpus,
  guide: EditModel | LabelledMatrix,
  options: MiningOptions = {},
): Promise<Cognate[]> {
  const { count } = parseOptions("mineCognates", schema, options);
  const { score } = options;
  return cached.short({ source, target, guide, count, score }, async () => {
    const [a, b] = [source, target].map((corpus) => wordList(corpus));
    const model = "edits" in guide ? guide : modelOfKey(a, b, guide);
    const found = await runTask({ label: "Mining cognates" }, options, (advance) =>
      searchCognates(sourcePool(a), targetPool(b), model, () => advance(0), score),
    );
    return found.slice(0, count);
  });
}
