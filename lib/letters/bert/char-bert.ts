import type { BertConfig } from "./model";
import type { Language } from "./vocabulary";

/** The loss, in nats for each predicted token, at one point of a run. */
export interface Evaluation {
  /** Trained on so far. */
  tokens: number;
  /** On a sample of the training words, without dropout. */
  training: number;
  /** On the held-out words. Missing if there are none. */
  heldOut?: number;
  /** On the held-out words that training never saw. Missing if there are none. */
  unseen?: number;
}

/** A trained character BERT. It is plain data: there is nothing to dispose of. */
export interface CharBert {
  config: BertConfig;
  languages: [source: Language, target: Language];
  vocabulary: string[];
  /** Every weight, end to end. `weightsOf` names them. */
  parameters: Float32Array;
  /** The loss of the batches as training met them, as a mean for each stretch of the run. */
  curve: { tokens: number; loss: number }[];
  evaluations: Evaluation[];
}
