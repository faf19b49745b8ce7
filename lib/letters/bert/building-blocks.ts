// What a cell needs to try its own version of a method beside the library's.
import type * as tf from "@tensorflow/tfjs";
import { createRandom } from "../../core/random";
import { startEngine } from "../../engine/backend";
import { batchSampler } from "./batches";
import { withArchitecture, type CharBert } from "./char-bert";
import { lossAndGradient, type BertBatch } from "./gradient";
import { attention, crossEntropy, forward, type Bert, type Loss } from "./model";
import { standardOptimizer } from "./optimizer";
import { planRun, untrainedModel } from "./train";
import type { TrainOptions } from "./training-plan";
import { batchTensors, type BertMethods } from "./training-step";
import type { TrainingText } from "./training-text";

/** The library's own methods, to compare yours with, or to call from them. */
export const standardBert: Readonly<
  Required<Omit<BertMethods, "loss">> & {
    loss: Loss;
    /** The cross-entropy of a batch, and its gradient as one vector, in the order of the weights. */
    gradient(bert: Bert, batch: BertBatch): { loss: tf.Tensor; gradient: tf.Tensor };
  }
> = Object.freeze({
  attention,
  forward,
  loss: crossEntropy,
  optimizer: standardOptimizer,
  gradient: lossAndGradient,
});

/**
 * The untrained model from which `trainCharBert` starts with these options, and a batch like those
 * that it reads. The batch's tensors are yours to free.
 */
export async function bertExample(
  text: TrainingText,
  options: TrainOptions = {},
): Promise<{ model: CharBert; batch: BertBatch }> {
  await startEngine();
  const run = planRun(text, options);
  const draw = batchSampler(run.text.training, { ...text, ...run.plan, ...run });
  const model = withArchitecture(untrainedModel(run), run.plan);
  return { model, batch: batchTensors(draw(createRandom(run.plan.seed))) };
}
