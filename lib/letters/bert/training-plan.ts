import type * as tf from "@tensorflow/tfjs";
import { z } from "zod";
import type { CacheOptions } from "../../core/cache";
import { InputError } from "../../core/errors";
import type { TaskOptions } from "../../core/host";
import { parseOptions } from "../../core/options";
import { fastestPrecision } from "../../engine/mixed-precision";
import { checkArchitecture, type CharBert } from "./char-bert";
import { plainWeights, type Start } from "./first-weights";
import type { MaskingRule, MaskingSplit } from "./masking";
import { weightShapes, type BertConfig, type DeriveWeights } from "./model";
import { parameterCount } from "./parameters";
import type { BertMethods, StepSettings } from "./training-step";
import { tokenCount, type TrainingText } from "./training-text";
import type { Side } from "./vocabulary";
import type { WeightRow } from "./weight-rows";

/** Where training starts, and which weights it changes. */
export interface WeightOptions {
  /**
   * A trained model to start from, which is left as it is. It sets the size, and is the default for
   * `dropout`, `attention` and `forward`. The result has the languages of the new text. One that the
   * model knows by its name keeps its letters' embeddings, and any other letter starts near the mean one.
   */
  from?: CharBert;
  /** Which rows of which weights learn, as in `({ side }) => side === "target"`. Default: all. */
  learn?: (row: WeightRow) => boolean;
  /** The standard deviation of the matrices' random start, for all or for each row. Default: 0.02. */
  initialScale?: number | ((row: WeightRow) => number);
  /**
   * First values by name, as tensors or arrays. A name that BERT lacks adds a weight of your own, which
   * is trained and saved with the rest. `forward`, `loss` and `deriveWeights` find it under that name.
   */
  weights?: Record<string, tf.Tensor | tf.TensorLike>;
  /** Computes weights from others, as to tie two of them, or to learn one through a smaller one. */
  deriveWeights?: DeriveWeights;
}

/** The size of a model, and how it learns. */
export interface BertSettings extends WeightOptions {
  /** At most 96, and at most 200 million parameters in all. Default: 3. */
  layers?: number;
  /** Default: 64. */
  width?: number;
  /** Must divide the width. Default: 2. */
  heads?: number;
  /** Of the feed-forward part. Default: 4 × width. */
  innerWidth?: number;
  /** False trains without position embeddings. Default: true. */
  positions?: boolean;
  /** On embeddings, attention and each sub-layer. Default: 0. BERT's own is 0.1. */
  dropout?: number;
  /** How long to train, in tokens, with the start and end of each word. Default: 3,000,000. */
  tokens?: number;
  /** Instead of `tokens`: that many times the tokens of the training words. */
  epochs?: number;
  /** Tokens read at each step, on average. Default: 1,024. */
  batchTokens?: number;
  /** Of AdamW, at its peak. Default: 0.002. */
  learningRate?: number;
  /** The share of the steps over which the rate rises, before it falls to 0. Default: 0.1. */
  warmUp?: number;
  /** Default: 0.01. */
  weightDecay?: number;
  /** The largest norm of the gradient. Default: 1. */
  clip?: number;
  /** How many times to measure the held-out loss. Default: 8. */
  evaluations?: number;
  /** Called on the model at each of those times. The plain data that it gives is kept in `evaluations`. */
  measure?: (model: CharBert) => Record<string, unknown>;
  /**
   * Fixes the start, the batches and the dropout. It gives the same run again on the same machine
   * and engine; elsewhere rounding differs, and so may the result. Default: 1.
   */
  seed?: number;
  /**
   * True records the operations of one step, and runs them as a TensorFlow graph. False is slower,
   * but calls your functions at every step, so that they can print a tensor, draw random numbers or
   * use a tensor from outside. WebAssembly has no graphs. Default: true.
   */
  graph?: boolean;
  /**
   * Round the matrix products of a step, your own too, to 16 bits, where the processor gains by it and
   * `graph` is on: to bfloat16 with AVX-512 BF16, or to scaled integers with only AVX2. The weights and
   * every measurement stay in float32. A seed's result then depends on the processor. The provenance
   * has the `precision`. Default: false.
   */
  mixedPrecision?: boolean;
}

/** Options of `trainCharBert`. */
export interface TrainOptions extends BertSettings, BertMethods, TaskOptions, CacheOptions {
  /** Train on this one of the two languages, and predict its letters only. Default: both, in turn. */
  read?: Side;
  /** Default: 15% of a word's tokens and at least one, of which 80% are masked, 10% kept and 10% replaced. */
  masking?: MaskingSplit | MaskingRule;
  /**
   * A folder in which a run saves itself as it goes. After a stop or a kill, the same call resumes
   * to the result of an unbroken run; after an edit to the code, it starts over. If the folder cannot
   * be written, the run warns once and goes on. Default: none.
   */
  checkpoint?: string;
  /** Default: 60. */
  checkpointSeconds?: number;
}

export interface TrainingPlan extends StepSettings, Start {
  learn?: WeightOptions["learn"];
  config: BertConfig;
  batchTokens: number;
  evaluations: number;
  measure?: BertSettings["measure"];
  seed: number;
}

const MAX_PARAMETERS = 200_000_000;

const size = z.int().positive();
const method = z.custom<never>((value) => typeof value === "function", "expected a function");
const settingsSchema = z.strictObject({
  layers: size.max(96).default(3),
  width: size.default(64),
  heads: size.default(2),
  innerWidth: size.optional(),
  positions: z.boolean().default(true),
  dropout: z.number().min(0).max(0.95).default(0),
  tokens: z.number().positive().optional(),
  epochs: z.number().positive().optional(),
  batchTokens: size.min(64).max(65_536).default(1024),
  learningRate: z.number().positive().default(0.002),
  warmUp: z.number().min(0).max(1).default(0.1),
  weightDecay: z.number().min(0).default(0.01),
  clip: z.number().positive().default(1),
  evaluations: size.default(8),
  seed: z.int().default(1),
  graph: z.boolean().default(true),
  mixedPrecision: z.boolean().default(false),
  measure: method.optional(),
  attention: method.optional(),
  forward: method.optional(),
  loss: method.optional(),
  optimizer: method.optional(),
  learn: method.optional(),
  deriveWeights: method.optional(),
  initialScale: z
    .union([z.number().min(0), method], "expected a number from 0, or a function")
    .optional(),
  weights: z.record(z.string(), z.custom<never>()).transform(plainWeights).optional(),
});

/** The settings that a trained model brings with it. */
function inherited(from: CharBert, given: BertSettings & BertMethods): BertSettings & BertMethods {
  if (!from.config || !from.parameters) {
    throw new InputError(
      "trainCharBert: from must be a model, as trainCharBert or loadCharBert gives it.",
    );
  }
  const {
    attention = from.attention,
    forward = from.forward,
    dropout = from.config.dropout,
  } = given;
  checkArchitecture({ ...from, attention, forward });
  // Its weights hold the result already, which a second derivation would apply again.
  const carried = from.config.own?.find(([name]) => given.weights?.[name] === undefined);
  if (given.deriveWeights && from.provenance?.options.deriveWeights && carried) {
    throw new InputError(
      `trainCharBert: the model in "from" already holds what its deriveWeights gave. Leave that option out, or give "${carried[0]}" a first value again in weights.`,
    );
  }
  const sizes = (["layers", "width", "heads", "innerWidth", "positions"] as const).map((name) => {
    const [has, asked = has] = [from.config[name], given[name]];
    if (asked === has) return [name, has];
    throw new InputError(`trainCharBert: ${name} is ${asked}, but the model in "from" has ${has}.`);
  });
  return { ...Object.fromEntries(sizes), attention, forward, dropout };
}

/** Adds the weights that `from` had of its own, and those of `weights` that BERT lacks. */
function withOwnWeights(config: BertConfig, { from, weights = [] }: Start): BertConfig {
  const standard = weightShapes(config);
  const added = weights.filter(([name]) => !standard.has(name));
  const own = new Map(from?.config.own);
  for (const [name, { shape }] of added) own.set(name, shape);
  return own.size > 0 ? { ...config, own: [...own] } : config;
}

/** Checks the settings, fills in their defaults, and turns the budget into steps. */
export function planTraining(
  text: TrainingText,
  { from: model, ...given }: BertSettings & BertMethods,
): TrainingPlan {
  const settings = { ...given, ...(model && inherited(model, given)) };
  const parsed = parseOptions("trainCharBert", settingsSchema, settings);
  const { layers, width, heads, innerWidth = 4 * width, positions, dropout, ...rest } = parsed;
  const { tokens, epochs, mixedPrecision, ...learning } = rest;
  if (width % heads !== 0) {
    throw new InputError(`trainCharBert: ${heads} heads do not divide the width of ${width}.`);
  }
  if (tokens !== undefined && epochs !== undefined) {
    throw new InputError("trainCharBert: give the budget as tokens or as epochs, not both.");
  }
  const sizes = { vocabularySize: text.vocabulary.length, maxPositions: text.maxLength + 2 };
  const from = model && {
    config: model.config,
    languages: model.languages,
    vocabulary: model.vocabulary,
    parameters: model.parameters,
  };
  const config = withOwnWeights(
    { ...sizes, layers, width, heads, innerWidth, positions, dropout },
    { ...learning, from },
  );
  if (parameterCount(config) > MAX_PARAMETERS) {
    throw new InputError(
      `trainCharBert: this model has ${parameterCount(config)} parameters, and the limit is ${MAX_PARAMETERS}.`,
    );
  }
  const budget = epochs === undefined ? (tokens ?? 3_000_000) : epochs * tokenCount(text.training);
  const precision =
    mixedPrecision && learning.graph ? fastestPrecision(width * innerWidth) : "float32";
  return { ...learning, from, precision, config, steps: Math.ceil(budget / learning.batchTokens) };
}
