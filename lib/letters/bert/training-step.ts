import * as tf from "@tensorflow/tfjs";
import type { Random } from "../../core/random";
import { compile, runEagerly } from "../../engine/graph";
import type { Batch } from "./batches";
import { createDropout, dropoutPatterns, noDropout, pickPatterns, type Dropout } from "./dropout";
import { crossEntropy, logits, type BertConfig, type Tokens } from "./model";
import { adamW, stepRates, type AdamState, type Schedule } from "./optimizer";
import type { PackedWords } from "./packing";
import { decayRates, unflatten } from "./parameters";

type BatchTensors = Record<keyof Tokens | "targets" | "labels" | "shares", tf.Tensor>;
type StepInputs = BatchTensors &
  Record<keyof AdamState | "rates" | "decay" | "patterns" | "picks", tf.Tensor>;

export function tokenTensors({ ids, positions, segments, rows, rowLength }: PackedWords): Tokens {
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

/** The loss of a batch, and its gradient as one flat vector like `parameters`. */
export function lossAndGradient(
  config: BertConfig,
  parameters: tf.Tensor,
  batch: BatchTensors,
  dropout: Dropout = noDropout,
): { loss: tf.Tensor; gradient: tf.Tensor } {
  const weights = unflatten(config, parameters);
  const tensors = Object.values(weights);
  // tf.valueAndGrads refuses a weight that the loss does not use, such as unused positions.
  const { value, grads } = tf.engine().gradients(() => {
    const scores = logits({ config, weights, dropout }, batch, batch.targets);
    return crossEntropy(scores, batch.labels, batch.shares);
  }, tensors);
  const flat = tensors.map(({ size }, index) => grads[index]?.flatten() ?? tf.zeros([size]));
  return { loss: value, gradient: tf.concat(flat) };
}

export interface StepSettings extends Schedule {
  weightDecay: number;
  clip: number;
  graph: boolean;
}

/** A model in training, on the engine. */
export interface Learner {
  /** Learns from one batch, and gives its loss. `random` draws the dropout. */
  step(step: number, batch: Batch, random: Random): number;
  /** The mean loss over some batches, without dropout. */
  loss(batches: Batch[]): number;
  state(): AdamState<Float32Array>;
  dispose(): void;
}

export function createLearner(
  config: BertConfig,
  start: AdamState<Float32Array>,
  settings: StepSettings,
  random: Random,
): Learner {
  const prepare = settings.graph ? compile : runEagerly;
  const learn = prepare((inputs: StepInputs) => {
    const dropout = config.dropout > 0 ? createDropout(inputs.patterns, inputs.picks) : noDropout;
    const { loss, gradient } = lossAndGradient(config, inputs.parameters, inputs, dropout);
    return { loss, ...adamW(inputs, gradient, { ...inputs, clip: settings.clip }) };
  });
  const measure = prepare((inputs: BatchTensors & { parameters: tf.Tensor }) => {
    const bert = { config, weights: unflatten(config, inputs.parameters) };
    return {
      loss: crossEntropy(logits(bert, inputs, inputs.targets), inputs.labels, inputs.shares),
    };
  });
  const fixed = {
    decay: tf.tensor1d(decayRates(config, settings.weightDecay)),
    patterns: dropoutPatterns(config.dropout, random),
  };
  let state: Record<keyof AdamState, tf.Tensor> = {
    parameters: tf.tensor1d(start.parameters),
    mean: tf.tensor1d(start.mean),
    square: tf.tensor1d(start.square),
  };

  function dropoutSize({ ids, rowLength }: Batch): number {
    const { layers, width, heads, dropout } = config;
    return dropout > 0 ? ids.length * (width + layers * (2 * width + heads * rowLength)) : 1;
  }

  return {
    step(step, batch, random) {
      const { loss, ...next } = tf.tidy(() => {
        const rates = tf.tensor1d(stepRates(step, settings));
        const picks = tf.tensor1d(pickPatterns(dropoutSize(batch), random), "int32");
        return learn.run({ ...state, ...fixed, ...batchTensors(batch), rates, picks });
      });
      const [value] = loss.dataSync();
      tf.dispose([loss, state]);
      state = next;
      return value;
    },
    loss(batches) {
      const { parameters } = state;
      const lossOf = (batch: Batch): number =>
        tf.tidy(() => measure.run({ parameters, ...batchTensors(batch) }).loss.dataSync()[0]);
      return batches.reduce((sum, batch) => sum + lossOf(batch), 0) / batches.length;
    },
    state: () => ({
      parameters: state.parameters.dataSync<"float32">(),
      mean: state.mean.dataSync<"float32">(),
      square: state.square.dataSync<"float32">(),
    }),
    dispose() {
      learn.dispose();
      measure.dispose();
      tf.dispose([state, fixed]);
    },
  };
}
