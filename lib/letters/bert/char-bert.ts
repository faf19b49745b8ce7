import { InputError } from "../../core/errors";
import type { Provenance } from "../../core/provenance";
import type { Architecture, BertConfig } from "./model";
import type { Language } from "./vocabulary";

/** The cross-entropy in nats for each predicted token, whatever `loss` trains the model. */
export interface Evaluation {
  /** Trained on so far. */
  tokens: number;
  /** On a sample of the training words, without dropout. */
  training: number;
  /** On the held-out words. Missing if there are none. */
  heldOut?: number;
  /** On the held-out words that training never saw. Missing if there are none. */
  unseen?: number;
  /** What the `measure` option gave at this point. */
  measured?: Record<string, unknown>;
}

/**
 * A trained character BERT. It is plain data, with nothing to dispose of, beside any `attention` or
 * `forward` of your own that it was trained with.
 */
export interface CharBert extends Architecture {
  config: BertConfig;
  languages: Language[];
  vocabulary: string[];
  /** It was last trained with `read`, so it chooses only among the letters of one language at a time. */
  apart?: boolean;
  /** Every weight, end to end. `weightsOf` names them. */
  parameters: Float32Array;
  /** The loss of the batches as training met them, as a mean for each stretch of the run. */
  curve: { tokens: number; loss: number }[];
  evaluations: Evaluation[];
  /** Missing from a checkpoint of format 1. */
  provenance?: Provenance;
  /** Which parts are your own, so that a copy that has lost those functions is refused. */
  custom?: (keyof Architecture)[];
}

/** The parts that a model has, or should have, in place of the standard ones. */
export function customParts(
  model: Architecture & Pick<CharBert, "custom">,
): (keyof Architecture)[] {
  return (["attention", "forward"] as const).filter(
    (part) => model[part] || model.custom?.includes(part),
  );
}

export function checkArchitecture(model: CharBert): void {
  const lost = customParts(model).find((part) => !model[part]);
  if (!lost) return;
  throw new InputError(
    `This model was trained with its own ${lost}, which this copy has lost. Put it back: { ...model, ${lost} }.`,
  );
}

/** Gives a model its own functions, which no file or cache can hold. */
export function withArchitecture(model: CharBert, own: Architecture): CharBert {
  const custom = customParts(own);
  if (custom.length === 0) return model;
  return { ...model, custom, ...Object.fromEntries(custom.map((part) => [part, own[part]])) };
}
