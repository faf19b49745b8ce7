// Attention stays within a word, so a word with no token to predict adds nothing to the loss or
// its gradient. Such words count as read, but the model never computes on them.
import { InputError } from "../../core/errors";
import { createRandom, type Random } from "../../core/random";
import type { MaskingRule } from "./masking";
import { framedLength, pack, type PackedWords } from "./packing";
import { wordSampler, type Lines } from "./training-text";
import { MASK, SPECIAL_TOKENS } from "./vocabulary";

/** Packed words with some tokens corrupted. The three arrays below have a slot for each. */
export interface Batch extends PackedWords {
  /** Where each token to predict lies in `ids`. */
  targets: Int32Array;
  labels: Int32Array;
  /** Each slot's share of the loss: equal, or 0 for a spare slot. */
  shares: Float32Array;
}

export interface BatchPlan {
  vocabulary: readonly string[];
  maxLength: number;
  /** Tokens read for a batch, on average. */
  batchTokens: number;
  rule: MaskingRule;
  /** The ids from which a random token is drawn. Default: all but the special ones. */
  alphabet?: number[];
}

interface MaskedWord {
  ids: number[];
  hidden: { offset: number; label: number }[];
}

const SIZE_STEP = 16;
const TRIAL_WORDS = 5000;
const TARGET_SHARE = 0.2;

const roundUp = (size: number): number => Math.ceil(size / SIZE_STEP) * SIZE_STEP;

function maskWord(
  word: number[],
  { vocabulary, rule, alphabet }: BatchPlan,
  random: Random,
): MaskedWord {
  const tokens = word.map((id) => vocabulary[id]);
  const corruptions = rule(tokens, random);
  const hidden: MaskedWord["hidden"] = [];
  const ids = word.map((label, offset) => {
    const corruption = corruptions[offset];
    if (corruption) hidden.push({ offset, label });
    if (corruption !== "random") return corruption === "mask" ? MASK : label;
    if (alphabet) return alphabet[random.integer(alphabet.length)];
    return SPECIAL_TOKENS.length + random.integer(vocabulary.length - SPECIAL_TOKENS.length);
  });
  return { ids, hidden };
}

/** The share of tokens that lie in a word with something to predict, from a fixed sample. */
export function usefulShare(parts: readonly Lines[], plan: BatchPlan): number {
  const [sample, random] = [wordSampler(parts), createRandom(0)];
  let [read, useful] = [0, 0];
  for (let turn = 0; turn < TRIAL_WORDS; turn++) {
    const { ids, hidden } = maskWord(sample(turn, random), plan, random);
    read += framedLength(ids);
    if (hidden.length > 0) useful += framedLength(ids);
  }
  if (useful > 0) return useful / read;
  throw new InputError(`The masking rule chose no token to predict in ${TRIAL_WORDS} words.`);
}

/** A graph is compiled for each shape, so slots come in few sizes. The least suits BERT's rules. */
function slotCount(targets: number, batchTokens: number): number {
  let slots = roundUp(batchTokens * TARGET_SHARE);
  while (slots < targets) slots *= 2;
  return slots;
}

/** Gives a function that draws a batch. It keeps no state, so a run can resume at any step. */
export function batchSampler(parts: readonly Lines[], plan: BatchPlan): (random: Random) => Batch {
  const sample = wordSampler(parts);
  const rowLength = roundUp(plan.maxLength + 2);
  const rows = Math.max(1, Math.round((plan.batchTokens * usefulShare(parts, plan)) / rowLength));
  return (random) => {
    const hiddenIn = new Map<number[], MaskedWord["hidden"]>();
    // A batch may end at any turn, so it must also start at any.
    for (let turn = random.integer(parts.length), tokens = 0; tokens < rows * rowLength; turn++) {
      const { ids, hidden } = maskWord(sample(turn, random), plan, random);
      if (hidden.length === 0) continue;
      hiddenIn.set(ids, hidden);
      tokens += framedLength(ids);
    }
    const packed = pack([...hiddenIn.keys()], rows, rowLength);
    const count = packed.placed.reduce((sum, { word }) => sum + hiddenIn.get(word)!.length, 0);
    const shares = new Float32Array(slotCount(count, plan.batchTokens)).fill(1 / count, 0, count);
    const [targets, labels] = [new Int32Array(shares.length), new Int32Array(shares.length)];
    let slot = 0;
    for (const { word, at } of packed.placed) {
      for (const { offset, label } of hiddenIn.get(word)!) {
        targets[slot] = at + offset;
        labels[slot++] = label;
      }
    }
    return { ...packed, targets, labels, shares };
  };
}
