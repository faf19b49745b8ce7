// Where training starts: at random as BERT does, from a trained model, or at values of one's own.
import * as tf from "@tensorflow/tfjs";
import { InputError } from "../../core/errors";
import { notify } from "../../core/host";
import type { Random } from "../../core/random";
import type { CharBert } from "./char-bert";
import { OUTPUT_BIAS, WORD_EMBEDDINGS } from "./model";
import { initialParameters, INITIAL_SPREAD, weightsOf, type Weight } from "./parameters";
import { createEncoder, SPECIAL_TOKENS, type Language } from "./vocabulary";
import { fillRows, type WeightRow } from "./weight-rows";

type Model = Pick<CharBert, "config" | "languages" | "vocabulary" | "parameters">;

/** Where a run starts, as plain data. */
export interface Start {
  from?: Model;
  initialScale?: number | ((row: WeightRow) => number);
  weights?: [name: string, Weight][];
}

/** A checkpoint keeps the optimiser's state under "adam.", and an object lists numerals out of turn. */
const OWN_NAME = /^(?!adam\.)\p{L}/u;

/** The `weights` option as plain data, which a cache can name and a model can keep. */
export function plainWeights(given: Record<string, tf.Tensor | tf.TensorLike>): Start["weights"] {
  return Object.entries(given).map(([name, value]) => {
    if (!OWN_NAME.test(name)) {
      throw new InputError(`weights: a name starts with a letter, and not "adam.". Got "${name}".`);
    }
    const tensor = value instanceof tf.Tensor ? value : tf.tensor(value);
    const weight = { shape: tensor.shape, values: Float32Array.from(tensor.dataSync()) };
    if (tensor !== value) tensor.dispose();
    if (weight.values.length > 0 && weight.values.every(Number.isFinite)) return [name, weight];
    throw new InputError(`weights: expected one finite number or more for "${name}".`);
  });
}

/** For each language, the one of that name in `from`. Two of one name go in order. */
function namesakes(from: Model, languages: Language[]): (Language | undefined)[] {
  const left = [...from.languages];
  const found = languages.map(({ name }) => {
    const at = left.findIndex((one) => one.name === name);
    return at < 0 ? undefined : left.splice(at, 1)[0];
  });
  const names = (some: Language[]): string => some.map(({ name }) => `"${name}"`).join(" and ");
  const fresh = languages.filter((_, side) => !found[side]);
  if (fresh.length === languages.length) {
    throw new InputError(
      `trainCharBert: the model in "from" knows ${names(left)}, and this text has ${names(fresh)}. To add a language, give it with one that the model knows. To go on with one, give its corpus the same name.`,
    );
  }
  if (left.length > 0 && fresh.length > 0)
    notify(`${names(fresh)} starts anew, in place of ${names(left)}.`);
  return found;
}

/** The id in `from` of each token that it knows: the special ones, and the letters of its languages. */
function knownTokens(from: Model, languages: Language[]): Map<string, number> {
  const encode = createEncoder(from.vocabulary);
  const known = new Map(SPECIAL_TOKENS.map((token, id) => [token, id]));
  namesakes(from, languages).forEach((before, side) => {
    for (const [letter, tokens] of languages[side].spelling) {
      const ids = encode(before?.spelling.get(letter) ?? []);
      if (ids.length === tokens.length) tokens.forEach((token, at) => known.set(token, ids[at]));
    }
  });
  return known;
}

/** Overwrites a new model with a trained one. A new token keeps its noise, around the mean letter. */
function inherit(model: Model, from: Model): void {
  const [trained, known] = [weightsOf(from), knownTokens(from, model.languages)];
  for (const [name, { shape, values }] of weightsOf(model)) {
    const old = trained.get(name)?.values;
    if (!old) continue;
    if (name !== WORD_EMBEDDINGS && name !== OUTPUT_BIAS) {
      // The table of positions is as long as the longest word.
      values.set(old.subarray(0, values.length));
      continue;
    }
    const width = shape[1] ?? 1;
    const letters = old.subarray(SPECIAL_TOKENS.length * width);
    const mean = new Float32Array(width);
    letters.forEach((value, at) => (mean[at % width] += (value * width) / letters.length));
    model.vocabulary.forEach((token, row) => {
      const [id, own] = [known.get(token), values.subarray(row * width, (row + 1) * width)];
      if (id === undefined) mean.forEach((value, at) => (own[at] += value));
      else own.set(old.subarray(id * width, (id + 1) * width));
    });
  }
}

export function firstParameters(
  described: Omit<Model, "parameters">,
  { from, initialScale = INITIAL_SPREAD, weights = [] }: Start,
  random: Random,
): Float32Array {
  const scales = (scaleOf: (row: WeightRow) => number): Float32Array =>
    fillRows(described, (row) => {
      const scale = scaleOf(row);
      if (scale >= 0) return scale;
      throw new InputError(`initialScale: expected 0 or more for ${row.name}, got ${scale}.`);
    });
  const spread = typeof initialScale === "number" ? initialScale : scales(initialScale);
  const model = { ...described, parameters: initialParameters(described.config, random, spread) };
  if (from) inherit(model, from);
  const slots = weightsOf(model);
  for (const [name, { shape, values }] of weights) {
    const slot = slots.get(name)!;
    if (!tf.util.arraysEqual(shape, slot.shape)) {
      throw new InputError(`weights: expected [${slot.shape}] for "${name}", got [${shape}].`);
    }
    slot.values.set(values);
  }
  return model.parameters;
}
