// BERT (Devlin et al. 2019), top to bottom, in plain tfjs. Weights have Hugging Face's names and
// shapes. A batch is `rows` rows of `rowLength` tokens, and a row holds several words.
import * as tf from "@tensorflow/tfjs";
import { noDropout, type Dropout } from "./dropout";
import { affine, gelu, layerNorm, lookUp } from "./layers";

export interface BertConfig {
  vocabularySize: number;
  /** The longest line, with its start and end. */
  maxPositions: number;
  layers: number;
  width: number;
  heads: number;
  innerWidth: number;
  /** False leaves the position embeddings at zero. */
  positions: boolean;
  dropout: number;
}

export type Weights = Record<string, tf.Tensor>;

export interface Bert {
  config: BertConfig;
  weights: Weights;
  dropout?: Dropout;
}

export interface Tokens {
  ids: tf.Tensor; // [tokens]
  positions: tf.Tensor; // [tokens]
  segments: tf.Tensor; // [rows, rowLength]
}

export const WORD_EMBEDDINGS = "bert.embeddings.word_embeddings.weight";
export const POSITION_EMBEDDINGS = "bert.embeddings.position_embeddings.weight";
const TYPE_EMBEDDINGS = "bert.embeddings.token_type_embeddings.weight";
const HEAD = "cls.predictions";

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
  return shapes.set(`${HEAD}.bias`, [vocabularySize]);
}

const dense = ({ weights }: Bert, name: string, x: tf.Tensor): tf.Tensor =>
  affine(x, weights[`${name}.weight`], weights[`${name}.bias`]);

const norm = ({ weights }: Bert, name: string, x: tf.Tensor): tf.Tensor =>
  layerNorm(x, weights[`${name}.LayerNorm.weight`], weights[`${name}.LayerNorm.bias`]);

function embed(bert: Bert, { ids, positions }: Tokens): tf.Tensor {
  const { config, weights, dropout = noDropout } = bert;
  let x = lookUp(weights[WORD_EMBEDDINGS], ids).add(weights[TYPE_EMBEDDINGS]);
  if (config.positions) x = x.add(lookUp(weights[POSITION_EMBEDDINGS], positions));
  return dropout(norm(bert, "bert.embeddings", x)); // [tokens, width]
}

/** 0 between tokens of one word, and so low elsewhere that the softmax gives no weight there. */
function attentionBias(segments: tf.Tensor, heads: number): tf.Tensor {
  const apart = tf.notEqual(segments.expandDims(2), segments.expandDims(1));
  const bias = apart.cast("float32").mul(-1e9).expandDims(1);
  return bias.tile([1, heads, 1, 1]); // [rows, heads, rowLength, rowLength]
}

function selfAttention(bert: Bert, name: string, x: tf.Tensor, bias: tf.Tensor): tf.Tensor {
  const { config, dropout = noDropout } = bert;
  const [rows, heads, rowLength] = bias.shape;
  const headWidth = config.width / heads;
  const [query, key, value] = ["query", "key", "value"].map((role) =>
    dense(bert, `${name}.${role}`, x)
      .reshape([rows, rowLength, heads, headWidth])
      .transpose([0, 2, 1, 3]),
  ); // each [rows, heads, rowLength, headWidth]
  const scores = tf.matMul(query, key, false, true).mul(headWidth ** -0.5);
  const attention = dropout(tf.softmax(scores.add(bias))); // [rows, heads, rowLength, rowLength]
  return tf.matMul(attention, value).transpose([0, 2, 1, 3]).reshape(x.shape); // [tokens, width]
}

/** With `only`, just those tokens go on after attention: from there, no token reads another. */
function encoderLayer(
  bert: Bert,
  index: number,
  x: tf.Tensor,
  bias: tf.Tensor,
  only?: tf.Tensor,
): tf.Tensor {
  const { dropout = noDropout } = bert;
  const layer = `bert.encoder.layer.${index}`;
  const addAndNorm = (name: string, residual: tf.Tensor, update: tf.Tensor): tf.Tensor =>
    norm(bert, name, residual.add(dropout(dense(bert, `${name}.dense`, update))));

  let attended = selfAttention(bert, `${layer}.attention.self`, x, bias);
  if (only) [x, attended] = [lookUp(x, only), lookUp(attended, only)];
  x = addAndNorm(`${layer}.attention.output`, x, attended);
  const inner = gelu(dense(bert, `${layer}.intermediate.dense`, x)); // [tokens, innerWidth]
  return addAndNorm(`${layer}.output`, x, inner);
}

/** The embedding layer's output, then each layer's: [tokens, width]. The last keeps `only`. */
export function hiddenStates(bert: Bert, tokens: Tokens, only?: tf.Tensor): tf.Tensor[] {
  const { layers, heads } = bert.config;
  const bias = attentionBias(tokens.segments, heads);
  const states = [embed(bert, tokens)];
  for (let index = 0; index < layers; index++) {
    const isLast = index === layers - 1;
    states.push(encoderLayer(bert, index, states[index], bias, isLast ? only : undefined));
  }
  return states;
}

/** Scores for what stood at each of `targets`, through the tied embeddings. */
export function logits(bert: Bert, tokens: Tokens, targets: tf.Tensor): tf.Tensor {
  const top = hiddenStates(bert, tokens, targets).at(-1)!; // [targets, width]
  const x = norm(bert, `${HEAD}.transform`, gelu(dense(bert, `${HEAD}.transform.dense`, top)));
  return affine(x, bert.weights[WORD_EMBEDDINGS], bert.weights[`${HEAD}.bias`]); // [targets, vocabulary]
}

/** The cross-entropy of `scores` [targets, vocabulary], weighted by `shares` [targets]. */
export function crossEntropy(scores: tf.Tensor, labels: tf.Tensor, shares: tf.Tensor): tf.Tensor {
  const wanted = tf.oneHot(labels, scores.shape[1]!).cast("float32").mul(shares.expandDims(1));
  return tf.logSoftmax(scores).mul(wanted).sum().neg();
}
