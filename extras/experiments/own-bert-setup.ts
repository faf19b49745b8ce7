import { bertPreset, type BertPreset } from "../../lib/experiments/bert-presets";
import {
  bertSetup as bundledSetup,
  isBundled,
  type BertLanguages,
  type BertSetup,
} from "../../lib/experiments/bert-setups";
import { loadCorpus } from "../readers/load-corpus";

/** As `bertSetup` of `ortholab/papers`, but a language may also be any file that `loadCorpus` reads. */
export async function bertSetup(
  languages: BertLanguages,
  preset: BertPreset = bertPreset(),
): Promise<BertSetup> {
  const loaded = [];
  for (const one of [languages].flat()) {
    const isFile = typeof one === "string" && !isBundled(one);
    loaded.push(isFile ? await loadCorpus(one, { lowerCase: preset.lowerCase }) : one);
  }
  return bundledSetup(Array.isArray(languages) ? loaded : loaded[0], preset);
}
