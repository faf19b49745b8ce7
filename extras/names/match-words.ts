import { z } from "zod";
import { resultCache, type CacheOptions } from "../../lib/core/cache";
import { InputError } from "../../lib/core/errors";
import { warn, type TaskOptions } from "../../lib/core/host";
import type { WordPair } from "../../lib/core/language-data";
import { parseOptions, taskOptions } from "../../lib/core/options";
import { provenanceOf, type Provenance } from "../../lib/core/provenance";
import { createRandom } from "../../lib/core/random";
import { runTask, type Advance } from "../../lib/core/task";
import { respell } from "../../lib/io/formats/case-folding";
import { fitsLattice } from "../respelling/edit-lattice";
import type { EditModel } from "../respelling/edit-model";
import { flatPrior, romanisationPrior } from "../respelling/priors";
import { toJamo } from "../respelling/scripts";
import { buildTrie } from "../respelling/word-trie";
import { modelOfKey } from "../decipherment/cognate-mining";
import { decipher } from "../decipherment/decipherment";
import { finalLinks, type Linked } from "./final-links";
import { wordProbabilities } from "../decipherment/language-model";
import { bestFit, type Lists } from "./list-learning";
import { wordLists, type WordList } from "../decipherment/word-list";

/** Options of `matchWords`. */
export interface MatchOptions extends TaskOptions, CacheOptions {
  /** Use no romanisation, and read capitals and accents as letters of their own. Default: false. */
  blind?: boolean;
  /** Pairs that are known, in or outside the lists. One that is in them is never overruled. */
  pairs?: readonly WordPair[];
  /** The most candidates to give for a word, up to 20. Default: 3. */
  k?: number;
  /** Default: 1. */
  seed?: number;
}

/** A source word's counterpart. */
export interface WordMatch {
  source: string;
  /** Null if it is likelier to have none than any one counterpart. */
  target: string | null;
  /** The probability of that answer. */
  score: number;
  /** Best first, each with its probability. */
  candidates: { target: string; score: number }[];
}

/** What `matchWords` finds. */
export interface Matching {
  /** One for each source word, in their order. */
  matches: WordMatch[];
  /** A cautious estimate of the share of source words that have a counterpart. */
  matchedShare: number;
  /** Trained on the matches, with context, so that it also transliterates. */
  model: EditModel;
  provenance?: Provenance;
}

const schema = taskOptions.extend({
  blind: z.boolean().default(false),
  pairs: z.array(z.tuple([z.string(), z.string()])).default([]),
  k: z.int().min(1).max(20).default(3),
  seed: z.int().default(1),
  cache: z.boolean().optional(),
  cacheKey: z.string().optional(),
});
type Settings = Pick<z.output<typeof schema>, "blind" | "pairs" | "k" | "seed">;
const cached = resultCache("matches", module);

const MAX_WORDS = 300_000;
const BLIND_STARTS = 6;
/** Under this share, many of the matches are words that are alike by chance. */
const FEW = 0.25;

/** Starts for EM, the best informed first. */
async function* priors(
  [source, target]: WordList[],
  lists: Lists,
  { blind, seed }: Settings,
): AsyncGenerator<EditModel> {
  const [a, b] = [source, target].map(({ words }, side) => [
    ...words,
    ...lists.known.map((pair) => pair[side]),
  ]);
  if (!blind) yield romanisationPrior(a, b);
  const flat = flatPrior([a, b]);
  yield flat;
  const keys = await decipher(source, target, { seed, restarts: 16 }, lists.pause);
  yield modelOfKey(source, target, keys[0]);
  for (let start = 2; start < BLIND_STARTS; start++) yield flat;
}

async function link(
  [source, target]: WordList[],
  known: WordPair[],
  settings: Settings,
  advance: Advance,
): Promise<Linked> {
  const random = createRandom(settings.seed);
  const lists: Lists = {
    sources: random.shuffle([...source.words]),
    targets: target.words,
    trie: buildTrie(target.letters, target.spelled),
    known,
    random,
    pause: () => advance(0, { note: "learning the letters" }),
  };
  const fit = await bestFit(lists, priors([source, target], lists, settings));
  const pause = (): Promise<void> => advance(1, { note: "weighing the candidates" });
  const alone = [source, target].map(wordProbabilities);
  return finalLinks({ ...lists, pause }, fit, alone, settings.k);
}

async function match(
  words: (readonly string[])[],
  settings: Settings,
  advance: Advance,
): Promise<Matching> {
  const { blind, pairs, k } = settings;
  const keyOf = (word: string): string =>
    toJamo(respell(word, { lowerCase: !blind, foldAccents: !blind }));
  // Of the words that read alike, the first in code order stands for all.
  const spellings = words.map(
    (list) =>
      new Map(
        list
          .toSorted()
          .reverse()
          .map((word) => [keyOf(word), word]),
      ),
  );
  const [source, target] = wordLists(
    spellings.map((keys, side) => ({
      name: `The ${["source", "target"][side]} list`,
      words: [...keys.keys()],
      counts: new Array(keys.size).fill(1),
    })),
  );
  const known = pairs
    .map((pair) => pair.map(keyOf) as WordPair)
    .filter((pair) => pair.every(fitsLattice));
  const { links, share, model } = await link([source, target], known, settings, advance);

  const given = new Map(known.filter((pair) => spellings[1].has(pair[1])).reverse());
  const targets = new Set(words[1]);
  const givenExactly = new Map(pairs.filter((pair) => targets.has(pair[1])).reverse());
  // A word that both lists spell the same is answered by itself, and not by one that reads alike.
  const written = (key: string, word: string): string =>
    key === keyOf(word) && targets.has(word) ? word : spellings[1].get(key)!;
  const matches = words[0].map((word): WordMatch => {
    const key = keyOf(word);
    const ranked = given.has(key)
      ? [{ target: givenExactly.get(word) ?? written(given.get(key)!, word), score: 1 }]
      : (links.get(key) ?? []).map(({ index, probability }) => ({
          target: written(target.words[index], word),
          score: probability!,
        }));
    const none = {
      target: null,
      score: Math.max(
        0,
        ranked.reduce((left, { score }) => left - score, 1),
      ),
    };
    const candidates = ranked.sort((a, b) => b.score - a.score).slice(0, k);
    return {
      source: word,
      ...(candidates[0]?.score >= none.score ? candidates[0] : none),
      candidates,
    };
  });
  return { matches, matchedShare: share, model };
}

/**
 * Finds each source word's counterpart in a list in any script, with no pairs to learn from: it fits an
 * edit model and a nearly one-to-one matching to each other by EM. It starts from a romanisation, and
 * from nothing if that fails or `blind` is set. A list holds up to 300,000 distinct words, and a word of
 * over 48 letters gets no counterpart.
 */
export async function matchWords(
  sourceWords: readonly string[],
  targetWords: readonly string[],
  options: MatchOptions = {},
): Promise<Matching> {
  const { blind, pairs, k, seed } = parseOptions("matchWords", schema, options);
  const [words, settings] = [[sourceWords, targetWords], { blind, pairs, k, seed }];
  if (words.some((list) => new Set(list).size > MAX_WORDS)) {
    throw new InputError(
      `matchWords: a list passes the limit of ${MAX_WORDS} distinct words. Split it.`,
    );
  }
  const matching = await cached({ words, settings }, options, () =>
    runTask({ label: "Matching words", total: 2 }, options, (advance) =>
      match(words, settings, advance),
    ),
  );
  if (matching.matchedShare < FEW) {
    warn(
      "Few words of the first list seem to have a counterpart, so many of the matches are chance likenesses. Check them, and give any pairs that you know.",
    );
  }
  return { ...matching, provenance: provenanceOf({ blind, k, seed }, [...words, pairs]) };
}
