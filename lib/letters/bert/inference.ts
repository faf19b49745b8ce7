import * as tf from "@tensorflow/tfjs";
import { InputError } from "../../core/errors";
import { checkArchitecture, type CharBert } from "./char-bert";
import { runModel, WORD_EMBEDDINGS, type Bert } from "./model";
import { layOut, framedLength, type PackedWords } from "./packing";
import { assemble } from "./parameters";
import { tokenTensors } from "./training-step";
import { createEncoder, languageOn, MASK, tokenize, tokensOf, type Side } from "./vocabulary";

/**
 * Where to read a vector: 0 is the embedding layer's output, and 1 the first layer's. "table" is
 * the embedding table, before positions and normalisation. "mean" averages layers 1 and up.
 */
export type Layer = number | "table" | "mean";

function oneWordARow({ config }: CharBert, words: number[][]): PackedWords {
  const rowLength = Math.max(...words.map(framedLength));
  if (rowLength > config.maxPositions) {
    const limit = config.maxPositions - 2;
    throw new InputError(`This model reads words of up to ${limit} tokens, not ${rowLength - 2}.`);
  }
  return layOut(
    words.map((word) => [word]),
    rowLength,
  );
}

/**
 * A model with its weights as tensors, as a forward pass takes it. They are yours to free, with
 * tf.tidy or tf.dispose.
 */
export function bertTensors(model: CharBert): Bert {
  checkArchitecture(model);
  const parameters = tf.tensor1d(model.parameters);
  const bert = assemble(model.config, parameters, model);
  parameters.dispose();
  return bert;
}

/** For each word, given as tokens, a vector for its start, each token, and its end. */
export function tokenVectors(model: CharBert, words: string[][], layer: Layer): number[][][] {
  const { layers } = model.config;
  if (![...Array(layers + 1).keys(), "table", "mean"].includes(layer)) {
    throw new InputError(`layer must be 0 to ${layers}, "table" or "mean", got ${layer}.`);
  }
  const packed = oneWordARow(model, words.map(createEncoder(model.vocabulary)));
  const rows = tf.tidy(() => {
    const [bert, tokens] = [bertTensors(model), tokenTensors(packed)];
    if (layer === "table") return bert.weights[WORD_EMBEDDINGS].gather(tokens.ids).arraySync();
    const { states } = runModel(bert, tokens);
    return (layer === "mean" ? tf.stack(states.slice(1)).mean(0) : states[layer]).arraySync();
  }) as number[][];
  return packed.placed.map(({ word, at }) => rows.slice(at - 1, at + word.length + 1));
}

/** The logits for a [MASK] between two runs of ids. */
export function maskLogits(model: CharBert, before: number[], after: number[]): tf.Tensor {
  const tokens = tokenTensors(oneWordARow(model, [[...before, MASK, ...after]]));
  return runModel(bertTensors(model), tokens, tf.tensor1d([before.length + 1], "int32")).logits;
}

/**
 * The model's guesses, likeliest first, for the one "_" in a word such as "parl_ament".
 * Default `side`: "source".
 */
export function fillMask(
  model: CharBert,
  word: string,
  { side = "source" }: { side?: Side } = {},
): { token: string; probability: number }[] {
  const parts = word.split("_");
  if (parts.length !== 2) throw new InputError(`Expected one "_" in the word, got "${word}".`);
  const encode = createEncoder(model.vocabulary);
  const language = languageOn(model, side);
  const [before, after] = parts.map((part) => encode(tokenize(language, part)));
  const tokens = model.apart ? [...tokensOf(language)] : model.vocabulary;
  const probabilities = tf.tidy(() => [
    ...maskLogits(model, before, after).gather(encode(tokens), 1).softmax().dataSync(),
  ]);
  return tokens
    .map((token, at) => ({ token, probability: probabilities[at] }))
    .sort((a, b) => b.probability - a.probability);
}
