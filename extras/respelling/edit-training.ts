import { z } from "zod";
import { resultCache } from "../../lib/core/cache";
import { InputError } from "../../lib/core/errors";
import type { TaskOptions } from "../../lib/core/host";
import { parseOptions, taskOptions } from "../../lib/core/options";
import { runTask, type Advance } from "../../lib/core/task";
import type { WordPair } from "../../lib/core/language-data";
import { contextOf, SIDES, spread } from "./edit-context";
import { countEdits, fitsLattice, MAX_EDIT_LETTERS, spell, type Spelled } from "./edit-lattice";
import {
  alignSpelling,
  editIndex,
  editTable,
  spellingScore,
  type Edit,
  type EditModel,
  type EditStep,
  type LetterProbabilities,
} from "./edit-model";
import { trainNetwork } from "./edit-network";
import { hasJamo, toJamo } from "./scripts";

/** Options of `trainEditModel`. */
export interface EditModelOptions extends TaskOptions {
  /** Also learn edits of two letters for one, such as th → θ. Default: true. */
  substrings?: boolean;
  /** Rounds of EM on single letters. Substrings take three more. Default: 8. */
  rounds?: number;
  /** Make an edit depend on the `context` − 1 before it, as counted in up to 200,000 pairs.
   * 7 suits transliteration. Default: 0, none. */
  context?: number;
  /**
   * With `context`, also train a small network that reads these sides, and ranks the transliterations
   * from them. It gains a few points from some thousands of pairs up, and takes the most time. Default: [].
   */
  networks?: readonly ("source" | "target")[];
  /**
   * A model to start from, such as `romanisationPrior` gives. It weighs as much as some 15 pairs, and
   * its letters are the model's. Default: none.
   */
  prior?: EditModel;
}

const cached = resultCache("edits", module);

/** Rarer letters are read as one unknown letter, unless the other alphabet is small. */
export const MAX_ALPHABET = 256;
const SUBSTRING_ROUNDS = 3;
/** A network takes about as long as this many rounds. */
const NETWORK_ROUNDS = 60;
/** A substring becomes an edit if it is one at least twice, and this often among steps and uses. */
const STEPS_PER_SUBSTRING = 10_000;
const SUBSTRING_SHARE = 0.3;
const MAX_CONTEXT_PAIRS = 200_000;
const NEGLIGIBLE_COUNT = 0.01;
/** A prior weighs as much as this many counted edits. */
const PRIOR_STEPS = 100;

const schema = taskOptions.extend({
  substrings: z.boolean().default(true),
  rounds: z.int().min(1).default(8),
  context: z.int().min(0).max(10).default(0),
  networks: z.array(z.enum(SIDES)).default([]),
  prior: z
    .custom<EditModel>(
      (value) => Array.isArray((value as EditModel)?.edits),
      "expected an edit model",
    )
    .optional(),
});

function add(counts: Map<string, number>, key: string, amount: number): void {
  counts.set(key, (counts.get(key) ?? 0) + amount);
}

/** How many letters of an alphabet are read, beside another of this size. */
export const alphabetLimit = (other: number): number =>
  Math.max(MAX_ALPHABET, Math.floor(MAX_ALPHABET ** 2 / other));

/** The unigram model of each of two word lists. */
export function letterProbabilities(lists: readonly (readonly string[])[]): LetterProbabilities[] {
  const alphabets = lists.map((words) => {
    const counts = new Map<string, number>();
    for (const word of words) for (const letter of word) add(counts, letter, 1);
    return [...counts].sort((a, b) => b[1] - a[1]);
  });
  return alphabets.map((letters, side) => {
    const kept = letters.slice(0, alphabetLimit(alphabets[1 - side].length));
    kept.push(["", lists[side].length]);
    const total = kept.reduce((sum, [, count]) => sum + count, 0);
    return kept.map(([letter, count]) => [letter, count / total]);
  });
}

/** A first model, in which `joint` gives the probability of two letters standing for each other. */
export function startingModel(
  sourceLetters: LetterProbabilities,
  targetLetters: LetterProbabilities,
  joint: (source: LetterProbabilities[number], target: LetterProbabilities[number]) => number,
): EditModel {
  const [SUBSTITUTED, GAPS, ENDINGS, stop] = [0.8, 0.02, 0.05, 0.1];
  const edits: Edit[] = [];
  for (const a of sourceLetters) {
    for (const b of targetLetters) {
      const edit = { source: a[0], target: b[0], ending: false, share: 0 };
      if (a[0] && b[0]) edits.push({ ...edit, probability: SUBSTITUTED * joint(a, b) });
      else if (a[0] || b[0]) {
        const probability = a[0] ? a[1] : b[1];
        edits.push({ ...edit, probability: GAPS * probability });
        edits.push({ ...edit, probability: ENDINGS * probability, ending: true });
      }
    }
  }
  const version = hasJamo([sourceLetters, targetLetters].join()) ? 2 : 1;
  return { version, edits, stop, sourceLetters, targetLetters, relatedShare: 0.5 };
}

const priorOdds = ({ relatedShare }: EditModel): number => relatedShare / (1 - relatedShare);

const isRelated = (model: EditModel, pair: WordPair): boolean =>
  spellingScore(model, ...pair) + Math.log(priorOdds(model)) >= 0;

/** A pair of words, and the probability that they are related, if that is not left to the model. */
export type WeightedPair = readonly [source: string, target: string, related?: number];

/**
 * One round of EM. Pairs that read as unrelated teach it nothing (Sajjad et al. 2012). With a `prior`,
 * `model.edits` must open with the prior's, in their order, and all of those are kept.
 */
export async function reestimate(
  model: EditModel,
  pairs: readonly WeightedPair[],
  pause: () => Promise<void>,
  prior?: EditModel,
): Promise<EditModel> {
  const table = editTable(model);
  const counts = new Float64Array(table.weights.length);
  const uses = new Float64Array(table.weights.length / table.width);
  const posteriorOf = (odds: number): number => 1 - 1 / (1 + priorOdds(model) * odds);
  let related = 0;
  for (const [n, [source, target, given]] of pairs.entries()) {
    const pair: [Spelled, Spelled] = [
      spell(source, table.sourcePieces),
      spell(target, table.targetPieces),
    ];
    const posterior = countEdits(table, pair, (odds) => given ?? posteriorOf(odds), counts);
    related += posterior;
    for (const piece of pair[0]) uses[piece] += posterior;
    if (n % 1024 === 0) await pause();
  }
  const stops = related + (prior ? PRIOR_STEPS * prior.stop : 1);
  const total = counts.reduce((sum, count) => sum + count, prior ? related + PRIOR_STEPS : stops);
  const edits = model.edits.flatMap((edit, n) => {
    const { source, target, ending } = edit;
    const count = counts[editIndex(table, edit)];
    const assumed = PRIOR_STEPS * (prior?.edits[n]?.probability ?? 0);
    if (count < NEGLIGIBLE_COUNT && assumed === 0) return [];
    const used = uses[table.sourcePieces.get(source) ?? -1];
    const [probability, share] = [(count + assumed) / total, used > 0 ? count / used : 0];
    return { source, target, ending, probability, share };
  });
  return { ...model, edits, stop: stops / total, relatedShare: (related + 1) / (pairs.length + 2) };
}

/**
 * The nats by which a model flatters the `related` pairs that `reestimate` fitted it to: their
 * likelihood, less that of predicting each edit from the prior and the edits before it.
 */
export function overfit(model: EditModel, prior: EditModel, related: number): number {
  const total = (related + PRIOR_STEPS * prior.stop) / model.stop;
  function logRisingFactorial(from: number, count: number): number {
    let sum = 0;
    for (let k = 0; k < count; k++) sum += Math.min(1, count - k) * Math.log(from + k);
    return sum;
  }
  const gain = (probability: number, expected: number): number => {
    const count = Math.max(0, probability * total - PRIOR_STEPS * expected);
    const assumed = Math.max(NEGLIGIBLE_COUNT, PRIOR_STEPS * expected);
    return count * Math.log(count + assumed) - logRisingFactorial(assumed, count);
  };
  return model.edits.reduce(
    (sum, edit, n) => sum + gain(edit.probability, prior.edits[n]?.probability ?? 0),
    gain(model.stop, prior.stop) - gain(1, 1),
  );
}

/** Joins a substitution and the gap beside it into one edit, where the two go together. */
async function proposeSubstrings(
  model: EditModel,
  pairs: WordPair[],
  pause: () => Promise<void>,
): Promise<Edit[]> {
  const joined = new Map<string, Map<string, number>>();
  const uses = SIDES.map(() => new Map<string, number>());
  let steps = 0;
  for (const [n, pair] of pairs.entries()) {
    if (n % 1024 === 0) await pause();
    if (!isRelated(model, pair)) continue;
    pair.forEach((word, side) =>
      [...word].forEach((letter, at, all) => at > 0 && add(uses[side], all[at - 1] + letter, 1)),
    );
    const path = alignSpelling(model, ...pair);
    steps += path.length + 1;
    // The last step is left out: a gap there is an ending, which has edits of its own.
    for (let at = 1; at < path.length - 1; at++) {
      const source = path[at - 1].source + path[at].source;
      const target = path[at - 1].target + path[at].target;
      if ([...source, ...target].length !== 3) continue;
      if (!joined.has(source)) joined.set(source, new Map());
      add(joined.get(source)!, target, 1);
    }
  }
  const known = [model.sourceLetters, model.targetLetters].map((letters) => new Map(letters));
  const isKnown = (piece: string, side: number): boolean =>
    [...piece].every((letter) => known[side].has(letter));
  return [...joined].flatMap(([source, targets]) =>
    [...targets].flatMap(([target, count]) => {
      const used = uses[0].get(source) ?? uses[1].get(target)!;
      const isRegular = count >= Math.max(2, steps / STEPS_PER_SUBSTRING, SUBSTRING_SHARE * used);
      if (!isRegular || !isKnown(source, 0) || !isKnown(target, 1)) return [];
      return [{ source, target, ending: false, probability: count / steps, share: 0 }];
    }),
  );
}

/** Adds the substring edits that the pairs suggest, and that the model lacks. */
export async function withSubstrings(
  model: EditModel,
  pairs: WordPair[],
  pause: () => Promise<void>,
): Promise<EditModel> {
  const known = new Set(model.edits.map(({ source, target }) => `${source}\n${target}`));
  const proposed = await proposeSubstrings(model, pairs, pause);
  const added = proposed.filter(({ source, target }) => !known.has(`${source}\n${target}`));
  return { ...model, edits: [...model.edits, ...added] };
}

/** The model as users get it: likeliest edits first, and with the context of its related pairs. */
export async function finishModel(
  trained: EditModel,
  pairs: readonly WordPair[],
  order: number,
  pause: () => Promise<void>,
): Promise<EditModel> {
  const model = {
    ...trained,
    edits: trained.edits.toSorted((a, b) => b.probability - a.probability),
  };
  if (order === 0) return model;
  const alignments: EditStep[][] = [];
  for (const [n, pair] of spread(pairs, MAX_CONTEXT_PAIRS).entries()) {
    if (spellingScore(trained, ...pair) > 0) alignments.push(alignSpelling(trained, ...pair));
    if (n % 1024 === 0) await pause();
  }
  return { ...model, version: 2, context: contextOf(alignments, order) };
}

/**
 * Learns how one language respells the words of another, from pairs of which only some need be
 * related: EM fits a stochastic edit distance (Ristad and Yianilos 1998) in a mixture with unrelated
 * pairs (Sajjad et al. 2012). Without a `prior` it starts from nothing, so the two scripts may differ.
 * Hangul is read as jamo. Words over 48 letters are skipped.
 */
export async function trainEditModel(
  wordPairs: readonly WordPair[],
  options: EditModelOptions = {},
): Promise<EditModel> {
  const { substrings, rounds, context, networks, prior } = parseOptions(
    "trainEditModel",
    schema,
    options,
  );
  const pairs = wordPairs
    .map(([source, target]): WordPair => [toJamo(source), toJamo(target)])
    .filter((pair) => pair.every(fitsLattice));
  if (pairs.length === 0) {
    throw new InputError(
      `trainEditModel: expected pairs of words of 1 to ${MAX_EDIT_LETTERS} letters, got none.`,
    );
  }
  function flatModel(): EditModel {
    const [a, b] = letterProbabilities([0, 1].map((side) => pairs.map((pair) => pair[side])));
    return startingModel(a, b, (source, target) => source[1] * target[1]);
  }
  if (networks.length > 0 && context === 0)
    throw new InputError('trainEditModel: "networks" needs a "context", such as 7.');
  const allRounds = rounds + (substrings ? SUBSTRING_ROUNDS : 0);
  const total = allRounds + NETWORK_ROUNDS * networks.length;
  async function train(advance: Advance): Promise<EditModel> {
    let model: EditModel = prior ? { ...prior, context: undefined } : flatModel();
    for (let round = 0; round < allRounds; round++) {
      const pause = (): Promise<void> => advance(round);
      if (round === rounds) model = await withSubstrings(model, pairs, pause);
      model = await reestimate(model, pairs, pause, prior);
    }
    model = await finishModel(model, pairs, context, () => advance(allRounds));
    for (const [n, side] of networks.entries()) {
      const report = (share: number): Promise<void> =>
        advance(allRounds + NETWORK_ROUNDS * (n + share));
      (model.context!.networks ??= {})[side] = await trainNetwork(model.context!, side, report);
    }
    return model;
  }
  return cached.short({ pairs, substrings, rounds, context, networks, prior }, () =>
    runTask({ label: "Learning edits", total }, options, train),
  );
}
