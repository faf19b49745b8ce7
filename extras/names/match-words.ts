import { z } from "zod";
import { resultCache, type CacheOptions } from "../../lib/core/cache";
import { InputError } from "../../lib/core/errors";
import { warn, type TaskOptions } from "../../lib/core/host";
import type { WordPair } from "../../lib/core/language-data";
import { parseOptions, taskOptions } from "../../lib/core/options";
import { provenanceOf, type Provenance } from "../../lib/core/provenance";
import { createRandom } from "../../lib/core/random";
import { runTask, type Advance } from "../../lib/core/task";
import { modelOfKey } from "../decipherment/cognate-mining";
import { decipher } from "../decipherment/decipherment";
import { wordProbability } from "../decipherment/language-model";
import { wordLists, type WordList } from "../decipherment/word-list";
import type { EditModel } from "../respelling/edit-model";
import { flatPrior, romanisationPrior } from "../respelling/priors";
import { buildTrie } from "../respelling/word-trie";
import { answers, nameList, type WordMatch } from "./answers";
import { bestFit, startFrom, type Lists } from "./list-learning";
import { linkNames } from "./name-odds";
import { needsJoining, readNames, searchWords, wordPairsOf, type Name } from "./name-words";
import { settle, wordOdds, type Settled, type WordOdds } from "./word-odds";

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

/** What `matchWords` finds. */
export interface Matching {
  /** One for each source word, in their order. */
  matches: WordMatch[];
  /** An estimate of the share of source words that have a counterpart. */
  matchedShare: number;
  /** Trained on the matches, with context, so that it also transliterates. */
  model: EditModel;
  provenance: Provenance;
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
/** Under this share, the lists may be unrelated, or their letters not found. */
const FEW = 0.1;

/** Starts for EM that know nothing of the letters. */
async function* blindPriors(
  [source, target]: WordList[],
  flat: EditModel,
  seed: number,
  pause: Lists["pause"],
): AsyncGenerator<EditModel> {
  yield flat;
  const keys = await decipher(source, target, { seed, restarts: 16 }, pause);
  yield modelOfKey(source, target, keys[0]);
  for (let start = 2; start < BLIND_STARTS; start++) yield flat;
}

/** Learns the letters from a romanisation, or from nothing where that finds few counterparts. */
async function learnLetters(
  vocabularies: WordList[],
  lists: Lists,
  { blind, seed }: Settings,
): Promise<Settled> {
  const [a, b] = vocabularies.map(({ words }, side) => [
    ...words,
    ...lists.known.map((pair) => pair[side]),
  ]);
  const flat = flatPrior([a, b]);
  let romanised: Settled | undefined;
  if (!blind) {
    const start = await startFrom(romanisationPrior(a, b), lists);
    romanised = { ...(await settle(lists, start)), isRomanised: true };
  }
  if (romanised && romanised.share >= FEW) return romanised;
  const fit = await bestFit(lists, blindPriors(vocabularies, flat, seed, lists.pause));
  const deciphered = fit && (await settle(lists, fit));
  if (deciphered && deciphered.share > (romanised?.share ?? 0)) return deciphered;
  return romanised ?? { ...(await startFrom(flat, lists)), share: 0 };
}

/** Learns how the two lists spell one word, from their distinct words. */
async function learnWords(
  names: Name[][],
  known: WordPair[],
  settings: Settings,
  advance: Advance,
): Promise<WordOdds> {
  const [source, target] = wordLists(
    names.map((list, side) => {
      const joining = needsJoining(names[1 - side]);
      const words = [...new Set(list.flatMap((name) => searchWords(name, joining)))];
      return { name: `The ${["source", "target"][side]} list`, words, counts: words.map(() => 1) };
    }),
  );
  const random = createRandom(settings.seed);
  const lists: Lists = {
    sources: random.shuffle([...source.words]),
    targets: target.words,
    trie: buildTrie(target.letters, target.spelled),
    known,
    random,
    pause: () => advance(0, { note: "learning the letters" }),
  };
  const settled = await learnLetters([source, target], lists, settings);
  const pause = (): Promise<void> => advance(1, { note: "weighing the words" });
  return wordOdds({ ...lists, pause }, settled, [source, target].map(wordProbability), settings.k);
}

async function match(
  entries: (readonly string[])[],
  settings: Settings,
  advance: Advance,
): Promise<Omit<Matching, "provenance">> {
  const { blind, pairs, k } = settings;
  const readers = readNames(entries, blind);
  const lists = entries.map((list, side) => nameList(list, readers[side]));
  const names = lists.map((list) => list.names);
  const known = pairs.flatMap(([a, b]) => wordPairsOf(readers[0](a), readers[1](b)));
  const words = await learnWords(names, known, settings, advance);
  const pause = (): Promise<void> => advance(2, { note: "weighing the names" });
  const { links, share } = await linkNames(names, words, k, pause);
  return { matches: answers(lists, links, pairs, k), matchedShare: share, model: words.model };
}

/**
 * Finds the counterpart of each word or name in a list in any script, or that it has none, with no pairs
 * to learn from: it fits an edit model and a nearly one-to-one matching to each other by EM. It starts from
 * a romanisation, and from nothing if that fails or `blind` is set. Names are compared word by word, in any
 * order, and may have initials or lack a word. A list holds up to 300,000 distinct entries.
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
    runTask({ label: "Matching words", total: 3 }, options, (advance) =>
      match(words, settings, advance),
    ),
  );
  if (matching.matchedShare < FEW) {
    warn(
      "Few words of the first list seem to have a counterpart, and there is little to learn their spelling from. If you expect more, give any pairs that you know.",
    );
  }
  return { ...matching, provenance: provenanceOf({ blind, k, seed }, [...words, pairs]) };
}
