// Learns an edit model from two lists and no pairs. EM draws each source word's counterparts by lot,
// weighs them so that few share a target, and counts their edits.
import type { WordPair } from "../../lib/core/language-data";
import type { Random } from "../../lib/core/random";
import type { EditModel } from "../respelling/edit-model";
import {
  overfit,
  reestimate,
  withSubstrings,
  type WeightedPair,
} from "../respelling/edit-training";
import { trieSearch, type Beam, type WordTrie } from "../respelling/word-trie";
import { assign, type Link } from "./assignment";

export interface Lists {
  /** In random order, so that the first of them are a sample. */
  sources: string[];
  targets: string[];
  trie: WordTrie;
  /** Pairs that are known, and counted in every round. */
  known: WordPair[];
  random: Random;
  /** Lets the stop button through. */
  pause(): Promise<void>;
}

/** A model, and the prior that it was learned from. */
export interface Learned {
  prior: EditModel;
  model: EditModel;
}

/** Where EM ended from one prior. */
interface Fit extends Learned {
  /** Nats for each word, and the same less what fitting the model to these very words gained. */
  evidence: number;
  netEvidence: number;
  /** The likeliest target of each sampled word that has a likely one. */
  choices: Map<string, number>;
}

const SAMPLE = 1200;
/** While the letters are unknown, no data can tell how many words have a counterpart. */
const ASSUMED_SHARE = 0.6;
const DRAWS = { width: 16, count: 8 };
const MAX_ROUNDS = 120;
/**
 * EM has converged when this many rounds together add less evidence than this. From a flat start it
 * can rest on a plateau for as long, before a few signs fall into place and the rest follow.
 */
const PATIENCE = { rounds: 20, gain: 0.1 };
/** Evidence that no wrong optimum was seen to reach. */
const CLEAR = 7;
const NEGLIGIBLE = 0.01;

export async function findLinks(
  lists: Lists,
  words: string[],
  model: EditModel,
  beam: Beam,
): Promise<Link[][]> {
  const search = trieSearch(lists.trie, model, beam);
  const links: Link[][] = [];
  for (const word of words) if (links.push(search(word)) % 256 === 0) await lists.pause();
  return links;
}

/** The known pairs, and the links that are worth counting. */
export function weightedPairs(
  { targets, known }: Lists,
  words: string[],
  links: Link[][],
): WeightedPair[] {
  const pairs: WeightedPair[] = [...known];
  links.forEach((row, n) => {
    for (const { index, probability } of row) {
      if (probability! > NEGLIGIBLE) pairs.push([words[n], targets[index], probability]);
    }
  });
  return pairs;
}

export const surePairs = (pairs: WeightedPair[]): WordPair[] =>
  pairs.flatMap(([source, target, related = 1]) => (related > 0.5 ? [[source, target]] : []));

/** A prior, once it has learned the known pairs. */
export async function startFrom(prior: EditModel, { known, pause }: Lists): Promise<Learned> {
  let model = prior;
  for (let round = 0; round < 4 && known.length > 0; round++) {
    model = await reestimate(model, known, pause, prior);
  }
  return { prior, model };
}

async function fit(lists: Lists, prior: EditModel): Promise<Fit> {
  const { targets, random, pause } = lists;
  const words = lists.sources.slice(0, SAMPLE);
  let { model } = await startFrom(prior, lists);
  const evidence: number[] = [];
  let links: Link[][] = [];
  const hasConverged = (rounds: number): boolean =>
    evidence.at(-1)! - evidence.at(-1 - rounds)! < PATIENCE.gain;
  while (
    evidence.length < MAX_ROUNDS &&
    !hasConverged(evidence.at(-1)! > CLEAR ? 2 : PATIENCE.rounds)
  ) {
    links = await findLinks(lists, words, model, { ...DRAWS, random });
    evidence.push(
      assign(links, { targets: targets.length, share: ASSUMED_SHARE, rounds: 3 }).evidence,
    );
    model = await reestimate(model, weightedPairs(lists, words, links), pause, prior);
  }
  const choices = new Map<string, number>();
  links.forEach((row, n) => {
    for (const { index, probability } of row) if (probability! > 0.5) choices.set(words[n], index);
  });
  const pairs = weightedPairs(lists, words, links);
  const related = pairs.reduce((sum, [, , weight = 1]) => sum + weight, 0);
  const netEvidence = evidence.at(-1)! - overfit(model, prior, related) / words.length;
  model = await withSubstrings(model, surePairs(pairs), pause);
  return { prior, model, evidence: evidence.at(-1)!, netEvidence, choices };
}

function agree(one: Fit, other: Fit): boolean {
  const same = [...one.choices].filter(([word, index]) => other.choices.get(word) === index);
  return 2 * same.length > one.choices.size;
}

/**
 * Runs EM from each prior in turn, until the best fit is clear or has been reached twice. Any two lists
 * can be fitted to each other somehow, and if no fit is more than that, it gives none.
 */
export async function bestFit(
  lists: Lists,
  priors: AsyncIterable<EditModel>,
): Promise<Learned | undefined> {
  const fits: Fit[] = [];
  for await (const prior of priors) {
    const found = await fit(lists, prior);
    if (found.netEvidence <= 0) continue;
    fits.push(found);
    const [best, ...others] = fits.sort((a, b) => b.netEvidence - a.netEvidence);
    if (best.evidence > CLEAR || others.some((other) => agree(best, other))) break;
  }
  return fits[0];
}
