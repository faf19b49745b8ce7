// The second paper's Figure 1 and Table 1, by its own loop and stopping rule.
import { rowsByWord } from "../../lib/core/embeddings";
import {
  lexiconMethods,
  lexiconPreset,
  lexiconSetup,
  lexiconTrial,
} from "../../entries/experiments";
import type { LexiconLanguage, LexiconMethod, LexiconTrial } from "../../entries/experiments";
import { figure1Trial } from "../../lib/experiments/lexicon-runs";
import { ENGLISH } from "../../lib/experiments/lexicon-setups";
import { loadEmbeddings } from "../../entries/io";
import { selfLearn } from "../../entries/words";

const { solverOptions, extensionScales, similarityScales } = lexiconPreset("quick");
const EXACT = { ...solverOptions, solver: "exact" } as const;
/** From Finnish's collapsed start, the extension goes on gaining a little for hours. */
const MOST_ROUNDS = 1000;
const SCALES = { extension: extensionScales, similarity: similarityScales };

/** Keeps every word's translation rather than a score, so that any dictionary can test it. */
async function stored({ mapping, rounds }: LexiconTrial): Promise<object> {
  const rowOf = rowsByWord(mapping.target.words);
  const translations = (await mapping.lexicon()).map((entry) => rowOf.get(entry.target));
  return { ...mapping.training, history: undefined, rounds, translations };
}

export async function table1Run(run: {
  language: LexiconLanguage;
  method: LexiconMethod;
  seed: number;
}): Promise<object> {
  const setup = await lexiconSetup(run.language, { preset: "quick" });
  return stored(
    await lexiconTrial(setup, { ...EXACT, ...lexiconMethods[run.method], seed: run.seed }),
  );
}

/**
 * The four methods at the paper's size, by the shortlist solver. These vectors are not bundled, so it
 * also keeps their words: every target, and as many of the source as the `quick` preset has.
 */
export async function largeTable1({ language }: { language: LexiconLanguage }): Promise<object> {
  const limit = lexiconPreset("paper").words;
  const source = await loadEmbeddings(`${ENGLISH}-full`, { limit });
  const target = await loadEmbeddings(`${language}-full`, { limit });
  const sourceWords = source.words.slice(0, lexiconPreset("quick").words);
  const rowOf = rowsByWord(target.words);
  const runs = [];
  for (const [method, options] of Object.entries(lexiconMethods)) {
    const mapping = await selfLearn(source, target, { ...options, maxRounds: MOST_ROUNDS });
    const { history, ...training } = mapping.training;
    const translations = mapping.translateAll(sourceWords).map(([{ word }]) => rowOf.get(word));
    runs.push({ ...training, method, seed: 0, rounds: history.length, translations });
  }
  return { sourceWords, targetWords: target.words, runs };
}

export async function figure1Run(run: {
  language: LexiconLanguage;
  option: keyof typeof SCALES;
  point: number;
}): Promise<object> {
  const setup = await lexiconSetup(run.language, { sweep: true, preset: "quick" });
  const scale = SCALES[run.option][run.point];
  const trial = await figure1Trial(setup, { ...EXACT, [run.option]: scale });
  return { ...(await stored(trial)), scale, seeds: trial.seeds, seed: 0 };
}
