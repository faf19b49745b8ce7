// The loss of one batch, and its gradient.
import * as tf from "@tensorflow/tfjs";
import { InputError } from "../../core/errors";
import { freeTape } from "../../engine/graph";
import { lookUp } from "./layers";
import {
  crossEntropy,
  expectShape,
  needsOnlyLogits,
  runModel,
  type Bert,
  type BertTokens,
  type DeriveWeights,
  type Loss,
  type LossOfStates,
} from "./model";
import { logitsByShards, type Shards } from "./shards";

/** Masked words, and what to predict. `targets`, `labels` and `shares` are padded to one length. */
export interface BertBatch extends BertTokens {
  /** Where each token to predict lies in `ids`. */
  targets: tf.Tensor;
  /** The ids that stood there before masking. */
  labels: tf.Tensor;
  /** Each target's share of the loss: equal, or 0 for padding. */
  shares: tf.Tensor;
}

/** A batch, with what else of the run the loss depends on. */
export interface LossInputs extends BertBatch {
  /** `[vocabularySize]`: added to the logits, to rule out the language that is not read. */
  ruledOut?: tf.Tensor;
  /** For `deriveWeights`. */
  progress?: tf.Tensor;
}

export interface Objective {
  loss?: LossOfStates;
  deriveWeights?: DeriveWeights;
  /** The weights that need no gradient. */
  frozen?: ReadonlySet<string>;
  /** Weights that were added for this run, and so must have one. */
  added?: string[];
}

/** The model as a forward pass reads it. */
export function withDerivedWeights(
  bert: Bert,
  derive: DeriveWeights | undefined,
  progress: tf.Tensor,
): Bert {
  if (!derive) return bert;
  const derived = derive(bert.weights, progress);
  if (!derived || derived instanceof tf.Tensor) {
    throw new InputError("Expected { [name]: tensor } from deriveWeights.");
  }
  for (const [name, tensor] of Object.entries(derived)) {
    if (!Object.hasOwn(bert.weights, name)) {
      throw new InputError(`deriveWeights gave "${name}", which is none of weightsOf's names.`);
    }
    expectShape(`deriveWeights' ${name}`, tensor, bert.weights[name].shape);
  }
  return { ...bert, weights: { ...bert.weights, ...derived } };
}

export function batchLoss(
  stored: Bert,
  batch: LossInputs | (LossInputs & Shards),
  { loss = crossEntropy, deriveWeights }: Objective,
): tf.Tensor {
  const { ids, positions, segments, targets, labels, shares, ruledOut, progress } = batch;
  const bert = withDerivedWeights(stored, deriveWeights, progress!);
  const allowed = (logits: tf.Tensor): tf.Tensor => (ruledOut ? logits.add(ruledOut) : logits);
  if (needsOnlyLogits(loss)) {
    const logits =
      "places" in batch ? logitsByShards(bert, batch) : runModel(bert, batch, targets).logits;
    return expectShape("loss", (loss as Loss)(allowed(logits), labels, shares), []);
  }
  const { states, logits } = runModel(bert, batch);
  const pass = { ids, positions, segments, targets, states, weights: bert.weights };
  return expectShape("loss", loss(allowed(lookUp(logits, targets)), labels, shares, pass), []);
}

/** Only the flat parameters are updated, so a variable would keep its first value without a word. */
function refuseVariables(): void {
  const read = tf.engine().state.activeTape!.flatMap(({ inputs }) => Object.values(inputs));
  if (!read.some((tensor) => tensor instanceof tf.Variable && tensor.trainable)) return;
  throw new InputError(
    "A tf.variable in a function of yours would never be trained. Give its first value in the option { weights: { name: value } }, and read it as bert.weights.name.",
  );
}

/** The loss of a batch, and its gradient as one flat vector like the parameters. */
export function lossAndGradient(
  bert: Bert,
  batch: LossInputs,
  objective: Objective = {},
): { loss: tf.Tensor; gradient: tf.Tensor } {
  const names = Object.keys(bert.weights).filter((name) => !objective.frozen?.has(name));
  let value: tf.Tensor | undefined;
  try {
    // tf.valueAndGrads refuses a weight that the loss does not use, such as unused positions.
    const { grads } = tf.engine().gradients(
      () => {
        value = batchLoss(bert, batch, objective);
        refuseVariables();
        return value;
      },
      names.map((name) => bert.weights[name]),
    );
    const gradientOf = (name: string): tf.Tensor | undefined => grads[names.indexOf(name)];
    const idle = objective.added?.find((name) => names.includes(name) && !gradientOf(name));
    if (idle) {
      throw new InputError(
        `The loss does not depend on your weight "${idle}". Use it in forward, loss or deriveWeights.`,
      );
    }
    const flat = Object.entries(bert.weights).map(
      ([name, { size }]) => gradientOf(name)?.flatten() ?? tf.zeros([size]),
    );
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
