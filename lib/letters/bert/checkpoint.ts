// A checkpoint is a folder that Hugging Face opens. model.safetensors alone holds all that we read
// back, so that one rename replaces a checkpoint and no kill can leave half of each of two.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { InputError } from "../../core/errors";
import { writeAtomically } from "../../core/files";
import { startEngine } from "../../engine/backend";
import type { CharBert } from "./char-bert";
import { LAYER_NORM_EPSILON } from "./layers";
import type { BertConfig } from "./model";
import { INITIAL_SPREAD, parameterCount, slotsOf } from "./parameters";
import { checksum, decodeSafetensors, encodeSafetensors } from "../../io/formats/safetensors";
import { PAD } from "./vocabulary";

const FORMAT_VERSION = 1;
export const MODEL_FILE = "model.safetensors";

/** What an unfinished run needs, beside its model, to go on as if it had never stopped. */
export interface Unfinished {
  step: number;
  /** Of the steps since the curve's last point. */
  losses: number[];
  mean: Float32Array;
  square: Float32Array;
}

export interface Checkpoint {
  model: CharBert;
  unfinished?: Unfinished;
}

/** A model's weights under Hugging Face's names. The values are views, not copies. */
export function weightsOf(model: CharBert): Map<string, { shape: number[]; values: Float32Array }> {
  return new Map(
    slotsOf(model.config).map(({ name, shape, start, size }) => [
      name,
      { shape, values: model.parameters.subarray(start, start + size) },
    ]),
  );
}

export function huggingFaceConfig(config: BertConfig): object {
  return {
    ortholab_format_version: FORMAT_VERSION,
    architectures: ["BertForMaskedLM"],
    model_type: "bert",
    vocab_size: config.vocabularySize,
    max_position_embeddings: config.maxPositions,
    num_hidden_layers: config.layers,
    hidden_size: config.width,
    num_attention_heads: config.heads,
    intermediate_size: config.innerWidth,
    hidden_dropout_prob: config.dropout,
    attention_probs_dropout_prob: config.dropout,
    hidden_act: "gelu",
    layer_norm_eps: LAYER_NORM_EPSILON,
    initializer_range: INITIAL_SPREAD,
    type_vocab_size: 1,
    pad_token_id: PAD,
    tie_word_embeddings: true,
  };
}

export async function writeCheckpoint(folder: string, saved: Checkpoint): Promise<void> {
  const { config, vocabulary, curve, evaluations } = saved.model;
  const { mean, square, ...progress } = saved.unfinished ?? {};
  const tensors = weightsOf(saved.model);
  if (mean && square) {
    tensors.set("adam.mean", { shape: [mean.length], values: mean });
    tensors.set("adam.square", { shape: [square.length], values: square });
  }
  const languages = saved.model.languages.map(({ name, spelling }) => [name, [...spelling]]);
  const model = JSON.stringify({ config, languages, vocabulary, curve, evaluations, progress });
  const version = String(FORMAT_VERSION);
  const metadata = { format: "pt", version, model, checksum: checksum(model, tensors) };
  await writeAtomically(join(folder, MODEL_FILE), encodeSafetensors({ metadata, tensors }));
  const configText = JSON.stringify(huggingFaceConfig(config), null, 2);
  await writeAtomically(join(folder, "config.json"), `${configText}\n`);
  await writeAtomically(join(folder, "vocab.txt"), `${vocabulary.join("\n")}\n`);
}

function decodeCheckpoint(file: Buffer): Checkpoint {
  const { metadata, tensors } = decodeSafetensors(file);
  if (Number(metadata.version) > FORMAT_VERSION) {
    throw new Error(
      `it has format ${metadata.version}, and this ortholab reads up to ${FORMAT_VERSION}. Upgrade ortholab`,
    );
  }
  if (!metadata.model) throw new Error("it was not saved by ortholab");
  if (metadata.checksum !== checksum(metadata.model, tensors)) {
    throw new Error("it is damaged, for its checksum does not match");
  }
  const { progress, ...described } = JSON.parse(metadata.model);
  const languages = described.languages.map(([name, spelling]: [string, [string, string[]][]]) => ({
    name,
    spelling: new Map(spelling),
  }));
  const parameters = new Float32Array(parameterCount(described.config));
  for (const { name, start } of slotsOf(described.config)) {
    if (!tensors.has(name)) throw new Error(`it lacks the weight ${name}`);
    parameters.set(tensors.get(name)!.values, start);
  }
  const [mean, square] = ["adam.mean", "adam.square"].map((name) => tensors.get(name)?.values);
  const model = { ...described, languages, parameters };
  return { model, unfinished: mean && { ...progress, mean, square } };
}

export async function readCheckpoint(folder: string): Promise<Checkpoint> {
  const path = join(folder, MODEL_FILE);
  try {
    return decodeCheckpoint(await readFile(path));
  } catch (cause) {
    throw new InputError(`Cannot open the model ${path}: ${(cause as Error).message}.`, { cause });
  }
}

/** Saves a model in a folder that `BertForMaskedLM.from_pretrained` also opens. */
export function saveCharBert(folder: string, model: CharBert): Promise<void> {
  return writeCheckpoint(folder, { model });
}

export async function loadCharBert(folder: string): Promise<CharBert> {
  await startEngine();
  return (await readCheckpoint(folder)).model;
}
