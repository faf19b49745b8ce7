// BERT (Devlin et al. 2019), top to bottom, in plain tfjs. Weights have Hugging Face's names and
// shapes. A batch is `rows` rows of `rowLength` tokens, and a row holds several words.
import * as tf from "@tensorflow/tfjs";
import { InputError } from "../../core/errors";
import { noDropout, type Dropout } from "./dropout";
import { affine, gelu, layerNorm, lookUp } from "./layers";

/** The size of a model. */
export interface BertConfig {
  vocabularySize: number;
  /** The longest word, with its start and end. */
  maxPositions: number;
  layers: number;
  width: number;
  heads: number;
  innerWidth: number;
  /** False leaves the position embeddings at zero. */
  positions: boolean;
  dropout: number;
  /** The name and shape of each weight that the `weights` option added. */
  own?: [name: string, shape: number[]][];
}

/** A model on the engine, as a forward pass receives it. */
export interface Bert {
  config: BertConfig;
  /** Under Hugging Face's names, as `weightsOf` lists them. A matrix is [out, in]. */
  weights: Record<string, tf.Tensor>;
  /** The `attention` option, or else the standard one. */
  attention: Attention;
  /** Drops at the rate of the `dropout` option in training, and does nothing otherwise. */
  dropout: Dropout;
}

/** Words laid end to end in rows of one length. There are rows × rowLength tokens. */
export interface BertTokens {
  /** [tokens] */
  ids: tf.Tensor;
  /** [tokens], counted from the start of each word. */
  positions: tf.Tensor;
  /** `[rows, rowLength]`: which word a token belongs to, or 0 for padding. */
  segments: tf.Tensor;
}

/**
 * What the heads of one layer compute. `query`, `key`, `value` and the result are
 * [rows, heads, rowLength, headWidth]. A row holds several words, so add `mask`
 * [rows, heads, rowLength, rowLength] to the scores: it is 0 within a word, and -1e9 between words.
 */
export type Attention = (
  query: tf.Tensor,
  key: tf.Tensor,
  value: tf.Tensor,
  mask: tf.Tensor,
  dropout: Dropout,
) => tf.Tensor;

/**
 * The whole model, on BERT's weights. `states` holds the embedding layer's output and then each
 * layer's, all [tokens, width]. `logits` is [tokens, vocabularySize].
 */
export type Forward = (
  tokens: BertTokens,
  bert: Bert,
) => { states: tf.Tensor[]; logits: tf.Tensor };

/**
 * The scalar that training lowers, from `logits` [targets, vocabularySize] and `labels` [targets].
 * Weight each target by `shares` [targets], which sum to 1 and are 0 for the padding at the end.
 */
export type Loss = (logits: tf.Tensor, labels: tf.Tensor, shares: tf.Tensor) => tf.Tensor;

/** A `Loss` with a fourth parameter, which holds the hidden states and the weights. */
export type LossOfStates = (
  logits: tf.Tensor,
  labels: tf.Tensor,
  shares: tf.Tensor,
  pass: ForwardPass,
) => tf.Tensor;

/** A loss of three parameters lets the last layer skip every token that is not predicted. */
export const needsOnlyLogits = (loss: LossOfStates = crossEntropy): boolean => loss.length === 3;

/** What lies behind the logits. A loss that takes it is slower, as every state must be computed. */
export interface ForwardPass extends BertTokens {
  /** The embedding layer's output and then each layer's, all [tokens, width]. */
  states: tf.Tensor[];
  /** `[targets]`: where each token to predict lies in `ids`. */
  targets: tf.Tensor;
  weights: Bert["weights"];
}

/**
 * Computes some weights from others before each forward pass, and gives those by name. `progress` is a
 * scalar that rises to 1 over the run. The trained model holds what it gave at the end.
 */
export type DeriveWeights = (weights: Bert["weights"], progress: tf.Tensor) => Bert["weights"];

/** The parts of a model that you can replace. A model is read with those that trained it. */
export interface Architecture {
  /** Default: `standardBert.attention`. */
  attention?: Attention;
  /** Default: `standardBert.forward`. */
  forward?: Forward;
}

/** Checks what a user's function gave back. */
export function expectShape(name: string, given: unknown, shape: number[]): tf.Tensor {
  const isTensor = given instanceof tf.Tensor;
  if (isTensor && given.dtype === "float32" && tf.util.arraysEqual(given.shape, shape))
    return given;
  const got = isTensor ? `${given.dtype} [${given.shape}]` : `no tensor (${typeof given})`;
  throw new InputError(`Expected a float32 tensor of shape [${shape}] from ${name}, got ${got}.`);
}

export const WORD_EMBEDDINGS = "bert.embeddings.word_embeddings.weight";
export const POSITION_EMBEDDINGS = "bert.embeddings.position_embeddings.weight";
const TYPE_EMBEDDINGS = "bert.embeddings.token_type_embeddings.weight";
const HEAD = "cls.predictions";
export const OUTPUT_BIAS = `${HEAD}.bias`;

/** The name and shape of every weight. A new weight needs only a line here. */
export function weightShapes(config: BertConfig): Map<string, number[]> {
  const { vocabularySize, maxPositions, layers, width, innerWidth } = config;
  const shapes = new Map([
    [WORD_EMBEDDINGS, [vocabularySize, width]],
    [POSITION_EMBEDDINGS, [maxPositions, width]],
    [TYPE_EMBEDDINGS, [1, width]],
  ]);
  const add = (name: string, ...shape: number[]): void => {
    shapes.set(`${name}.weight`, shape).set(`${name}.bias`, [shape[0]]);
  };
  add("bert.embeddings.LayerNorm", width);
  for (let index = 0; index < layers; index++) {
    const layer = `bert.encoder.layer.${index}`;
    add(`${layer}.attention.self.query`, width, width);
    add(`${layer}.attention.self.key`, width, width);
    add(`${layer}.attention.self.value`, width, width);
    add(`${layer}.attention.output.dense`, width, width);
    add(`${layer}.attention.output.LayerNorm`, width);
    add(`${layer}.intermediate.dense`, innerWidth, width);
    add(`${layer}.output.dense`, width, innerWidth);
    add(`${layer}.output.LayerNorm`, width);
  }
  add(`${HEAD}.transform.dense`, width, width);
  add(`${HEAD}.transform.LayerNorm`, width);
  return new Map([...shapes, [OUTPUT_BIAS, [vocabularySize]], ...(config.own ?? [])]);
}

const dense = ({ weights }: Bert, name: string, x: tf.Tensor): tf.Tensor =>
  affine(x, weights[`${name}.weight`], weights[`${name}.bias`]);

const norm = ({ weights }: Bert, name: string, x: tf.Tensor): tf.Tensor =>
  layerNorm(x, weights[`${name}.LayerNorm.weight`], weights[`${name}.LayerNorm.bias`]);

function embed(bert: Bert, { ids, positions }: BertTokens): tf.Tensor {
  const { config, weights, dropout } = bert;
  let x = lookUp(weights[WORD_EMBEDDINGS], ids).add(weights[TYPE_EMBEDDINGS]);
  if (config.positions) x = x.add(lookUp(weights[POSITION_EMBEDDINGS], positions));
  return dropout(norm(bert, "bert.embeddings", x)); // [tokens, width]
}

/** 0 between tokens of one word, and so low elsewhere that the softmax gives no weight there. */
function attentionMask(segments: tf.Tensor, heads: number): tf.Tensor {
  const apart = tf.notEqual(segments.expandDims(2), segments.expandDims(1));
  const mask = apart.cast("float32").mul(-1e9).expandDims(1);
  return mask.tile([1, heads, 1, 1]); // [rows, heads, rowLength, rowLength]
}

export function attention(
  query: tf.Tensor,
  key: tf.Tensor,
  value: tf.Tensor,
  mask: tf.Tensor,
  dropout: Dropout = noDropout,
): tf.Tensor {
  const scores = tf.matMul(query, key, false, true).mul(query.shape[3]! ** -0.5);
  return tf.matMul(dropout(tf.softmax(scores.add(mask))), value);
}

function selfAttention(bert: Bert, name: string, x: tf.Tensor, mask: tf.Tensor): tf.Tensor {
  const { config, dropout } = bert;
  const [rows, heads, rowLength] = mask.shape;
  const headWidth = config.width / heads;
  const [query, key, value] = ["query", "key", "value"].map((role) =>
    dense(bert, `${name}.${role}`, x)
      .reshape([rows, rowLength, heads, headWidth])
      .transpose([0, 2, 1, 3]),
  ); // each [rows, heads, rowLength, headWidth]
  const attended = expectShape(
    "attention",
    bert.attention(query, key, value, mask, dropout),
    value.shape,
  );
  return attended.transpose([0, 2, 1, 3]).reshape(x.shape); // [tokens, width]
}

/** With `only`, just those tokens go on after attention: from there, no token reads another. */
function encoderLayer(
  bert: Bert,
  index: number,
  x: tf.Tensor,
  mask: tf.Tensor,
  only?: tf.Tensor,
): tf.Tensor {
  const { dropout } = bert;
  const layer = `bert.encoder.layer.${index}`;
  const addAndNorm = (name: string, residual: tf.Tensor, update: tf.Tensor): tf.Tensor =>
    norm(bert, name, residual.add(dropout(dense(bert, `${name}.dense`, update))));

  let attended = selfAttention(bert, `${layer}.attention.self`, x, mask);
  if (only) [x, attended] = [lookUp(x, only), lookUp(attended, only)];
  x = addAndNorm(`${layer}.attention.output`, x, attended);
  const inner = gelu(dense(bert, `${layer}.intermediate.dense`, x)); // [tokens, innerWidth]
  return addAndNorm(`${layer}.output`, x, inner);
}

/** With `only`, the last state and the logits are of just those tokens. */
export function forward(tokens: BertTokens, bert: Bert, only?: tf.Tensor): ReturnType<Forward> {
  const { layers, heads } = bert.config;
  const mask = attentionMask(tokens.segments, heads);
  const states = [embed(bert, tokens)];
  for (let index = 0; index < layers; index++) {
    const isLast = index === layers - 1;
    states.push(encoderLayer(bert, index, states[index], mask, isLast ? only : undefined));
  }
  const top = gelu(dense(bert, `${HEAD}.transform.dense`, states[layers]));
  const x = norm(bert, `${HEAD}.transform`, top);
  return { states, logits: affine(x, bert.weights[WORD_EMBEDDINGS], bert.weights[OUTPUT_BIAS]) };
}

/** Runs a user's forward pass, or else the standard one. With `only`, gives just those logits. */
export function runModel(
  bert: Bert & Architecture,
  tokens: BertTokens,
  only?: tf.Tensor,
): ReturnType<Forward> {
  if (!bert.forward) return forward(tokens, bert, only);
  const { layers, width, vocabularySize } = bert.config;
  const { states, logits } = bert.forward(tokens, bert) ?? {};
  if (states?.length !== layers + 1) {
    throw new InputError(
      `Expected { states, logits } from forward, with ${layers + 1} states: the embedding layer's, then each layer's.`,
    );
  }
  for (const state of states) expectShape("forward's states", state, [tokens.ids.size, width]);
  expectShape("forward's logits", logits, [tokens.ids.size, vocabularySize]);
  return { states, logits: only ? lookUp(logits, only) : logits };
}

export function crossEntropy(logits: tf.Tensor, labels: tf.Tensor, shares: tf.Tensor): tf.Tensor {
  const wanted = tf.oneHot(labels, logits.shape[1]!).cast("float32").mul(shares.expandDims(1));
  return tf.logSoftmax(logits).mul(wanted).sum().neg();
}
