// The second paper's constants and their rivals, each from several starts.
import { rowsByWord } from "../../lib/core/embeddings";
import type { LexiconLanguage } from "../../lib/experiments/lexicon-published";
import { lexiconRun } from "../../lib/experiments/lexicon-runs";
import { lexiconSetup, type LexiconSetup } from "../../lib/experiments/lexicon-setups";
import { letterMap } from "../../lib/words/paper/letter-map";

/** Figure 1 shows the larger values of c_e far behind. As c_s shrinks, its run becomes the baseline. */
export const SETTINGS = {
  baseline: {},
  "extension-millionth": { extension: 1e-6 },
  "extension-sixteenth": { extension: 1 / 16 },
  "extension-eighth": { extension: 1 / 8 },
  "similarity-quarter": { similarity: 1 / 4 },
  "similarity-half": { similarity: 1 / 2 },
  "similarity-one": { similarity: 1 },
  "similarity-one-k2": { similarity: 1, k: 2 },
  "similarity-two": { similarity: 2 },
};

const LETTERS = "abcdefghijklmnopqrstuvwxyz";
const ACCENTED = { de: "äöüß", it: "àèéìòù", fi: "äö" };
const setups: Partial<Record<LexiconLanguage, LexiconSetup>> = {};

export async function recordScale(run: {
  language: LexiconLanguage;
  setting: keyof typeof SETTINGS;
  seed: number;
}): Promise<object> {
  const { language, setting, seed } = run;
  const setup = (setups[language] ??= await lexiconSetup(language, {
    sweep: true,
    preset: "quick",
  }));
  const mapping = await lexiconRun(setup, { ...SETTINGS[setting], seed });
  const { history, ...training } = mapping.training;
  const constants = { extension: 0, similarity: 0, k: 1, ...SETTINGS[setting] };

  // Only the words of the development dictionary are kept, and only the baseline's runners-up.
  const listed = new Set(setup.training.map(([word]) => word));
  const words = setup.source.words.filter((word) => listed.has(word));
  const [sourceRow, targetRow] = [setup.source, setup.target].map(({ words }) => rowsByWord(words));
  const found = mapping.translateAll(words, { k: setting === "baseline" ? 10 : 1 });

  const letters = constants.extension
    ? letterMap(mapping, LETTERS, LETTERS + ACCENTED[language])
    : undefined;
  return {
    ...training,
    ...constants,
    rounds: history.length,
    sources: words.map((word) => sourceRow.get(word)),
    targets: found.map((ranked) => ranked.map(({ word }) => targetRow.get(word))),
    letters: letters && {
      ...letters,
      values: letters.values.map((row) => row.map((value) => Number(value.toFixed(3)))),
    },
  };
}
