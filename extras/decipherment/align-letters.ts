import { z } from "zod";
import { resultCache, type CacheOptions } from "../../lib/core/cache";
import { warn } from "../../lib/core/host";
import type { LabelledMatrix } from "../../lib/core/matrix";
import { parseOptions } from "../../lib/core/options";
import { provenanceOf, type Provenance } from "../../lib/core/provenance";
import { createRandom } from "../../lib/core/random";
import { runTask, type Advance } from "../../lib/core/task";
import type { Corpus, WordPair } from "../../lib/core/language-data";
import type { EditModel } from "../respelling/edit-model";
import { flatPrior, romanisationPrior } from "../respelling/priors";
import {
  bootstrap,
  crossValidate,
  keyOfModel,
  modelOfKey,
  searchCognates,
  sourcePool,
  targetPool,
  type Cognate,
  type MiningRound,
  type Start,
  type Tick,
} from "./cognate-mining";
import {
  decipher,
  decipherSchema,
  refine,
  type DecipherOptions,
  type LetterKey,
} from "./decipherment";
import { readHints, withHints } from "./hints";
import { renderings } from "./letter-strings";
import { countVotes, ratePairs, weighClaims, type RatedLetterPair } from "./letter-votes";
import { decoyWords } from "./language-model";
import { secondLanguage } from "./second-language";
import {
  inAlphabeticalOrder,
  inOwnScripts,
  normalised,
  stems,
  truncated,
  withoutWords,
  wordLists,
  type WordList,
} from "./word-list";

/** Options of `alignLetters`. */
export interface AlignLettersOptions extends DecipherOptions, CacheOptions {
  /**
   * Use no romanisation, and never compare code points. That works between alphabets only. Default: false,
   * which first tries a romanisation of both scripts that the data can overrule.
   */
  blind?: boolean;
  /** Read é, ά and ς as letters of their own, not as e, α and σ. Default: false. */
  keepAccents?: boolean;
  /** Letters, strings or words that you know to correspond. A source letter's hint is its answer. */
  hints?: readonly WordPair[];
  /** Warn when the result as a whole is unsure. Default: true. */
  warnings?: boolean;
}

/** What `alignLetters` finds. */
export interface LetterAlignment {
  /** The best target of each source letter. */
  pairs: RatedLetterPair[];
  /** The scores from 0 to 1 that single letters were chosen by, for `heatmap` or another matcher. */
  similarity: LabelledMatrix;
  /** The mean of the letters' confidences, weighted by their use. Under 0.5, trust none of it. */
  confidence: number;
  /** Best first. The last ones are often false. */
  cognates: Cognate[];
  /** Trained on `cognates`. */
  model: EditModel;
  /** The guess, from trigrams or a prior, that the mining set out from. */
  key: LetterKey;
  provenance: Provenance;
}

/** Under this confidence, an alignment is a guess. */
export const UNSURE = 0.5;
const KEYS_TRIED = 8;
/** A key is judged by this many pairs. Those of unrelated lists score about 3 over log n. */
const TRIAL_PAIRS = 75;
const CLEAR_LEAD = 9;
/** A romanisation with this lead is seldom wrong, so only two keys are tried against it. */
const ROMANISED_LEAD = 7.5;
// A poor key finds few true pairs, and learning from many would drown them.
const TRIAL_ROUNDS = [50, 50, TRIAL_PAIRS].map((count) => ({ count }));
const GROWING_ROUNDS = [75, 100, 100, 150].map((count) => ({ count }));
const FINAL_ROUNDS = 3;
/** Deciphering takes about as long as this many rounds. */
const DECIPHERING = 8;
const FIRST_STEPS = DECIPHERING + KEYS_TRIED * TRIAL_ROUNDS.length + GROWING_ROUNDS.length;
const STEPS = FIRST_STEPS + FINAL_ROUNDS + 1;
/** A letter that no cognate holds keeps the key's guess, at this many votes. */
const KEY_VOTES = 0.01;
/** The h of th → θ says next to nothing of h, while the rarer ζ of j → τζ says all of j. */
const SUBSTRING_VOTES = { merged: 0.05, split: 1 };

const schema = decipherSchema.extend({
  blind: z.boolean().default(false),
  keepAccents: z.boolean().default(false),
  hints: z.array(z.tuple([z.string().min(1), z.string()])).default([]),
  warnings: z.boolean().default(true),
  cache: z.boolean().optional(),
  cacheKey: z.string().optional(),
});
const cached = resultCache("letters", module);

interface Settings {
  seed: number;
  restarts: number;
  blind: boolean;
  keepAccents: boolean;
  hints: WordPair[];
}

type KeyedStart = Start & { key: LetterKey; isRomanised?: boolean };

/** What mining may set out from, the best informed first. The trigram keys are made only if needed. */
async function* starts(
  [source, target]: WordList[],
  settings: Settings,
  tick: Tick,
): AsyncGenerator<KeyedStart> {
  const { blind, hints } = settings;
  function fromPrior(prior: EditModel): KeyedStart {
    const key = keyOfModel(source, target, prior);
    const { logLikelihood } = refine(source, target, key);
    return { model: prior, prior, key: { ...key, logLikelihood } };
  }
  if (!blind) {
    const prior = await withHints(romanisationPrior(source.words, target.words), hints);
    yield { ...fromPrior(prior), isRomanised: true };
  }
  const hinted =
    hints.length > 0
      ? fromPrior(await withHints(flatPrior([source.words, target.words]), hints))
      : undefined;
  if (hinted) yield hinted;
  const keys = await decipher(source, target, settings, () => tick(0), hinted?.key);
  await tick(DECIPHERING);
  for (const key of keys.slice(0, KEYS_TRIED)) {
    yield { model: modelOfKey(source, target, key), prior: hinted?.prior, key };
  }
}

/**
 * Tries each start until one clearly works, or else goes on with the best. It works on stems, where
 * the inflections of one word cannot outvote the rest.
 */
async function firstModel(
  [source, target]: WordList[],
  settings: Settings,
  tick: Tick,
): Promise<KeyedStart> {
  const pools = [
    sourcePool(truncated(stems(source, 5), 10)),
    targetPool(truncated(stems(target, 7), 10)),
  ];
  const trials = [];
  for await (const start of starts([source, target], settings, tick)) {
    const { model, cognates } = await bootstrap(pools, start, TRIAL_ROUNDS, tick);
    const score = cognates.reduce((sum, { score }) => sum + score, 0) / TRIAL_PAIRS;
    trials.push({ ...start, model, score });
    const [first, chance] = [trials[0], Math.log(pools[1].words.length)];
    if (score > chance + CLEAR_LEAD) break;
    if (first.isRomanised && first.score > chance + ROMANISED_LEAD && trials.length > 2) break;
  }
  const [best] = trials.sort((a, b) => b.score - a.score);
  return { ...best, model: (await bootstrap(pools, best, GROWING_ROUNDS, tick)).model };
}

/** The lists without their words in a second language, and the model that mining goes on from. */
async function setOut(
  corpora: Corpus[],
  given: Settings,
  tick: Tick,
): Promise<{ lists: WordList[]; hints: WordPair[]; start: KeyedStart }> {
  const foldAccents = !given.keepAccents;
  let read = corpora.map((corpus) => normalised(corpus, foldAccents));
  if (!given.blind) read = inOwnScripts(read);
  const whole = wordLists(read);
  const second = whole.map(secondLanguage);

  async function without(dropped: string[][]): ReturnType<typeof setOut> {
    const lists = dropped.some(({ length }) => length > 0)
      ? wordLists(read.map((corpus, side) => withoutWords(corpus, new Set(dropped[side]))))
      : whole;
    const hints = readHints(given.hints, lists, foldAccents);
    return { lists, hints, start: await firstModel(lists, { ...given, hints }, tick) };
  }

  // A script of its own, as katakana is beside hiragana, stays if a romanisation can read it.
  const isOwnScript = second.map((words, side) => {
    const theirs = new Set(whole[1 - side].letters);
    return !given.blind && 2 * words.filter(([first]) => !theirs.has(first)).length > words.length;
  });
  if (isOwnScript.includes(true)) {
    const found = await without(second.map((words, side) => (isOwnScript[side] ? [] : words)));
    if (found.start.isRomanised) return found;
  }
  return without(second);
}

async function align(
  corpora: Corpus[],
  settings: Settings,
  advance: Advance,
): Promise<Omit<LetterAlignment, "provenance">> {
  let step = 0;
  const tick: Tick = (rounds) => advance(Math.min(STEPS, (step += rounds)));
  const { lists, hints, start } = await setOut(corpora, settings, (rounds) =>
    tick(Math.min(rounds, FIRST_STEPS - step)),
  );
  const [source, target] = lists;
  const { key, isRomanised } = start;
  step = FIRST_STEPS;

  // Among n targets, the best unrelated word scores about log n.
  const threshold = Math.log(target.words.length) + 2;
  const rounds = new Array<MiningRound>(FINAL_ROUNDS).fill({ threshold, substrings: true });
  const sources = sourcePool(source);
  const mined = await bootstrap([sources, targetPool(target)], start, rounds, tick);
  const { model, cognates } = mined;
  const decoys = targetPool(decoyWords(target, createRandom(settings.seed)));
  const decoyPairs = await searchCognates(sources, decoys, model, tick);

  const [votes, validatedVotes, decoyVotes] = [
    cognates,
    await crossValidate(mined, threshold),
    decoyPairs.filter(({ score }) => score > threshold),
  ].map((pairs) => countVotes(model, pairs, [source.letters, target.letters], SUBSTRING_VOTES));
  key.values.forEach((row, a) =>
    row.forEach((cell, b) => (votes.values[a][b] += KEY_VOTES * cell)),
  );
  const expected = isRomanised ? key : undefined;
  const uses = source.letters.map(() => 0);
  for (const word of source.spelled) for (const letter of word) uses[letter]++;
  const { pairs, confidence } = ratePairs(
    votes,
    validatedVotes,
    decoyVotes,
    uses,
    renderings(model, cognates),
    expected,
  );
  for (const pair of pairs) {
    const hint = hints.find(([letter]) => letter === pair.source);
    if (hint) Object.assign(pair, { target: hint[1].normalize("NFC"), score: 1, confidence: 1 });
  }
  return {
    confidence,
    pairs: pairs.toSorted((a, b) => (a.source < b.source ? -1 : 1)),
    similarity: inAlphabeticalOrder(weighClaims(votes, expected)),
    key: inAlphabeticalOrder(key),
    cognates: cognates.map(({ source, target, score }) => ({
      source: source.normalize("NFC"),
      target: target.normalize("NFC"),
      score,
    })),
    model,
  };
}

/**
 * Aligns two scripts from two word lists alone: it deciphers a first key from letter trigrams, then
 * mines cognates and learns an edit model from them in turn. Hangul is read as jamo, and
 * accents are folded, or else ι and ί would compete for the same partner.
 *
 * It reads the commonest 300,000 words, of up to 48 letters. The two alphabets' sizes may multiply to
 * 65,536, and words with rarer letters are left out; if that is over a tenth of them, it is an error.
 * Letters past the commonest 48 are not in a trigram key, and are found from the cognates alone.
 */
export async function alignLetters(
  source: Corpus,
  target: Corpus,
  options: AlignLettersOptions = {},
): Promise<LetterAlignment> {
  const { seed, restarts, blind, keepAccents, hints, warnings } = parseOptions(
    "alignLetters",
    schema,
    options,
  );
  const settings = { seed, restarts, blind, keepAccents, hints };
  const inputs = {
    settings,
    corpora: [source, target].map(({ words, counts }) => [words, counts]),
  };
  const alignment = await cached(inputs, options, () =>
    runTask({ label: "Aligning letters", total: STEPS }, options, (advance) =>
      align([source, target], settings, advance),
    ),
  );
  if (alignment.confidence < UNSURE && warnings) {
    warn(
      `The letters of ${source.name} and ${target.name} are a guess (confidence ` +
        `${alignment.confidence.toFixed(2)}): too few words are more alike than random pairs. ` +
        `Try ${blind ? "it without blind, " : ""}hints, longer texts, or texts on one subject that share names and loan words.`,
    );
  }
  return { ...alignment, provenance: provenanceOf(settings, [source, target]) };
}
