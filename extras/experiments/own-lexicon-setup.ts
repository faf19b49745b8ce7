// The second paper's set-ups, for which a part may also be any file that the loaders read.
import { existsSync } from "node:fs";
import * as papers from "../../lib/experiments";
import { checkedData, type LexiconData } from "../../lib/experiments/lexicon-data";
import { namesOf } from "../../lib/io/datasets/catalogue";
import type { SelfLearnOptions } from "../../lib/words/self-learning";
import { loadDictionary } from "../readers/load-dictionary";
import { loadEmbeddings } from "../readers/load-embeddings";

async function withFilesRead(
  language: string | LexiconData,
  preset?: papers.PresetName,
): Promise<string | LexiconData> {
  if (typeof language === "string") return language;
  const data = { ...checkedData(language) };
  const isFile = (kind: "vectors" | "dictionary", part: unknown): part is string =>
    typeof part === "string" && !namesOf(kind).includes(part) && existsSync(part);
  for (const name of ["dictionary", "test"] as const) {
    const part = data[name];
    if (isFile("dictionary", part)) data[name] = await loadDictionary(part);
  }
  const limit = papers.lexiconPreset(preset).words;
  for (const name of ["source", "target"] as const) {
    const part = data[name];
    if (isFile("vectors", part)) data[name] = await loadEmbeddings(part, { limit });
  }
  return data;
}

/**
 * Loads English and a `language` at the size of `lexiconPreset()`: "de", "it", "fi", "el" or, once it is
 * fetched, "ru". Or loads any pair from files or data of your own. With `sweep` (default: false), at the
 * smaller size of the sweeps. `preset` names another preset than the present one.
 */
export async function lexiconSetup(
  language: string | LexiconData,
  options: { sweep?: boolean; preset?: papers.PresetName } = {},
): Promise<papers.LexiconSetup> {
  return papers.lexiconSetup(await withFilesRead(language, options.preset), options);
}

/**
 * The four methods of the second paper's Table 1, each by the exact loop from several starts. These are
 * the recorded runs. Given `options` for `selfLearn`, another language or files of your own, or under
 * the `paper` preset, they are made here.
 */
export async function table1Runs(
  language: string | LexiconData,
  options?: SelfLearnOptions,
): Promise<papers.Table1Runs> {
  return papers.table1Runs(await withFilesRead(language), options);
}

/** As `table1Runs`, for the sweeps of the two scales in the second paper's Figure 1. */
export async function figure1Runs(
  language: string | LexiconData,
  options?: SelfLearnOptions,
): Promise<papers.Figure1Runs> {
  return papers.figure1Runs(await withFilesRead(language), options);
}
