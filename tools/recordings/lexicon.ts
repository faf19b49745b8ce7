// The second paper's Figure 1 and Table 1, by its own loop and stopping rule.
import { rowsByWord } from "../../lib/core/embeddings";
import { figure1Run } from "../../lib/experiments/figure-1";
import { lexiconPreset } from "../../lib/experiments/lexicon-presets";
import type { LexiconLanguage, LexiconMethod } from "../../lib/experiments/lexicon-published";
import { lexiconSetup } from "../../lib/experiments/lexicon-setups";
import { METHODS, table1Run } from "../../lib/experiments/table-1";
import type { LearnedMapping } from "../../lib/words/self-learning";
import { fullVectors, MOST_ROUNDS } from "./paper-test";

const quick = lexiconPreset("quick");
const EXACT = { ...quick.solverOptions, solver: "exact" } as const;
const SCALES = { extension: quick.extensionScales, similarity: quick.similarityScales };

function stored(mapping: LearnedMapping, words = mapping.source.words): object {
  const { history, ...training } = mapping.training;
  const rowOf = rowsByWord(mapping.target.words);
  const translations = mapping.translateAll(words).map(([{ word }]) => rowOf.get(word));
  return { ...training, rounds: history.length, translations };
}

export async function recordTable1(run: {
  language: LexiconLanguage;
  method: LexiconMethod;
  seed: number;
}): Promise<object> {
  const setup = await lexiconSetup(run.language, { preset: "quick" });
  return stored(await table1Run(setup, run.method, { ...EXACT, seed: run.seed }));
}

/**
 * The four methods at the paper's size, by the shortlist solver. These vectors are not bundled, so it
 * also keeps their words: every target, and as many of the source as the `quick` preset has.
 */
export async function recordLargeTable1(run: { language: LexiconLanguage }): Promise<object> {
  const { source, target } = await fullVectors(run.language);
  const setup = { source, target, options: { maxRounds: MOST_ROUNDS } };
  const sourceWords = source.words.slice(0, quick.words);
  const runs = [];
  for (const method of METHODS) {
    runs.push({ method, seed: 0, ...stored(await table1Run(setup, method), sourceWords) });
  }
  return { sourceWords, targetWords: target.words, runs };
}

export async function recordFigure1(run: {
  language: LexiconLanguage;
  option: keyof typeof SCALES;
  point: number;
}): Promise<object> {
  const setup = await lexiconSetup(run.language, { sweep: true, preset: "quick" });
  const scale = SCALES[run.option][run.point];
  const mapping = await figure1Run(setup, { option: run.option, scale }, EXACT);
  return { ...stored(mapping), scale, seeds: mapping.seeds, seed: 0 };
}
