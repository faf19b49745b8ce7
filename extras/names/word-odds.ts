// From a model of the letters to the odds that two words are one. Pairs that a model was trained on look
// better to it than they are, so every figure here comes from words that it was not trained on.
import { SIDES, TRANSLITERATION_ORDER } from "../respelling/edit-context";
import { alignSpelling, type EditModel } from "../respelling/edit-model";
import { finishModel, reestimate, type WeightedPair } from "../respelling/edit-training";
import type { Beam } from "../respelling/word-trie";
import { assign, type Link } from "./assignment";
import { initialOdds } from "./initials";
import { isInitial, joined, type Name } from "./name-words";
import { findLinks, surePairs, weightedPairs, type Learned, type Lists } from "./list-learning";
import {
  alsoRomanised,
  calibrated,
  inOwnLetters,
  type Languages,
  type Scorer,
} from "./pair-scores";

export interface WordOdds {
  /** For each source word, the odds of the targets that a search found. */
  links: Map<string, Map<string, number>>;
  /** Of two words or initials. Words that are not linked get 0, unless `isThorough`. */
  oddsOf(source: string, target: string, isThorough: boolean): number;
  /** Of two words, that of `side` is a `run` of words joined. Cuts the other where they meet. */
  cut(pair: string[], run: Name, side: number): string[];
  model: EditModel;
}

/** A model, with the share of source words that it finds a counterpart for. */
export interface Settled extends Learned {
  share: number;
  /** Whether it set out from a romanisation, which the data then bore out. */
  isRomanised?: boolean;
}

const SAMPLE = 3000;
const MAX_ROUNDS = 15;
const SEARCH = { width: 48, count: 8 };
const FOLDS = 5;
/** The models that rescore learn from the links of this many words. */
const TRAINING_WORDS = 20_000;
/** Rounds of rescoring. Long lists have pairs enough after the first. */
const PASSES = { short: 3, long: 2 };
/**
 * The other folds' false pairs teach a model to accept more of them. That adds these nats to a score:
 * more the shorter a list is than `words`, and more with no romanisation to hold the model back.
 */
const FLATTERY = { words: 1000, perLog: 0.8, least: -0.5, most: 2, blind: 1.2 };
/** A link this far behind a word's best is not worth rescoring. */
const HOPELESS = 1e-6;

const without = (links: Link[][], fold: number, folds: number): Link[][] =>
  links.map((row, n) => (n % folds === fold ? [] : row));

async function likelyLinks(
  lists: Lists,
  words: string[],
  model: EditModel,
  beam: Beam,
  share: number,
): Promise<Link[][]> {
  return (await findLinks(lists, words, model, beam)).map((row, n) =>
    row
      .filter(({ odds }) => odds >= HOPELESS * row[0].odds)
      .map(({ index, odds }) => ({
        index,
        odds: calibrated(Math.log(odds), words[n], lists.targets[index], share),
      })),
  );
}

/** Trains on two words in three, and reads the share with a counterpart off the third, until it settles. */
export async function settle(lists: Lists, { model, prior }: Learned): Promise<Settled> {
  const words = lists.sources.slice(0, SAMPLE);
  let [share, before] = [0.5, 0];
  for (let round = 0; round < MAX_ROUNDS && Math.abs(share - before) > 0.005; round++) {
    const links = await likelyLinks(lists, words, model, { width: 16, count: 4 }, share);
    const heldOut = links.filter((_, n) => n % 3 === 0);
    before = share;
    for (let step = 0; step < 10; step++) {
      assign(links, { targets: lists.targets.length, share, rounds: 10 });
      const matched = heldOut.flat().reduce((sum, { probability }) => sum + probability!, 0);
      share = (matched + 0.5) / (heldOut.length + 1);
    }
    model = await reestimate(
      model,
      weightedPairs(lists, words, without(links, 0, 3)),
      lists.pause,
      prior,
    );
  }
  return { model, prior, share };
}

function flatteryOf({ targets }: Lists, { isRomanised }: Settled): number {
  const { words, perLog, least, most, blind } = FLATTERY;
  const bySize = Math.min(most, Math.max(least, perLog * Math.log(words / targets.length)));
  return bySize + (isRomanised ? 0 : blind);
}

function cutAlong(model: EditModel, [a, b]: string[], run: Name, side: number): string[] {
  const pieces = run.map(() => "");
  const lengths = run.map((word) => joined([word]).length);
  let [part, read] = [0, 0];
  for (const step of alignSpelling(model, a, b)) {
    const letters = step[SIDES[side]].length;
    while (letters > 0 && read >= lengths[part]) read -= lengths[part++];
    pieces[part] += step[SIDES[1 - side]];
    read += letters;
  }
  return pieces;
}

/** Finds `count` targets or more for each source word, and scores each fold by the others' pairs. */
export async function wordOdds(
  lists: Lists,
  settled: Settled,
  languages: Languages,
  count: number,
): Promise<WordOdds> {
  const { sources, targets, pause } = lists;
  const { model, prior } = settled;
  let { share } = settled;
  const beam = { ...SEARCH, count: Math.max(SEARCH.count, count) };
  const links = await likelyLinks(lists, sources, model, beam, share);
  const weigh = (): number => assign(links, { targets: targets.length, share, rounds: 20 }).share;
  const pairsOf = (rows: Link[][]): WeightedPair[] =>
    weightedPairs(lists, sources, rows.slice(0, TRAINING_WORDS));
  weigh();

  let train = inOwnLetters(settled, languages, pause);
  if (settled.isRomanised) train = await alsoRomanised(train, lists, pairsOf(links));
  const folds = new Map(sources.map((word, n) => [word, n % FOLDS]));
  const flattery = flatteryOf(lists, settled);
  const scorers: Scorer[] = [];
  const spelled = (a: string, b: string): number =>
    calibrated(scorers[folds.get(a) ?? 0](a, b) - flattery * (1 - share ** 4), a, b, share);
  for (let pass = 0; pass < PASSES[sources.length > SAMPLE ? "long" : "short"]; pass++) {
    for (let fold = 0; fold < FOLDS; fold++) {
      scorers[fold] = await train(pairsOf(without(links, fold, FOLDS)));
    }
    for (const [n, row] of links.entries()) {
      for (const link of row) link.odds = spelled(sources[n], targets[link.index]);
      if (n % 256 === 0) await pause();
    }
    share = weigh();
  }

  const pairs = weightedPairs(lists, sources, links);
  const trained = await reestimate(model, pairs, pause, prior);
  const byInitials = initialOdds(trained, pairs);
  const linked = new Map(
    links.map((row, n) => [
      sources[n],
      new Map(row.map(({ index, odds }) => [targets[index], odds])),
    ]),
  );
  return {
    links: linked,
    oddsOf(a, b, isThorough) {
      if (isInitial(a) || isInitial(b)) return byInitials(a, b);
      return linked.get(a)?.get(b) ?? (isThorough ? spelled(a, b) : 0);
    },
    cut: (pair, run, side) => cutAlong(trained, pair, run, side),
    model: await finishModel(trained, surePairs(pairs), TRANSLITERATION_ORDER, pause),
  };
}
