import * as tf from "@tensorflow/tfjs";
import { expectShape } from "./model";

const [BETA_1, BETA_2, EPSILON] = [0.9, 0.999, 1e-8];

/** The flat parameters, and Adam's running means of the gradient and of its square. */
export interface AdamState<T = tf.Tensor> {
  parameters: T;
  mean: T;
  square: T;
}

/**
 * One update of all the parameters, which lie end to end in one vector. `gradient` is already
 * clipped. `mean` and `square` start at 0 and are kept from step to step, for any use. `step` counts
 * from 1, `rate` is the schedule's learning rate, and `decay` has each parameter's weight decay.
 */
export type Optimizer = (
  state: AdamState,
  gradient: tf.Tensor,
  schedule: { step: tf.Tensor; rate: tf.Tensor; decay: tf.Tensor },
) => AdamState;

export function freshState(parameters: Float32Array): AdamState<Float32Array> {
  return { parameters, mean: parameters.map(() => 0), square: parameters.map(() => 0) };
}

export interface Schedule {
  learningRate: number;
  /** The share of the steps over which the rate rises. */
  warmUp: number;
  steps: number;
}

/** Rises in a line to its peak, then falls in a line toward 0. Steps count from 0. */
function learningRateAt(step: number, { learningRate, warmUp, steps }: Schedule): number {
  const rising = Math.round(warmUp * steps);
  return learningRate * (step < rising ? (step + 1) / rising : (steps - step) / (steps - rising));
}

/** The numbers that change with the step. A compiled graph must be fed them as a tensor. */
export function stepRates(step: number, schedule: Schedule): number[] {
  const rate = learningRateAt(step, schedule);
  const squareCorrection = Math.sqrt(1 - BETA_2 ** (step + 1));
  const stepSize = (rate * squareCorrection) / (1 - BETA_1 ** (step + 1));
  return [rate, stepSize, EPSILON * squareCorrection, step + 1];
}

/** Brings a gradient's norm down to `clip`. */
const clipped = (gradient: tf.Tensor, clip: number): tf.Tensor =>
  gradient.mul(tf.div(clip, gradient.square().sum().sqrt().add(1e-6)).minimum(1));

/** One step of AdamW as PyTorch takes it, with the gradient first clipped to the norm `clip`. */
export function adamW(
  { parameters, mean, square }: AdamState,
  gradient: tf.Tensor,
  { rates, decay, clip }: { rates: tf.Tensor; decay: tf.Tensor; clip: number },
): AdamState {
  const [rate, stepSize, epsilon] = tf.unstack(rates);
  gradient = clipped(gradient, clip);
  mean = mean.mul(BETA_1).add(gradient.mul(1 - BETA_1));
  square = square.mul(BETA_2).add(gradient.square().mul(1 - BETA_2));
  const update = mean.div(square.sqrt().add(epsilon)).mul(stepSize);
  return { parameters: parameters.sub(parameters.mul(decay).mul(rate)).sub(update), mean, square };
}

/** `adamW` with the arguments of a user's optimiser. */
export const standardOptimizer: Optimizer = (state, gradient, { step, rate, decay }) => {
  const squareCorrection = tf.sub(1, tf.pow(BETA_2, step)).sqrt();
  const stepSize = rate.mul(squareCorrection).div(tf.sub(1, tf.pow(BETA_1, step)));
  const rates = tf.stack([rate, stepSize, squareCorrection.mul(EPSILON)]);
  return adamW(state, gradient, { rates, decay, clip: Infinity });
};

/** A user's optimiser with the arguments of `adamW`. */
export function adapt(optimizer: Optimizer): typeof adamW {
  return ({ parameters, mean, square }, gradient, { rates, decay, clip }) => {
    const [rate, , , step] = tf.unstack(rates);
    const state = { parameters, mean, square };
    const next = optimizer(state, clipped(gradient, clip), { step, rate, decay });
    // Copied, since it may hand back a tensor of the old state, which is about to be freed.
    const copy = (name: keyof AdamState): tf.Tensor =>
      expectShape(`optimizer's ${name}`, next?.[name], parameters.shape).mul(1);
    return { parameters: copy("parameters"), mean: copy("mean"), square: copy("square") };
  };
}
