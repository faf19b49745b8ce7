import { stringify } from "csv-stringify/sync";
import { InputError } from "../../../lib/core/errors";
import { writeOutput } from "../../../lib/core/files";
import { warn } from "../../../lib/core/host";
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

function spreadsheet(entries: readonly LexiconEntry[]): string {
  const hasConfidence = entries.some(({ confidence }) => confidence !== undefined);
  const hasBasis = entries.some(({ basis }) => basis !== undefined);
  const rows = entries.map(({ score, confidence, ...words }) => ({
    ...words,
    score: rounded(score),
    confidence: confidence && rounded(confidence),
  }));
  return stringify(rows, {
    columns: [
      "source",
      "target",
      "score",
      ...(hasConfidence ? ["confidence"] : []),
      ...(hasBasis ? ["basis"] : []),
    ],
    header: true,
    // Without the mark, Excel does not read the file as UTF-8.
    bom: true,
    quoted_string: true,
    escape_formulas: true,
  });
}

const FORMATS = { tsv, pairs, spreadsheet };

/** Writes what `mapping.lexicon()` gives, or any part of it. A failure keeps the old file. */
export async function saveLexicon(
  path: string,
  entries: readonly LexiconEntry[],
  { format = "tsv" }: SaveLexiconOptions = {},
): Promise<void> {
  if (!Object.hasOwn(FORMATS, format)) {
    throw new InputError(
      `saveLexicon: expected the format tsv, pairs or spreadsheet, got ${format}.`,
    );
  }
  await writeOutput(path, FORMATS[format](entries));
}
