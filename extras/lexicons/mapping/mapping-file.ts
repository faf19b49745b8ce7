// A safetensors file. Its metadata holds the mapping as JSON, with each array of numbers replaced
// by the name of a tensor, so a new kind of transform or retrieval needs no new version.
import { readFile } from "node:fs/promises";
import { gunzipSync } from "node:zlib";
import { z } from "zod";
import {
  checksum,
  decodeSafetensors,
  encodeSafetensors,
  type StoredTensor,
} from "../../../lib/io/formats/safetensors";
import { InputError } from "../../../lib/core/errors";
import { parseOptions } from "../../../lib/core/options";
import { writeOutput, type OutputForm } from "../../../lib/core/outputs";
import { featuresSchema } from "../own-features";
import type { OwnFeatures, Reranker } from "../reranker";
import { createMapping, type Mapping, type MappingParts } from "./mapping";
import { upgradeReranker } from "./older-rerankers";
import { checkGiven, describeFeatures, warnOfChanges, type SavedFeatures } from "./saved-features";

type SavedParts = MappingParts & { ownFeatures?: SavedFeatures };

const FORMAT = "ortholab-mapping";
export const MAPPING_FORM: OutputForm = { start: /^.{1,8}\{"__metadata__":\{"format":"ortholab-/s };
/** 2 adds corrections, and 2 and 3 add rules of the reranker that an older reader would leave out. */
const VERSION = 3;
/** Only for a reranker with features of the user's, whose weights an older reader would misread. */
const WITH_FEATURES = 4;
/** Node reads no larger file in one call. */
const MAX_BYTES = 2 ** 31 - 1;
/** No safetensors file starts so, for its first number is a multiple of 8. */
const GZIP = Buffer.from([0x1f, 0x8b, 0x08]);

/**
 * Saves all that translating needs, both vocabularies' vectors included. A `RetrievalRule` is refused.
 * Of a reranker's own `features` it saves the weights, and `loadMapping` asks for the functions again.
 */
export async function saveMapping(path: string, mapping: Mapping): Promise<void> {
  const { source, target, transforms, retrieval, training, corrections } = mapping;
  if (retrieval.kind === "rule") {
    throw new InputError(
      'saveMapping: a "retrieval" function cannot be saved. Save the rest, which is ' +
        'await createMapping({ ...mapping, retrieval: { kind: "dot" } }), and give the function ' +
        "to createMapping again after loadMapping.",
    );
  }
  const tensors = new Map<string, StoredTensor>();
  const ownFeatures = describeFeatures(mapping);
  const parts: SavedParts = {
    source,
    target,
    transforms,
    retrieval,
    training,
    corrections,
    ownFeatures,
  };
  const description = JSON.stringify(parts, (key, value: unknown) => {
    if (!ArrayBuffer.isView(value)) return value;
    if (!(value instanceof Float32Array)) {
      throw new InputError(`saveMapping: "${key}" should be a Float32Array or a plain array.`);
    }
    const name = `${tensors.size}.${key}`;
    tensors.set(name, { shape: [value.length], values: value });
    return { $tensor: name };
  });
  const metadata = {
    format: FORMAT,
    version: String(ownFeatures ? WITH_FEATURES : VERSION),
    mapping: description,
    checksum: checksum(description, tensors),
  };
  const chunks = encodeSafetensors({ metadata, tensors });
  const bytes = chunks.reduce((sum, chunk) => sum + chunk.length, 0);
  if (bytes > MAX_BYTES) {
    throw new InputError(
      `saveMapping: the file would take ${(bytes / 2 ** 30).toFixed(1)} GiB, over the limit of 2. ` +
        "Use fewer words, or export the mapped vectors.",
    );
  }
  await writeOutput(path, chunks, MAPPING_FORM);
}

function decodeMapping(file: Buffer): SavedParts {
  const { metadata, tensors } = decodeSafetensors(file);
  if (metadata.format !== FORMAT) throw new Error("it is not a mapping saved by ortholab");
  if (Number(metadata.version) > WITH_FEATURES) {
    throw new Error(
      `it has format ${metadata.version}, and this ortholab reads up to ${WITH_FEATURES}. Upgrade ortholab`,
    );
  }
  if (metadata.checksum !== checksum(metadata.mapping, tensors)) {
    throw new Error("it is damaged, for its checksum does not match");
  }
  const parts = JSON.parse(metadata.mapping, (_, value) =>
    typeof value?.$tensor === "string" ? tensors.get(value.$tensor)!.values : value,
  );
  const isOlder = Number(metadata.version) < 3 && parts.retrieval?.kind === "rerank";
  return isOlder ? { ...parts, retrieval: upgradeReranker(parts.retrieval) } : parts;
}

async function readParts(path: string): Promise<SavedParts> {
  try {
    const file = await readFile(path);
    return decodeMapping(file.subarray(0, GZIP.length).equals(GZIP) ? gunzipSync(file) : file);
  } catch (cause) {
    throw new InputError(`Cannot open the mapping ${path}: ${(cause as Error).message}.`, {
      cause,
    });
  }
}

const loadingSchema = z.strictObject({ features: featuresSchema.default({}) });

/**
 * Opens what `saveMapping` wrote. A damaged file, or one of a newer format, is refused. So is one whose
 * reranker had `features` of your own, unless they are given again.
 */
export async function loadMapping(
  path: string,
  options: { features?: OwnFeatures } = {},
): Promise<Mapping> {
  const { features } = parseOptions("loadMapping", loadingSchema, options);
  const { ownFeatures, ...parts } = await readParts(path);
  checkGiven(path, ownFeatures ?? {}, features);
  if (!ownFeatures) return createMapping(parts);
  const mapping = await createMapping({
    ...parts,
    retrieval: { ...(parts.retrieval as Reranker), features },
  });
  warnOfChanges(ownFeatures, mapping);
  return mapping;
}
