import { z } from "zod";
import { resultCache, type CacheOptions } from "../../core/cache";
import { warn } from "../../core/host";
import type { LabelledMatrix } from "../../core/matrix";
import { parseOptions } from "../../core/options";
import { provenanceOf, type Provenance } from "../../core/provenance";
import { createRandom } from "../../core/random";
import { runTask, type Advance } from "../../core/task";
import type { Corpus } from "../../core/language-data";
import type { EditModel } from "../../spelling/edit-model";
import {
  bootstrap,
  crossValidate,
  modelOfKey,
  searchCognates,
  sourcePool,
  targetPool,
  type Cognate,
  type MiningRound,
  type Tick,
} from "./cognate-mining";
import { decipher, decipherSchema, type DecipherOptions, type LetterKey } from "./decipherment";
import { countVotes, ratePairs, weighClaims, type RatedLetterPair } from "./letter-votes";
import { decoyWords } from "./language-model";
import { inAlphabeticalOrder, stems, truncated, wordList, type WordList } from "./word-list";

/** Options of `alignLetters`. */
export interface AlignLettersOptions extends DecipherOptions, CacheOptions {
  /** Warn when the result as a whole is unsure. Default: true. */
  warnings?: boolean;
}

/** What `alignLetters` finds. */
export interface LetterAlignment {
  /** The best target of each source letter. */
  pairs: RatedLetterPair[];
  /** The scores from 0 to 1 that `pairs` was chosen by, for `heatmap` or another matcher. */
  similarity: LabelledMatrix;
  /** The mean of the letters' confidences, weighted by their use. Under 0.5, trust none of it. */
  confidence: number;
  /** Best first. The last ones are often false. */
  cognates: Cognate[];
  /** Trained on `cognates`. */
  model: EditModel;
  /** The guess from trigrams that the mining set out from. */
  key: LetterKey;
  provenance?: Provenance;
}

/** Under this confidence, an alignment is a guess. */
export const UNSURE = 0.5;
const KEYS_TRIED = 8;
/** A key is judged by this many pairs. Those of unrelated lists score about 3 over log n. */
const TRIAL_PAIRS = 75;
const CLEAR_LEAD = 9;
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

const schema = decipherSchema.extend({
  warnings: z.boolean().default(true),
  cache: z.boolean().optional(),
  cacheKey: z.string().optional(),
});
const cached = resultCache("letters", module);

/**
 * Tries the likeliest keys until one clearly works, or else goes on with the best. It works on stems,
 * where the inflections of one word cannot outvote the rest.
 */
async function firstModel(
  [source, target]: WordList[],
  keys: LetterKey[],
  tick: Tick,
): Promise<{ key: LetterKey; model: EditModel }> {
  const pools = [
    sourcePool(truncated(stems(source, 5), 10)),
    targetPool(truncated(stems(target, 7), 10)),
  ];
  const trials = [];
  for (const key of keys.slice(0, KEYS_TRIED)) {
    const start = modelOfKey(source, target, key);
    const { model, cognates } = await bootstrap(pools, start, TRIAL_ROUNDS, tick);
    const score = cognates.reduce((sum, { score }) => sum + score, 0) / TRIAL_PAIRS;
    trials.push({ key, model, score });
    if (score > Math.log(pools[1].words.length) + CLEAR_LEAD) break;
  }
  const [{ key, model }] = trials.sort((a, b) => b.score - a.score);
  return { key, model: (await bootstrap(pools, model, GROWING_ROUNDS, tick)).model };
}

async function align(
  source: WordList,
  target: WordList,
  settings: { seed: number; restarts: number },
  advance: Advance,
): Promise<LetterAlignment> {
  const keys = await decipher(source, target, settings, (share) => advance(share * DECIPHERING));
  let step = DECIPHERING;
  const tick: Tick = (rounds) => advance((step += rounds));
  const { key, model: start } = await firstModel([source, target], keys, tick);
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
  ].map((pairs) => countVotes(model, pairs, [source.letters, target.letters]));
  key.values.forEach((row, a) =>
    row.forEach((cell, b) => (votes.values[a][b] += KEY_VOTES * cell)),
  );
  const uses = source.letters.map(() => 0);
  for (const word of source.spelled) for (const letter of word) uses[letter]++;
  const { pairs, confidence } = ratePairs(votes, validatedVotes, decoyVotes, uses);
  return {
    confidence,
    pairs: pairs.toSorted((a, b) => (a.source < b.source ? -1 : 1)),
    similarity: inAlphabeticalOrder(weighClaims(votes)),
    key: inAlphabeticalOrder(key),
    cognates,
    model,
  };
}

/**
 * Aligns two alphabets from two word lists alone: it deciphers a first key from letter trigrams,
 * then mines cognates and learns an edit model from them in turn. It never compares code points.
 * Load the lists with `foldAccents`, or else ι and ί compete for the same partner.
 *
 * It reads the commonest 300,000 words, of up to 48 letters. Words with a letter outside a language's
 * commonest 256 are left out; if that is over a tenth of them, as in Chinese, it is an error. Letters
 * past the commonest 48 are not in the key, and are found from the cognates alone.
 */
export async function alignLetters(
  source: Corpus,
  target: Corpus,
  options: AlignLettersOptions = {},
): Promise<LetterAlignment> {
  const { seed, restarts, warnings } = parseOptions("alignLetters", schema, options);
  const settings = { seed, restarts };
  const inputs = {
    settings,
    corpora: [source, target].map(({ words, counts }) => [words, counts]),
  };
  const alignment = await cached(inputs, options, () =>
    runTask({ label: "Aligning letters", total: STEPS }, options, (advance) =>
      align(wordList(source), wordList(target), settings, advance),
    ),
  );
  if (alignment.confidence < UNSURE && warnings) {
    warn(
      `The letters of ${source.name} and ${target.name} are a guess (confidence ` +
        `${alignment.confidence.toFixed(2)}): too few words are more alike than random pairs. ` +
        "Try longer texts, or texts on one subject that share names and loan words.",
    );
  }
  return { ...alignment, provenance: provenanceOf(settings, [source, target]) };
}
