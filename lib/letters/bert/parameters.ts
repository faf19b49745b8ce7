// All weights lie in one flat vector, so that the optimiser is a few large operations.
import * as tf from "@tensorflow/tfjs";
import type { Random } from "../../core/random";
import { noDropout, type Dropout } from "./dropout";
import {
  attention,
  POSITION_EMBEDDINGS,
  weightShapes,
  type Architecture,
  type Bert,
  type BertConfig,
} from "./model";

export const INITIAL_SPREAD = 0.02;

export interface Slot {
  name: string;
  shape: number[];
  start: number;
  size: number;
}

/** Where each weight lies in the flat vector. */
export function slotsOf(config: BertConfig): Slot[] {
  let end = 0;
  return [...weightShapes(config)].map(([name, shape]) => {
    const size = tf.util.sizeFromShape(shape);
    end += size;
    return { name, shape, start: end - size, size };
  });
}

export function parameterCount(config: BertConfig): number {
  return slotsOf(config).reduce((sum, { size }) => sum + size, 0);
}

/** One weight of a model, row after row. */
export interface Weight {
  shape: number[];
  values: Float32Array;
}

/** A model's weights under Hugging Face's names, then your own. The values are views, not copies. */
export function weightsOf(model: {
  config: BertConfig;
  parameters: Float32Array;
}): Map<string, Weight> {
  return new Map(
    slotsOf(model.config).map(({ name, shape, start, size }) => [
      name,
      { shape, values: model.parameters.subarray(start, start + size) },
    ]),
  );
}

function fillSlots(config: BertConfig, value: (slot: Slot, at: number) => number): Float32Array {
  const flat = new Float32Array(parameterCount(config));
  for (const slot of slotsOf(config)) {
    for (let at = slot.start; at < slot.start + slot.size; at++) flat[at] = value(slot, at);
  }
  return flat;
}

const isMatrix = ({ shape }: Slot): boolean => shape.length === 2;

/** As BERT starts: small normal matrices, gains of 1, biases of 0. `spread` may be by parameter. */
export function initialParameters(
  config: BertConfig,
  random: Random,
  spread: number | Float32Array = INITIAL_SPREAD,
): Float32Array {
  return fillSlots(config, (slot, at) => {
    if (slot.name === POSITION_EMBEDDINGS && !config.positions) return 0;
    if (isMatrix(slot)) return random.normal() * (typeof spread === "number" ? spread : spread[at]);
    return slot.name.endsWith("LayerNorm.weight") ? 1 : 0;
  });
}

/** The weight decay of each parameter. As in BERT, gains and biases have none. */
export function decayRates(config: BertConfig, weightDecay: number): Float32Array {
  return fillSlots(config, (slot) => (isMatrix(slot) ? weightDecay : 0));
}

/** A model on the engine, whose weights are cut from the flat vector. */
export function assemble(
  config: BertConfig,
  flat: tf.Tensor,
  own: Architecture = {},
  dropout: Dropout = noDropout,
): Bert & Architecture {
  const weights = Object.fromEntries(
    slotsOf(config).map(({ name, shape, start, size }) => [
      name,
      flat.slice(start, size).reshape(shape),
    ]),
  );
  return { config, weights, attention: own.attention ?? attention, forward: own.forward, dropout };
}
