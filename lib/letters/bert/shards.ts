// Data parallelism. A wide model's products stay apart, and are too small to share well between cores. But
// no row of a batch reads another, so it can run on two shards side by side, with the same loss and gradient.
import * as tf from "@tensorflow/tfjs";
import { ownCores } from "../../core/processes";
import { gpuName } from "../../engine/gpu";
import { LARGEST_FACTOR } from "../../engine/row-operations";
import type { Batch } from "./batches";
import { lookUp } from "./layers";
import {
  needsOnlyLogits,
  runModel,
  type LossOfStates,
  type Architecture,
  type Bert,
  type BertConfig,
  type BertTokens,
} from "./model";

/** Rows go to the shards in turn, since packing puts the short words, with most targets, last. */
export interface Shards {
  /** `[2, slots of a shard]`: where each shard's targets lie among its tokens. */
  shardTargets: tf.Tensor;
  /** `[slots]`: where each target of the batch lies among those. */
  places: tf.Tensor;
}

/** Room for a shard that gets more than its share of the targets. */
const SPARE_SLOTS = 8;

export function canShard(
  { dropout, width, innerWidth }: BertConfig,
  { attention, forward, loss, graph }: Architecture & { loss?: LossOfStates; graph: boolean },
): boolean {
  // A small model's layers are fused whole, and share the cores by themselves.
  if (width * innerWidth <= LARGEST_FACTOR) return false;
  // A user's forward pass may well read across rows, as batch norm does, and so may a loss of the states.
  if (forward || !needsOnlyLogits(loss) || gpuName()) return false;
  // A run must not depend on the number of cores, so those count only where shards change nothing.
  if (dropout > 0 || attention) return dropout > 0;
  return graph && tf.getBackend() === "tensorflow" && ownCores() > 1;
}

export function dealTargets({
  targets,
  shares,
  rowLength,
}: Batch): Record<keyof Shards, tf.Tensor> {
  // The first place is for the slots of padding, which all stand for the batch's first token.
  const dealt: { slot?: number; at: number }[][] = [[{ at: 0 }], []];
  targets.forEach((target, slot) => {
    const row = Math.floor(target / rowLength);
    const at = Math.floor(row / 2) * rowLength + (target % rowLength);
    if (shares[slot] > 0) dealt[row % 2].push({ slot, at });
  });
  const usual = targets.length / 2 + SPARE_SLOTS;
  const size = dealt.every(({ length }) => length <= usual) ? usual : targets.length;
  const [shardTargets, places] = [new Int32Array(2 * size), new Int32Array(targets.length)];
  dealt.forEach((own, shard) =>
    own.forEach(({ slot, at }, rank) => {
      shardTargets[shard * size + rank] = at;
      if (slot !== undefined) places[slot] = shard * size + rank;
    }),
  );
  return {
    shardTargets: tf.tensor2d(shardTargets, [2, size], "int32"),
    places: tf.tensor1d(places, "int32"),
  };
}

/** The logits of a batch's targets, [slots, vocabularySize]. It must have two rows or more. */
export function logitsByShards(bert: Bert, batch: BertTokens & Shards): tf.Tensor {
  const { shape } = batch.segments;
  const logits = tf.unstack(batch.shardTargets).map((targets, shard) => {
    const rows = tf.range(shard, shape[0], 2, "int32");
    const own = (all: tf.Tensor): tf.Tensor => all.reshape(shape).gather(rows);
    const [ids, positions] = [own(batch.ids).flatten(), own(batch.positions).flatten()];
    return runModel(bert, { ids, positions, segments: own(batch.segments) }, targets).logits;
  });
  return lookUp(tf.concat(logits), batch.places);
}
