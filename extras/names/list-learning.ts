// Learns an edit model from two lists and no pairs. EM draws each source word's counterparts by lot,
// weighs them so that few share a target, and counts their edits.
import type { WordPair } from "../../lib/core/language-data";
import type { Random } from "../../lib/core/random";
import type { EditModel } from "../respelling/edit-model";
import { reestimate, withSubstrings, type WeightedPair } from "../respelling/edit-training";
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

/** Where EM ended from one prior. */
export interface Fit {
  prior: EditModel;
  model: EditModel;
  evidence: number;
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
const INFORMED_ROUNDS = 8;
/** Evidence that no wrong optimum was seen to reach. */
const CLEAR = 7;
const HEAD_START = 1.5;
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

async function fit(lists: Lists, prior: EditModel, patience: number): Promise<Fit> {
  const { targets, known, random, pause } = lists;
  const words = lists.sources.slice(0, SAMPLE);
  let model = prior;
  for (let round = 0; round < 4 && known.length > 0; round++) {
    model = await reestimate(model, known, pause, prior);
  }
  const evidence: number[] = [];
  let links: Link[][] = [];
  const hasConverged = (rounds: number): boolean =>
    evidence.at(-1)! - evidence.at(-1 - rounds)! < PATIENCE.gain;
  while (evidence.length < MAX_ROUNDS && !hasConverged(evidence.at(-1)! > CLEAR ? 2 : patience)) {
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
  model = await withSubstrings(model, surePairs(weightedPairs(lists, words, links)), pause);
  return { prior, model, evidence: evidence.at(-1)!, choices };
}

function agree(one: Fit, other: Fit): boolean {
  const same = [...one.choices].filter(([word, index]) => other.choices.get(word) === index);
  return 2 * same.length > one.choices.size;
}

/** Runs EM from each prior in turn, until the best fit is clear or has been reached twice. */
export async function bestFit(lists: Lists, priors: AsyncIterable<EditModel>): Promise<Fit> {
  const fits: Fit[] = [];
  for await (const prior of priors) {
    const found = await fit(lists, prior, fits.length === 0 ? INFORMED_ROUNDS : PATIENCE.rounds);
    // The first is the best informed, and a later one can gain this much by fitting noise.
    fits.push({ ...found, evidence: found.evidence + (fits.length === 0 ? HEAD_START : 0) });
    const [best, ...others] = fits.sort((a, b) => b.evidence - a.evidence);
    if (best.evidence > CLEAR || others.some((other) => agree(best, other))) break;
  }
  return fits[0];
}
