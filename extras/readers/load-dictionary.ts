import { z } from "zod";
import { InputError } from "../../lib/core/errors";
import { notify, type TaskOptions } from "../../lib/core/host";
import type { Dictionary } from "../../lib/core/language-data";
import { parseOptions, taskOptions } from "../../lib/core/options";
import { DICTIONARY_PARTS, namesOf, type DictionaryPart } from "../../lib/io/datasets/catalogue";
import { loadNamedDictionary } from "../../lib/io/named-data";
import { OTHER_COLUMNS } from "./columns";
import { readDictionary } from "./dictionary-file";
import { isDataName } from "./locate";

/** What a column of a dictionary holds. Only "source" and "target" are read. */
export type DictionaryColumn =
  "source" | "target" | "count" | "rank" | "score" | "tag" | "language" | "skip";

/** How `loadDictionary` reads a file. */
export interface DictionaryOptions extends TaskOptions {
  /** Default: "utf-8". */
  encoding?: string;
  /** The columns in order, such as ["score", "target", "source"]. Default: told from the file. */
  columns?: readonly DictionaryColumn[];
  /** For names: read "Smith, John" as one entry, and not as two translations. Default: false. */
  wholeCells?: boolean;
}

const SIDES = ["source", "target"] as const;

const schema = taskOptions.extend({
  encoding: z.string().optional(),
  wholeCells: z.boolean().optional(),
  columns: z
    .array(z.enum([...SIDES, ...OTHER_COLUMNS]))
    .refine(
      (names) => SIDES.every((side) => names.filter((name) => name === side).length === 1),
      'expected "source" and "target", once each',
    )
    .optional(),
});

/**
 * Reads the "dev" or "test" part of a named dictionary (bundled: en-de, en-el, en-fi, en-it), or a
 * file with a word and its translations on each line. Gives [source, target] pairs, without
 * repeats and in their own letter case. See docs/formats.md.
 */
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
  const names = namesOf("dictionary");
  if (part && !names.includes(source)) {
    throw new InputError(
      `Only a named dictionary has a "${part}" part, and "${source}" is none of: ${names.join(", ")}.`,
    );
  }
  if (part || isDataName("dictionary", source)) return loadNamedDictionary(source, part!);
  const { dictionary, format } = await readDictionary(source, options);
  notify(`Read ${source} as ${format}: ${dictionary.length} pairs.`);
  return dictionary;
}
