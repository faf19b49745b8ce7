import { z } from "zod";
import { InputError } from "../core/errors";
import type { TaskOptions } from "../core/host";
import { parseOptions, taskOptions } from "../core/options";
import { runTask } from "../core/task";
import type { WordPair } from "../core/language-data";
import { countEdits, MAX_EDIT_LETTERS, spell, type Spelled } from "./edit-lattice";
import {
  alignSpelling,
  editIndex,
  editTable,
  spellingScore,
  type Edit,
  type EditModel,
  type LetterProbabilities,
} from "./edit-model";

/** Options of `trainEditModel`. */
export interface EditModelOptions extends TaskOptions {
  /** Also learn edits of two letters for one, such as th → θ. Default: true. */
  substrings?: boolean;
  /** Rounds of EM on single letters. Substrings take three more. Default: 8. */
  rounds?: number;
}

/** Rarer letters of a language are read as one unknown letter. */
export const MAX_ALPHABET = 256;
const SUBSTRING_ROUNDS = 3;
/** A substring becomes an edit if it is one at least twice, and this often among steps and uses. */
const STEPS_PER_SUBSTRING = 10_000;
const SUBSTRING_SHARE = 0.3;
const NEGLIGIBLE_COUNT = 0.01;

const schema = taskOptions.extend({
  substrings: z.boolean().default(true),
  rounds: z.int().min(1).default(8),
});

function add(counts: Map<string, number>, key: string, amount: number): void {
  counts.set(key, (counts.get(key) ?? 0) + amount);
}

export function letterProbabilities(words: readonly string[]): LetterProbabilities {
  const counts = new Map<string, number>();
  for (const word of words) for (const letter of word) add(counts, letter, 1);
  const kept = [...counts].sort((a, b) => b[1] - a[1]).slice(0, MAX_ALPHABET);
  kept.push(["", words.length]);
  const total = kept.reduce((sum, [, count]) => sum + count, 0);
  return kept.map(([letter, count]) => [letter, count / total]);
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
  return { version: 1, edits, stop, sourceLetters, targetLetters, relatedShare: 0.5 };
}

const priorOdds = ({ relatedShare }: EditModel): number => relatedShare / (1 - relatedShare);

/** One round of EM. Pairs that read as unrelated teach it nothing (Sajjad et al. 2012). */
async function reestimate(
  model: EditModel,
  pairs: WordPair[],
  pause: () => Promise<void>,
): Promise<EditModel> {
  const table = editTable(model);
  const counts = new Float64Array(table.weights.length);
  const uses = new Float64Array(table.weights.length / table.width);
  let related = 0;
  for (const [n, [source, target]] of pairs.entries()) {
    const pair: [Spelled, Spelled] = [
      spell(source, table.sourcePieces),
      spell(target, table.targetPieces),
    ];
    const posterior = countEdits(table, pair, priorOdds(model), counts);
    related += posterior;
    for (const piece of pair[0]) uses[piece] += posterior;
    if (n % 1024 === 0) await pause();
  }
  const stops = related + 1;
  const total = counts.reduce((sum, count) => sum + count, stops);
  const edits = model.edits.map((edit) => {
    const count = counts[editIndex(table, edit)];
    const used = uses[table.sourcePieces.get(edit.source) ?? -1];
    return { ...edit, probability: count / total, share: used > 0 ? count / used : 0 };
  });
  return {
    ...model,
    edits: edits.filter(({ probability }) => probability * total >= NEGLIGIBLE_COUNT),
    stop: stops / total,
    relatedShare: stops / (pairs.length + 2),
  };
}

/** Joins a substitution and the gap beside it into one edit, where the two go together. */
async function proposeSubstrings(
  model: EditModel,
  pairs: WordPair[],
  pause: () => Promise<void>,
): Promise<Edit[]> {
  const joined = new Map<string, Map<string, number>>();
  const uses = pairs[0].map(() => new Map<string, number>());
  let steps = 0;
  for (const [n, pair] of pairs.entries()) {
    if (n % 1024 === 0) await pause();
    if (spellingScore(model, ...pair) + Math.log(priorOdds(model)) < 0) continue;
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

/**
 * Learns how one language respells the words of another, from pairs of which only some need be
 * related: EM fits a stochastic edit distance (Ristad and Yianilos 1998) in a mixture with unrelated
 * pairs (Sajjad et al. 2012). It starts from nothing, so the two scripts may differ. Words over 48 letters are skipped.
 */
export async function trainEditModel(
  wordPairs: readonly WordPair[],
  options: EditModelOptions = {},
): Promise<EditModel> {
  const { substrings, rounds } = parseOptions("trainEditModel", schema, options);
  const fits = (word: string): boolean => word !== "" && [...word].length <= MAX_EDIT_LETTERS;
  const pairs = wordPairs.filter((pair) => pair.every(fits));
  if (pairs.length === 0) {
    throw new InputError(
      `trainEditModel: expected pairs of words of 1 to ${MAX_EDIT_LETTERS} letters, got none.`,
    );
  }
  const total = rounds + (substrings ? SUBSTRING_ROUNDS : 0);
  return runTask({ label: "Learning edits", total }, options, async (advance) => {
    const [sources, targets] = [0, 1].map((side) =>
      letterProbabilities(pairs.map((pair) => pair[side])),
    );
    let model = startingModel(sources, targets, (a, b) => a[1] * b[1]);
    for (let round = 0; round < total; round++) {
      const pause = (): Promise<void> => advance(round);
      if (round === rounds) {
        const edits = [...model.edits, ...(await proposeSubstrings(model, pairs, pause))];
        model = { ...model, edits };
      }
      model = await reestimate(model, pairs, pause);
    }
    model.edits.sort((a, b) => b.probability - a.probability);
    return model;
  });
}
