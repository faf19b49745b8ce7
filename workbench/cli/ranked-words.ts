import { SCORED_WORDS } from "../../extras/lexicons/mapping/lexicon-file";
import { saveSpreadsheet } from "../../lib/core/spreadsheet";

/** One answer for a word. An empty target stands for none. */
export type Answer = [source: string, target: string, score: string, basis?: string];

const headerOf = ([first]: Answer[]): string[] =>
  ["source", "target", "score", "basis"].slice(0, first?.length ?? 3);

export const answerOf = (
  source: string,
  { target, score }: { target: string | null; score: number },
): Answer => [source, target ?? "", score.toFixed(3)];

export const asLines = (answers: Answer[]): string =>
  [headerOf(answers), ...answers].map((row) => row.join("\t")).join("\n");

export const saveAnswers = (path: string, answers: Answer[]): Promise<void> =>
  saveSpreadsheet(path, [headerOf(answers), ...answers], { form: SCORED_WORDS });
