import { stringify } from "csv-stringify/sync";
import { InputError } from "../../core/errors";
import { writeOutput } from "../../core/files";
import type { LexiconEntry } from "./mapping";

export interface SaveLexiconOptions {
  /**
   * "tsv", the default: source, target and score, unquoted and with no header.
   * "pairs": source and target only, as vecmap and MUSE read a dictionary.
   * "spreadsheet": CSV with a header and any confidence, in which no word runs as a formula.
   */
  format?: "tsv" | "pairs" | "spreadsheet";
}

const rounded = (value: number): number => Number(value.toFixed(6));

function plainLines(entries: readonly LexiconEntry[], withScore: boolean): string {
  const separator = withScore ? /[\t\r\n]/ : /[ \t\r\n]/;
  const lines = entries.map(({ source, target, score }) => {
    const unwritable = [source, target].find((word) => separator.test(word));
    if (unwritable !== undefined) {
      throw new InputError(
        `The word ${JSON.stringify(unwritable)} would be split in this format. Use the spreadsheet format.`,
      );
    }
    return withScore ? `${source}\t${target}\t${score.toFixed(6)}\n` : `${source}\t${target}\n`;
  });
  return lines.join("");
}

function spreadsheet(entries: readonly LexiconEntry[]): string {
  const hasConfidence = entries.some(({ confidence }) => confidence !== undefined);
  const rows = entries.map(({ score, confidence, ...words }) => ({
    ...words,
    score: rounded(score),
    confidence: confidence && rounded(confidence),
  }));
  return stringify(rows, {
    columns: ["source", "target", "score", ...(hasConfidence ? ["confidence"] : [])],
    header: true,
    // Without the mark, Excel does not read the file as UTF-8.
    bom: true,
    quoted_string: true,
    escape_formulas: true,
  });
}

/** Writes what `mapping.lexicon()` gives, or any part of it. A failure keeps the old file. */
export async function saveLexicon(
  path: string,
  entries: readonly LexiconEntry[],
  { format = "tsv" }: SaveLexiconOptions = {},
): Promise<void> {
  if (!["tsv", "pairs", "spreadsheet"].includes(format)) {
    throw new InputError(
      `saveLexicon: expected the format tsv, pairs or spreadsheet, got ${format}.`,
    );
  }
  const text =
    format === "spreadsheet" ? spreadsheet(entries) : plainLines(entries, format === "tsv");
  await writeOutput(path, text);
}
