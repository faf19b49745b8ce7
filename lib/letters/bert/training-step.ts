import * as tf from "@tensorflow/tfjs";
import { InputError } from "../../core/errors";
import type { Random } from "../../core/random";
import { onGpu, readBack } from "../../engine/gpu";
import { compile, freeTape, runEagerly } from "../../engine/graph";
import type { Precision } from "../../engine/mixed-precision";
import type { Batch } from "./batches";
import { createDropout, dropoutPatterns, noDropout, pickPatterns } from "./dropout";
import { dealTargets, logitsByShards, canShard, type Shards } from "./shards";
import {
  crossEntropy,
  expectShape,
  runModel,
  type Architecture,
  type Bert,
  type BertConfig,
  type BertTokens,
  type Loss,
} from "./model";
import {
  adamW,
  adapt,
  stepRates,
  type AdamState,
  type Optimizer,
  type Schedule,
} from "./optimizer";
import type { PackedWords } from "./packing";
import { assemble, decayRates } from "./parameters";

/** The functions of your own that `trainCharBert` takes, in plain tfjs. */
export interface BertMethods extends Architecture {
  /** Default: `standardBert.loss`, the cross-entropy. */
  loss?: Loss;
  /** Default: `standardBert.optimizer`, AdamW. */
  optimizer?: Optimizer;
}

/** Masked words, and what to predict. `targets`, `labels` and `shares` are padded to one length. */
export interface BertBatch extends BertTokens {
  /** Where each token to predict lies in `ids`. */
  targets: tf.Tensor;
  /** The ids that stood there before masking. */
  labels: tf.Tensor;
  /** Each target's share of the loss: equal, or 0 for padding. */
  shares: tf.Tensor;
}

type BatchTensors = Record<keyof BertBatch, tf.Tensor>;
type StepInputs = BatchTensors &
  Record<keyof AdamState | "rates" | "decay" | "patterns" | "picks", tf.Tensor>;

export function tokenTensors({
  ids,
  positions,
  segments,
  rows,
  rowLength,
}: PackedWords): BertTokens {
  return {
    ids: tf.tensor1d(ids, "int32"),
    positions: tf.tensor1d(positions, "int32"),
    segments: tf.tensor2d(segments, [rows, rowLength], "int32"),
  };
}

export function batchTensors(batch: Batch): BatchTensors {
  return {
    ...tokenTensors(batch),
    targets: tf.tensor1d(batch.targets, "int32"),
    labels: tf.tensor1d(batch.labels, "int32"),
    shares: tf.tensor1d(batch.shares),
  };
}

function batchLoss(
  bert: Bert,
  batch: BertBatch | (BertBatch & Shards),
  loss: Loss = crossEntropy,
): tf.Tensor {
  const logits =
    "places" in batch ? logitsByShards(bert, batch) : runModel(bert, batch, batch.targets).logits;
  return expectShape("loss", loss(logits, batch.labels, batch.shares), []);
}

/** The loss of a batch, and its gradient as one flat vector like the parameters. */
export function lossAndGradient(
  bert: Bert,
  batch: BertBatch,
  loss?: Loss,
): { loss: tf.Tensor; gradient: tf.Tensor } {
  const tensors = Object.values(bert.weights);
  let value: tf.Tensor | undefined;
  try {
    // tf.valueAndGrads refuses a weight that the loss does not use, such as unused positions.
    const { grads } = tf.engine().gradients(() => (value = batchLoss(bert, batch, loss)), tensors);
    const flat = tensors.map(({ size }, index) => grads[index]?.flatten() ?? tf.zeros([size]));
    return { loss: value!, gradient: tf.concat(flat) };
  } catch (cause) {
    freeTape();
    if (!value || cause instanceof InputError) throw cause;
    throw new InputError(
      `tfjs has no gradient for this model or loss (${(cause as Error).message}) Use operations that have one (of the comparisons, only greaterEqual has), or supply it with tf.customGrad.`,
      { cause },
    );
  }
}

export interface StepSettings extends Schedule, BertMethods {
  weightDecay: number;
  clip: number;
  graph: boolean;
  precision: Precision;
}

/** A model in training, on the engine. */
export interface Learner {
  /** Learns from one batch, and gives its loss. `random` draws the dropout. */
  step(step: number, batch: Batch, random: Random): Promise<number>;
  /** The mean cross-entropy over some batches, without dropout. */
  loss(batches: Batch[]): Promise<number>;
  state(): Promise<AdamState<Float32Array>>;
  dispose(): void;
}

async function takeScalar(tensor: tf.Tensor): Promise<number> {
  const [value] = await readBack(tensor).finally(() => tensor.dispose());
  return value;
}

export function createLearner(
  config: BertConfig,
  start: AdamState<Float32Array>,
  settings: StepSettings,
  random: Random,
): Learner {
  const prepare: typeof compile = settings.graph ? compile : runEagerly;
  const update = settings.optimizer ? adapt(settings.optimizer) : adamW;
  const isSharded = canShard(config, settings);
  const learn = prepare(
    (inputs: StepInputs) => {
      const dropout = config.dropout > 0 ? createDropout(inputs.patterns, inputs.picks) : noDropout;
      const bert = assemble(config, inputs.parameters, settings, dropout);
      const { loss, gradient } = lossAndGradient(bert, inputs, settings.loss);
      return { loss, ...update(inputs, gradient, { ...inputs, clip: settings.clip }) };
    },
    { precision: settings.precision, branches: isSharded ? 2 : 1 },
  );
  const measure = prepare((inputs: BatchTensors & { parameters: tf.Tensor }) => ({
    loss: batchLoss(assemble(config, inputs.parameters, settings), inputs),
  }));
  const fixed = onGpu(() => ({
    decay: tf.tensor1d(decayRates(config, settings.weightDecay)),
    patterns: dropoutPatterns(config.dropout, random),
  }));
  let state: Record<keyof AdamState, tf.Tensor> = onGpu(() => ({
    parameters: tf.tensor1d(start.parameters),
    mean: tf.tensor1d(start.mean),
    square: tf.tensor1d(start.square),
  }));

  function dropoutSize({ ids, rowLength }: Batch): number {
    const { layers, width, heads, dropout } = config;
    return dropout > 0 ? ids.length * (width + layers * (2 * width + heads * rowLength)) : 1;
  }

  return {
    step(step, batch, random) {
      const { loss, ...next } = onGpu(() =>
        tf.tidy(() => {
          const rates = tf.tensor1d(stepRates(step, settings));
          const picks = tf.tensor1d(pickPatterns(dropoutSize(batch), random), "int32");
          const shards = isSharded && batch.rows > 1 ? dealTargets(batch) : {};
          return learn.run({ ...state, ...fixed, ...batchTensors(batch), ...shards, rates, picks });
        }),
      );
      tf.dispose(state);
      state = next;
      return takeScalar(loss);
    },
    async loss(batches) {
      const { parameters } = state;
      let sum = 0;
      for (const batch of batches) {
        const run = (): tf.Tensor => measure.run({ parameters, ...batchTensors(batch) }).loss;
        sum += await takeScalar(onGpu(() => tf.tidy(run)));
      }
      return sum / batches.length;
    },
    state: async () => ({
      parameters: await readBack(state.parameters),
      mean: await readBack(state.mean),
      square: await readBack(state.square),
    }),
    dispose() {
      learn.dispose();
      measure.dispose();
      tf.dispose([state, fixed]);
    },
  };
}
