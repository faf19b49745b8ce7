// The second paper's Table 1, by its own loop and stopping rule, from several starts.
import { rowsByWord } from "../../lib/core/embeddings";
import { lexiconMethods, lexiconSetup } from "../../lib/experiments";
import type { LexiconLanguage, LexiconMethod } from "../../lib/experiments";
import { numerals, resampleSeeds, selfLearn } from "../../lib/words";

interface Options {
  language: LexiconLanguage;
  method: LexiconMethod;
  seed: number;
}

/** Keeps every word's translation rather than a score, so that any dictionary can test it. */
export async function exactRun({ language, method, seed }: Options): Promise<object> {
  const { source, target } = await lexiconSetup(language, { preset: "quick" });
  const mapping = await selfLearn(source, target, {
    ...lexiconMethods[method],
    seeds: resampleSeeds(numerals(source, target), seed),
    seed,
    solver: "exact",
  });
  const { history, ...training } = mapping.training;
  const rowOf = rowsByWord(target.words);
  const translations = (await mapping.lexicon()).map((entry) => rowOf.get(entry.target));
  return { ...training, rounds: history.length, translations };
}
