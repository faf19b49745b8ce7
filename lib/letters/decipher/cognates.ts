import { z } from "zod";
import type { TaskOptions } from "../../core/host";
import type { LabelledMatrix } from "../../core/matrix";
import { parseOptions, taskOptions } from "../../core/options";
import { runTask } from "../../core/task";
import type { Corpus } from "../../core/language-data";
import { spellingScorer, type EditModel } from "../../spelling/edit-model";
import { letterChances, startingModel } from "../../spelling/edit-training";
import { indexGrams, nearestWords } from "../../spelling/ngram-index";
import { commonness, learnHabits } from "./spelling-habits";
import { filterWords, wordList, type WordList } from "./word-list";

/** Two words that are spelled alike: relatives, loans or names. */
export interface Cognate {
  source: string;
  target: string;
  /** The pair's `spellingScore`, less a discount for strings that are common in their language. */
  score: number;
}

export interface MiningOptions extends TaskOptions {
  /** The most pairs to give. Default: 1,000. */
  count?: number;
}

/** Words to search among, each with what comes off the scores of its pairs. */
export interface Pool extends WordList {
  discounts: number[];
}

const MIN_LETTERS = 4;
/** Source words are searched until each letter has stood in this many. */
const USES_OF_A_LETTER = 600;
/** The index proposes this many targets for the edit model to score. */
const CANDIDATES = 12;
/** The part of a key that is left open to any letter. */
const DOUBT = 0.2;

const schema = taskOptions.extend({ count: z.int().min(1).default(1000) });

/** Without the discounts, the best pairs are common strings that look alike by chance. */
export function targetPool(words: WordList, language: WordList = words): Pool {
  const habits = learnHabits(language);
  return { ...words, discounts: words.spelled.map((word) => commonness(habits, word) / 2) };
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
  const [sources, targets] = [source, target].map(({ words }) => letterChances(words));
  return startingModel(sources, targets, ([a, ofA], [b, ofB]) => {
    const row = rows.get(a) ?? [];
    const total = row.reduce((sum, cell) => sum + cell, 0);
    const keyed = total > 0 ? (row[key.columns.indexOf(b)] ?? 0) / total : ofB;
    return ofA * (DOUBT * ofB + (1 - DOUBT) * keyed);
  });
}

/** Gives one number to a letter and its likeliest partner: i, ι, η and υ, or c, k and κ. */
function letterClasses(source: WordList, target: WordList, { edits }: EditModel): number[][] {
  const [sources, targets] = [source, target].map(
    ({ letters }) => new Map(letters.map((letter, n) => [letter, n])),
  );
  const sourceClasses = source.letters.map(() => -1);
  const targetClasses = target.letters.map(() => -1);
  for (const edit of edits.toSorted((a, b) => b.probability - a.probability)) {
    const [a, b] = [sources.get(edit.source), targets.get(edit.target)];
    if (a === undefined || b === undefined) continue;
    if (sourceClasses[a] < 0) sourceClasses[a] = targetClasses[b] < 0 ? a : targetClasses[b];
    if (targetClasses[b] < 0) targetClasses[b] = sourceClasses[a];
  }
  const unmatched = sources.size;
  return [sourceClasses, targetClasses].map((side) => side.map((n) => (n < 0 ? unmatched : n)));
}

/** Each source word's best-scoring target, best first, with no target used twice. */
export async function searchCognates(
  source: Pool,
  target: Pool,
  model: EditModel,
  breathe: () => Promise<void>,
): Promise<Cognate[]> {
  const [sourceClasses, targetClasses] = letterClasses(source, target, model);
  const index = indexGrams(target.spelled, targetClasses);
  const scoreOf = spellingScorer(model, source.words, target.words);
  const found: Cognate[] = [];
  for (const [n, word] of source.spelled.entries()) {
    const best = { source: source.words[n], target: "", score: 0 };
    for (const candidate of nearestWords(index, word, sourceClasses, CANDIDATES)) {
      const score = scoreOf(n, candidate) - source.discounts[n] - target.discounts[candidate];
      if (score > best.score) Object.assign(best, { target: target.words[candidate], score });
    }
    if (best.score > 0) found.push(best);
    if (n % 256 === 0) await breathe();
  }
  const taken = new Set<string>();
  return found
    .sort((a, b) => b.score - a.score)
    .filter(({ target }) => !taken.has(target) && taken.add(target));
}

/**
 * One round of mining: the pairs of words that are most alike under `guide`, an edit model or any
 * matrix of letter scores. It searches the commoner source words, and those with rare letters.
 */
export async function mineCognates(
  source: Corpus,
  target: Corpus,
  guide: EditModel | LabelledMatrix,
  options: MiningOptions = {},
): Promise<Cognate[]> {
  const { count } = parseOptions("mineCognates", schema, options);
  const [a, b] = [source, target].map(wordList);
  const model = "edits" in guide ? guide : modelOfKey(a, b, guide);
  const found = await runTask({ label: "Mining cognates" }, options, (advance) =>
    searchCognates(sourcePool(a), targetPool(b), model, () => advance(0)),
  );
  return found.slice(0, count);
}
