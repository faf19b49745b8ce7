// From a model of the letters to each word's probabilities. Pairs that a model was trained on look
// better to it than they are, so every figure here comes from words that it was not trained on.
import type { WordPair } from "../../lib/core/language-data";
import { pathProbability, TRANSLITERATION_ORDER } from "../respelling/edit-context";
import { mutualScorer } from "../respelling/edit-marginals";
import { alignSpelling, type EditModel } from "../respelling/edit-model";
import { finishModel, reestimate } from "../respelling/edit-training";
import { assign, type Link } from "./assignment";
import { findLinks, surePairs, weightedPairs, type Fit, type Lists } from "./list-learning";

export interface Linked {
  /** By source word. */
  links: Map<string, Link[]>;
  share: number;
  model: EditModel;
}

const SAMPLE = 3000;
const MAX_ROUNDS = 15;
const SEARCH = { width: 48, count: 8 };
/** Real words are more alike than the model expects of strangers, by about this many nats. */
const CHANCE_LIKENESS = 2;
const FOLDS = 5;
/** The models that rescore learn from the links of this many words. */
const TRAINING_WORDS = 20_000;
/** The order and the weight of context in a score. It has half of that weight at `pairs`. */
const CONTEXT = { order: 3, weight: 0.6, pairs: 200 };
/** A link this far behind a word's best is not worth rescoring. */
const HOPELESS = 1e-6;

const without = (links: Link[][], fold: number, folds: number): Link[][] =>
  links.map((row, n) => (n % folds === fold ? [] : row));

function discount(links: Link[][], nats: number): Link[][] {
  return links.map((row) =>
    row
      .filter(({ odds }) => odds >= HOPELESS * row[0].odds)
      .map(({ index, odds }) => ({ index, odds: odds * Math.exp(-nats) })),
  );
}

/** Trains on two words in three, and reads the share with a counterpart off the third, until it settles. */
async function estimateShare(
  lists: Lists,
  { model, prior }: Fit,
): Promise<{ model: EditModel; share: number }> {
  const words = lists.sources.slice(0, SAMPLE);
  let [share, before] = [0.5, 0];
  for (let round = 0; round < MAX_ROUNDS && Math.abs(share - before) > 0.005; round++) {
    const found = await findLinks(lists, words, model, { width: 16, count: 4 });
    const links = discount(found, CHANCE_LIKENESS);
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
  return { model, share };
}

/** Scores the links of each fold by the other folds' pairs, with and without context. */
async function rescore(
  lists: Lists,
  links: Link[][],
  { model, prior }: Fit,
  alone: Map<string, number>[],
): Promise<void> {
  const { sources, targets, pause } = lists;
  for (let fold = 0; fold < FOLDS; fold++) {
    const pairs = weightedPairs(
      lists,
      sources,
      without(links.slice(0, TRAINING_WORDS), fold, FOLDS),
    );
    const refitted = await reestimate(model, pairs, pause, prior);
    const context = (await finishModel(refitted, surePairs(pairs), CONTEXT.order, pause)).context!;
    const trust = (CONTEXT.weight * context.paths.length) / (context.paths.length + CONTEXT.pairs);
    const score = mutualScorer(refitted);
    for (let n = fold; n < links.length; n += FOLDS) {
      for (const link of links[n]) {
        const [a, b]: WordPair = [sources[n], targets[link.index]];
        const strangers = alone[0].get(a)! + alone[1].get(b)!;
        const { logProbability, isSeen } = pathProbability(context, alignSpelling(refitted, a, b));
        const plain = score(a, b);
        const inContext = Math.min(logProbability - strangers, isSeen ? Infinity : plain);
        link.odds = Math.exp((1 - trust) * plain + trust * inContext);
      }
      await pause();
    }
  }
}

/** `alone` holds the log probability of each source and each target word in its own language. */
export async function finalLinks(
  lists: Lists,
  fit: Fit,
  alone: Map<string, number>[],
  count: number,
): Promise<Linked> {
  const { sources, targets, pause } = lists;
  const { model, share } = await estimateShare(lists, fit);
  const settings = { targets: targets.length, share, rounds: 50 };
  const found = await findLinks(lists, sources, model, {
    ...SEARCH,
    count: Math.max(SEARCH.count, count),
  });
  let links = discount(found, CHANCE_LIKENESS);
  assign(links, settings);
  for (let pass = 0; pass < 2; pass++) {
    await rescore(lists, links, { ...fit, model }, alone);
    // The fewer have a counterpart, the more of what the models learned was chance.
    links = discount(links, CHANCE_LIKENESS * (1 - share) ** 2);
    assign(links, settings);
  }
  const pairs = weightedPairs(lists, sources, links);
  const trained = await reestimate(model, pairs, pause, fit.prior);
  return {
    links: new Map(sources.map((word, n) => [word, links[n]])),
    share,
    model: await finishModel(trained, surePairs(pairs), TRANSLITERATION_ORDER, pause),
  };
}
