import { InputError } from "../../../lib/core/errors";
import { warn } from "../../../lib/core/host";
import { writeOutput, type OutputForm } from "../../../lib/core/outputs";
import { saveSpreadsheet } from "../../../lib/core/spreadsheet";
import type { LexiconEntry } from "./mapping";

/** The options of `saveLexicon`. */
export interface SaveLexiconOptions {
  /**
   * "tsv", the default: source, target and score, unquoted and with no header.
   * "pairs": source and target only, as vecmap and MUSE read a dictionary. They split a line at
   * any kind of space, U+00A0 included, so each space in a word is written as "_", with a warning.
   * "spreadsheet": CSV with a header and any confidence or basis, in which no word runs as a formula.
   */
  format?: "tsv" | "pairs" | "spreadsheet";
}

export const LEXICON_FORM: OutputForm = {
  start: /^[^\t\n]*\t[^\t\n]*\t-?\d+\.\d{6}\n/,
  row: /^[^\t]*\t[^\t]*\t-?\d+\.\d{6}$/,
};
/** Words with their scores, as a lexicon or a command's answers. A spreadsheet would drop quotes. */
export const SCORED_WORDS: OutputForm = {
  start: /^\ufeff"source"[,\t]"target"[,\t]"score"([,\t]"(confidence|basis)")*\n/,
  row: /^("[^"]*")+([,\t](("[^"]*")+|[-\d.e]*)){2,4}$/,
};
const PAIRS_FORM: OutputForm = { start: /^\S+\t\S+\n/, row: /^\S+\t\S+$/ };

const rounded = (value: number): number => Number(value.toFixed(6));

/** All that Python's `str.split()` takes for a space, which is how vecmap and MUSE read a pair. */
// eslint-disable-next-line no-control-regex
const PYTHON_SPACES = /[\p{White_Space}\x1c-\x1f]/gu;

function pairs(entries: readonly LexiconEntry[]): string {
  const joined = (word: string): string => word.replace(PYTHON_SPACES, "_");
  const words = new Set(entries.flatMap(({ source, target }) => [source, target]));
  if (words.has("")) throw new InputError("An empty word cannot be written in the pairs format.");
  const changed = [...words].filter((word) => joined(word) !== word);
  if (changed.length > 0) {
    warn(
      `${changed.length} of the words would be split in the pairs format, so they have "_" for each ` +
        `kind of space, as in ${JSON.stringify(joined(changed[0]))}. The other formats keep spaces.`,
    );
  }
  return entries.map(({ source, target }) => `${joined(source)}\t${joined(target)}\n`).join("");
}

function tsv(entries: readonly LexiconEntry[]): string {
  const lines = entries.map(({ source, target, score }) => {
    const unwritable = [source, target].find((word) => /[\t\r\n]/.test(word));
    if (unwritable !== undefined) {
      throw new InputError(
        `The word ${JSON.stringify(unwritable)} would be split in this format. Use the spreadsheet format.`,
      );
    }
    return `${source}\t${target}\t${score.toFixed(6)}\n`;
  });
  return lines.join("");
}

function spreadsheet(entries: readonly LexiconEntry[]): unknown[][] {
  const optional = (["confidence", "basis"] as const).filter((name) =>
    entries.some((entry) => entry[name] !== undefined),
  );
  const columns = ["source", "target", "score", ...optional] as const;
  const cellOf = (value: unknown): unknown => (typeof value === "number" ? rounded(value) : value);
  return [[...columns], ...entries.map((entry) => columns.map((name) => cellOf(entry[name])))];
}

/** Writes what `mapping.lexicon()` gives, or any part of it. A failure keeps the old file. */
export async function saveLexicon(
  path: string,
  entries: readonly LexiconEntry[],
  { format = "tsv" }: SaveLexiconOptions = {},
): Promise<void> {
  if (format === "tsv") return writeOutput(path, tsv(entries), LEXICON_FORM);
  if (format === "pairs") return writeOutput(path, pairs(entries), PAIRS_FORM);
  if (format === "spreadsheet") {
    return saveSpreadsheet(path, spreadsheet(entries), { form: SCORED_WORDS });
  }
  throw new InputError(
    `saveLexicon: expected the format tsv, pairs or spreadsheet, got ${format}.`,
  );
}
