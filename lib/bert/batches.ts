import type { Random } from "../core/random";
import { BERT_MASKING, type MaskingRule } from "./masking";
import { lineLength, pack, type PackedWords } from "./packing";
import { lineSampler, type Lines } from "./text";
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
  batchTokens: number;
  rule: MaskingRule;
}

const ROW_MULTIPLE = 16;

export function batchShape({
  maxLength,
  batchTokens,
}: Pick<BatchPlan, "maxLength" | "batchTokens">): { rows: number; rowLength: number } {
  const rowLength = Math.ceil((maxLength + 2) / ROW_MULTIPLE) * ROW_MULTIPLE;
  return { rows: Math.max(1, Math.round(batchTokens / rowLength)), rowLength };
}

/** A graph is compiled for each shape, so slots come in few sizes. The least suits BERT's rate. */
function slotCount(targets: number, tokens: number): number {
  let slots = Math.ceil((tokens * BERT_MASKING.rate) / ROW_MULTIPLE) * ROW_MULTIPLE;
  while (slots < targets) slots *= 2;
  return slots;
}

export function corrupt(
  packed: PackedWords,
  { vocabulary, rule }: Pick<BatchPlan, "vocabulary" | "rule">,
  random: Random,
): Batch {
  const ids = packed.ids.slice();
  const chosen: number[] = [];
  for (const { word, at } of packed.placed) {
    const tokens = word.map((id) => vocabulary[id]);
    rule(tokens, random).forEach((corruption, offset) => {
      if (!corruption || offset >= word.length) return;
      chosen.push(at + offset);
      if (corruption === "mask") ids[at + offset] = MASK;
      if (corruption === "random") {
        const ordinary = vocabulary.length - SPECIAL_TOKENS.length;
        ids[at + offset] = SPECIAL_TOKENS.length + random.integer(ordinary);
      }
    });
  }
  const targets = new Int32Array(slotCount(chosen.length, ids.length));
  targets.set(chosen);
  const labels = targets.map((at) => packed.ids[at]);
  const shares = new Float32Array(targets.length).fill(1 / chosen.length, 0, chosen.length);
  return { ...packed, ids, targets, labels, shares };
}

/** Gives a function that draws a batch. It keeps no state, so a run can resume at any step. */
export function batchSampler(parts: readonly Lines[], plan: BatchPlan): (random: Random) => Batch {
  const sample = lineSampler(parts);
  const { rows, rowLength } = batchShape(plan);
  return (random) => {
    const words: number[][] = [];
    for (let tokens = 0; tokens < rows * rowLength; tokens += lineLength(words.at(-1)!)) {
      words.push(sample(words.length, random));
    }
    return corrupt(pack(words, rows, rowLength), plan, random);
  };
}
