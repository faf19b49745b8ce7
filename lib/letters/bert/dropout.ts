// tf.dropout draws its mask in JavaScript, which is slow and which a compiled graph would freeze.
// Here a mask is put together on the engine, from short random patterns picked anew at each step.
import * as tf from "@tensorflow/tfjs";
import type { Random } from "../../core/random";
import { scaleBy } from "./layers";

/** Zeroes a random share of a tensor and scales up the rest. Unlike tf.dropout, it can be traced. */
export type Dropout = (x: tf.Tensor) => tf.Tensor;

export const noDropout: Dropout = (x) => x;

const PATTERNS = 2048;
const PATTERN_LENGTH = 64;

/** `[patterns, patternLength]`: each place is 0 in exactly a share `rate` of the patterns. */
export function dropoutPatterns(rate: number, random: Random): tf.Tensor {
  const dropped = Math.round(rate * PATTERNS);
  const column = new Float32Array(PATTERNS).fill(PATTERNS / (PATTERNS - dropped), dropped);
  const columns = Array.from({ length: PATTERN_LENGTH }, () => [...random.shuffle(column)]);
  return tf.tidy(() => tf.tensor2d(columns).transpose());
}

/** One step's choice of patterns, enough to cover `activations` numbers. */
export function pickPatterns(activations: number, random: Random): Int32Array {
  const picks = new Int32Array(Math.ceil(activations / PATTERN_LENGTH));
  for (let at = 0; at < picks.length; at++) picks[at] = random.uniform() * PATTERNS;
  return picks;
}

/** Each call uses the next of `picks`, and starts over if a model has more dropout than planned. */
export function createDropout(patterns: tf.Tensor, picks: tf.Tensor): Dropout {
  let used = 0;
  return (x) =>
    scaleBy(x, () => {
      const needed = Math.ceil(x.size / PATTERN_LENGTH);
      if (used + needed > picks.size) used = 0;
      const mask = tf.gather(patterns, picks.slice(used, needed));
      used += needed;
      return mask.flatten().slice(0, x.size).reshape(x.shape);
    });
}
