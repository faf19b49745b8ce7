import { z } from "zod";
import { InputError } from "../core/errors";
import type { TaskOptions } from "../core/host";
import type { Dictionary } from "../core/language-data";
import { parseOptions, taskOptions } from "../core/options";
import { DICTIONARY_PARTS, locate, type DictionaryPart } from "./datasets/catalogue";
import { readDictionary } from "./formats/dictionary-file";

export interface DictionaryOptions extends TaskOptions {
  /** Default: "utf-8". */
  encoding?: string;
}

const schema = taskOptions.extend({ encoding: z.string().optional() });

/** Reads the "dev" or "test" part of a named dictionary, or a file with a word pair on each line. */
export async function loadDictionary(
  source: string,
  partOrOptions: DictionaryPart | DictionaryOptions = {},
): Promise<Dictionary> {
  const [part, options] =
    typeof partOrOptions === "string" ? [partOrOptions, {}] : [undefined, partOrOptions];
  if (part !== undefined && !DICTIONARY_PARTS.includes(part)) {
    throw new InputError(`loadDictionary: expected the part "dev" or "test", got "${part}".`);
  }
  parseOptions("loadDictionary", schema, options);
  return readDictionary(locate("dictionary", source, part), options);
}
