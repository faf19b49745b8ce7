import { loadWords } from "../../extras/readers/load-words";
import { checkUnreviewed, loadCorrections } from "../../extras/glossaries/review-sheet";
import { mergeCorrections, type Corrections } from "../../extras/lexicons/mapping/corrections";
import { isGiven } from "./outputs";

interface Flags {
  corrections?: string[];
  encoding?: string;
}

export async function readCorrections({
  corrections,
  encoding,
}: Flags): Promise<Corrections | undefined> {
  const sets: Corrections[] = [];
  for (const path of corrections ?? []) sets.push(await loadCorrections(path, { encoding }));
  return corrections && mergeCorrections(...sets);
}

export const readWordList = async (
  path: string | undefined,
  { encoding }: Flags,
): Promise<string[] | undefined> =>
  path === undefined ? undefined : loadWords(path, { encoding });

export async function checkReviewsKept(flags: {
  review?: string;
  spreadsheet?: string;
  out?: string;
}): Promise<void> {
  for (const path of [flags.review, flags.spreadsheet, flags.out].filter(isGiven)) {
    await checkUnreviewed(path, path === flags.review);
  }
}
