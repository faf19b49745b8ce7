import { loadWords } from "../../extras/readers/load-words";
import { loadCorrections } from "../../extras/glossaries/load-corrections";
import { mergeCorrections, type Corrections } from "../../extras/lexicons/mapping/corrections";
import { encodingOf, type EncodingFlags } from "./files";

export async function readCorrections(
  flags: EncodingFlags & { corrections?: string[] },
): Promise<Corrections | undefined> {
  const sets: Corrections[] = [];
  for (const path of flags.corrections ?? []) {
    sets.push(await loadCorrections(path, { encoding: encodingOf(path, flags) }));
  }
  return flags.corrections && mergeCorrections(...sets);
}

export const readWordList = async (
  path: string | undefined,
  flags: EncodingFlags,
): Promise<string[] | undefined> =>
  path === undefined ? undefined : loadWords(path, { encoding: encodingOf(path, flags) });
