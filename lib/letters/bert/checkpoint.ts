// A checkpoint is a folder that Hugging Face opens. model.safetensors alone holds all that we read
// back, so that one rename replaces a checkpoint and no kill can leave half of each of two.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import * as tf from "@tensorflow/tfjs";
import { InputError } from "../../core/errors";
import { writeAtomically, type Content } from "../../core/files";
import { checkOutput, writeOutput } from "../../core/outputs";
import { warn } from "../../core/host";
import { startEngine } from "../../engine/backend";
import { checksum, decodeSafetensors, encodeSafetensors } from "../../io/formats/safetensors";
import { customParts, withArchitecture, type CharBert } from "./char-bert";
import { addUnknownRow, huggingFaceFiles } from "./hugging-face";
import { maskLogits } from "./inference";
import type { Architecture } from "./model";
import { parameterCount, slotsOf, weightsOf } from "./parameters";

// Format 2 adds a row for [UNK], and names the parts that are not the standard ones.
const FORMAT_VERSION = 2;
const PROBE_TOLERANCE = 1e-3;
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
  /** What a custom architecture made of one word, by which to recognise it again. */
  probe?: number[];
}

function filesOf(saved: Checkpoint): [name: string, content: Content][] {
  const { config, vocabulary, apart, curve, evaluations, provenance } = saved.model;
  const { mean, square, ...progress } = saved.unfinished ?? {};
  const tensors = weightsOf(saved.model);
  addUnknownRow(tensors, vocabulary);
  if (mean && square) {
    tensors.set("adam.mean", { shape: [mean.length], values: mean });
    tensors.set("adam.square", { shape: [square.length], values: square });
  }
  const languages = saved.model.languages.map(({ name, spelling }) => [name, [...spelling]]);
  const custom = customParts(saved.model);
  const own = custom.length > 0 && { custom, probe: saved.probe };
  const model = JSON.stringify({
    config,
    languages,
    vocabulary,
    apart,
    curve,
    evaluations,
    provenance,
    progress,
    ...own,
  });
  const version = String(FORMAT_VERSION);
  const metadata = { format: "pt", version, model, checksum: checksum(model, tensors) };
  return [
    [MODEL_FILE, encodeSafetensors({ metadata, tensors })],
    ...Object.entries(huggingFaceFiles(saved.model, FORMAT_VERSION)),
  ];
}

export async function writeCheckpoint(folder: string, saved: Checkpoint): Promise<void> {
  for (const [name, content] of filesOf(saved)) await writeAtomically(join(folder, name), content);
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
  const { progress, probe, ...described } = JSON.parse(metadata.model);
  const languages = described.languages.map(([name, spelling]: [string, [string, string[]][]]) => ({
    name,
    spelling: new Map(spelling),
  }));
  const parameters = new Float32Array(parameterCount(described.config));
  for (const { name, start, size } of slotsOf(described.config)) {
    if (!tensors.has(name)) throw new Error(`it lacks the weight ${name}`);
    parameters.set(tensors.get(name)!.values.subarray(0, size), start);
  }
  const [mean, square] = ["adam.mean", "adam.square"].map((name) => tensors.get(name)?.values);
  const model = { ...described, languages, parameters };
  return { model, probe, unfinished: mean && { ...progress, mean, square } };
}

export async function readCheckpoint(folder: string): Promise<Checkpoint> {
  const path = join(folder, MODEL_FILE);
  try {
    return decodeCheckpoint(await readFile(path));
  } catch (cause) {
    throw new InputError(`Cannot open the model ${path}: ${(cause as Error).message}.`, { cause });
  }
}

function probeOf(model: CharBert): number[] {
  const ids = [...model.vocabulary.keys()].reverse().slice(0, model.config.maxPositions - 3);
  return tf.tidy(() => [...maskLogits(model, ids, []).dataSync()]);
}

/**
 * Saves a model in a folder that Hugging Face's `AutoModelForMaskedLM` and `AutoTokenizer` also open.
 * That tokenizer splits a word into letters; write a fake language's tokens with spaces between them.
 * It reads any other letter as [UNK], which is added last, is untrained, and is never predicted.
 * An `attention` or `forward` of your own is not saved: `loadCharBert` asks for it, and
 * `AutoModelForMaskedLM` refuses the folder.
 */
export async function saveCharBert(folder: string, model: CharBert): Promise<void> {
  const isCustom = customParts(model).length > 0;
  if (isCustom) await startEngine();
  const files = filesOf({ model, probe: isCustom ? probeOf(model) : undefined });
  // All are checked first, or a refusal would leave the files of two models.
  for (const [name] of files) await checkOutput(join(folder, name));
  for (const [name, content] of files) await writeOutput(join(folder, name), content);
}

/**
 * Opens a model that `saveCharBert` wrote. If it was trained with an `attention` or `forward` of your
 * own, pass the same again. You are warned if they compute something else than when it was saved.
 */
export async function loadCharBert(folder: string, own: Architecture = {}): Promise<CharBert> {
  await startEngine();
  const { model: saved, probe = [] } = await readCheckpoint(folder);
  const needed = customParts(saved).join(", ");
  if (needed !== customParts(own).join(", ")) {
    throw new InputError(
      needed
        ? `The model in ${folder} has its own architecture. Open it with loadCharBert(folder, { ${needed} }), giving the functions that trained it.`
        : `The model in ${folder} has the standard architecture. Open it with loadCharBert(folder).`,
    );
  }
  const model = withArchitecture(saved, own);
  const now = probe.length > 0 ? probeOf(model) : [];
  if (!probe.every((logit, id) => Math.abs(logit - now[id]) < PROBE_TOLERANCE)) {
    warn(
      `With this { ${needed} }, the model in ${folder} does not predict what it did when saved.`,
    );
  }
  return model;
}
