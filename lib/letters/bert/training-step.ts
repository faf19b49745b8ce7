import * as tf from "@tensorflow/tfjs";
import type { Random } from "../../core/random";
import { onGpu, readBack } from "../../engine/gpu";
import { compile, runEagerly } from "../../engine/graph";
import type { Precision } from "../../engine/mixed-precision";
import type { Batch } from "./batches";
import { createDropout, dropoutPatterns, noDropout, pickPatterns } from "./dropout";
import { batchLoss, lossAndGradient, withDerivedWeights, type BertBatch } from "./gradient";
import {
  type Architecture,
  type DeriveWeights,
  type BertConfig,
  type BertTokens,
  type LossOfStates,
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
import type { Scope } from "./scope";
import { canShard, dealTargets } from "./shards";

/** The functions of your own that `trainCharBert` takes, in plain tfjs. */
export interface BertMethods extends Architecture {
  /** Default: `standardBert.loss`, the cross-entropy. */
  loss?: LossOfStates;
  /** Default: `standardBert.optimizer`, AdamW. */
  optimizer?: Optimizer;
}

type BatchTensors = Record<keyof BertBatch, tf.Tensor>;
type ModelInputs = Record<"parameters" | "progress", tf.Tensor>;
type StepInputs = BatchTensors &
  ModelInputs &
  Record<keyof AdamState | "rates" | "decay" | "patterns" | "picks", tf.Tensor>;

/** So low that the softmax gives nothing there, yet mild on a loss that sums over all tokens. */
const RULED_OUT = -30;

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

export interface StepSettings extends Schedule, BertMethods {
  weightDecay: number;
  clip: number;
  graph: boolean;
  precision: Precision;
  deriveWeights?: DeriveWeights;
}

/** A model in training, on the engine. */
export interface Learner {
  /** Learns from one batch, and gives its loss. `random` draws the dropout. */
  step(step: number, batch: Batch, random: Random): Promise<number>;
  /** The mean cross-entropy over some batches, without dropout, when `step` steps are done. */
  loss(batches: Batch[], step: number): Promise<number>;
  /** The parameters as a forward pass reads them then, with the derived weights in place. */
  derived(step: number): Promise<Float32Array>;
  state(): Promise<AdamState<Float32Array>>;
  dispose(): void;
}

const take = (tensor: tf.Tensor): Promise<Float32Array> =>
  readBack(tensor).finally(() => tensor.dispose());

const takeScalar = async (tensor: tf.Tensor): Promise<number> => (await take(tensor))[0];

export function createLearner(
  config: BertConfig,
  start: AdamState<Float32Array>,
  settings: StepSettings,
  random: Random,
  { learns, alphabet, added, frozen }: Scope = {},
): Learner {
  const { deriveWeights, steps } = settings;
  const objective = {
    loss: settings.loss,
    deriveWeights,
    added,
    frozen,
  };
  const prepare: typeof compile = settings.graph ? compile : runEagerly;
  const update = settings.optimizer ? adapt(settings.optimizer) : adamW;
  const isSharded = canShard(config, settings);
  const learn = prepare(
    (inputs: StepInputs & Record<string, tf.Tensor>) => {
      const dropout = config.dropout > 0 ? createDropout(inputs.patterns, inputs.picks) : noDropout;
      const bert = assemble(config, inputs.parameters, settings, dropout);
      const { loss, gradient } = lossAndGradient(bert, inputs, objective);
      const schedule = { ...inputs, clip: settings.clip };
      if (!learns) return { loss, ...update(inputs, gradient, schedule) };
      // Weight decay, or a user's optimiser, would move a weight that has no gradient.
      const next = update(inputs, gradient.mul(inputs.learns), schedule);
      const moved = next.parameters.mul(inputs.learns);
      return {
        loss,
        ...next,
        parameters: moved.add(inputs.parameters.mul(tf.sub(1, inputs.learns))),
      };
    },
    { precision: settings.precision, branches: isSharded ? 2 : 1 },
  );
  const measure = prepare((inputs: BatchTensors & ModelInputs) => ({
    loss: batchLoss(assemble(config, inputs.parameters, settings), inputs, { deriveWeights }),
  }));
  const offsets = Array.from({ length: config.vocabularySize }, (_, id) =>
    alphabet?.includes(id) ? 0 : RULED_OUT,
  );
  const ruledOut = onGpu(() => alphabet && { ruledOut: tf.tensor1d(offsets) });
  const fixed = onGpu(() => ({
    ...ruledOut,
    ...(learns && { learns: tf.tensor1d(learns) }),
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
          const changing = { rates, picks, progress: tf.scalar((step + 1) / steps) };
          return learn.run({ ...state, ...fixed, ...batchTensors(batch), ...shards, ...changing });
        }),
      );
      tf.dispose(state);
      state = next;
      return takeScalar(loss);
    },
    async loss(batches, step) {
      const { parameters } = state;
      let sum = 0;
      for (const batch of batches) {
        const run = (): tf.Tensor =>
          measure.run({
            parameters,
            progress: tf.scalar(step / steps),
            ...ruledOut,
            ...batchTensors(batch),
          }).loss;
        sum += await takeScalar(onGpu(() => tf.tidy(run)));
      }
      return sum / batches.length;
    },
    derived(step) {
      if (!deriveWeights) return readBack(state.parameters);
      const flat = (): tf.Tensor => {
        const bert = assemble(config, state.parameters);
        const { weights } = withDerivedWeights(bert, deriveWeights, tf.scalar(step / steps));
        return tf.concat(Object.values(weights).map((weight) => weight.flatten()));
      };
      return take(onGpu(() => tf.tidy(flat)));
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
