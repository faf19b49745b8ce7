// A recorded run of the second paper keeps each word's translation, so any dictionary can test it.
import { rowsByWord } from "../core/embeddings";
import { InputError } from "../core/errors";
import { dataHash } from "../core/provenance";
import type { Translator } from "../words/mapping/evaluation";
import type { Translation } from "../words/mapping/retrieval";
import type { LexiconSetup } from "./lexicon-setups";
import { readRuns, type Recorded } from "./recordings";

/** `translations` holds a row of the target for each source word. */
export type RecordedLexicon<Run> = Omit<Run, keyof Translator> &
  Recorded & { translations: number[] };

/** The run, able to translate again. */
export function restored<Run extends Recorded & { translations: number[] }>(
  run: Run,
  source: Translator["source"],
  target: Translator["target"],
): Run & Translator {
  const rowOf = rowsByWord(source.words);
  function translate(word: string): Translation[] {
    const row = rowOf.get(word);
    return row === undefined ? [] : [{ word: target.words[run.translations[row]], score: NaN }];
  }
  return {
    ...run,
    source,
    target,
    translateAll: (words) => words.map(translate),
    training: { provenance: run.provenance },
  };
}

/** The runs in data/recorded/`name` that were made on a set-up's vectors. */
export async function recordedLexicons<Run>(
  name: string,
  { language, source, target }: LexiconSetup,
): Promise<(RecordedLexicon<Run> & Translator)[]> {
  const data = dataHash([source, target]);
  const runs = await readRuns<RecordedLexicon<Run>>(name, `-${language}`);
  const stale = runs.find(({ provenance }) => provenance.data !== data);
  if (stale) {
    throw new InputError(`These are not the vectors of the recording. Run: ${stale.made.command}`);
  }
  return runs.map((run) => restored(run, source, target));
}
