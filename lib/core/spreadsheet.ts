import { stringify } from "csv-stringify/sync";
import { writeOutput, type OutputForm } from "./outputs";

interface SpreadsheetOptions {
  /**
   * Tabs in UTF-16, which a spreadsheet splits into columns in any locale, and saves again without
   * losing letters. Else commas in UTF-8, which programs expect. Default: for a name in .tsv or .txt.
   */
  tabs?: boolean;
  form?: OutputForm;
}

/** Writes rows, the headings first. Text is quoted, and gets a ' wherever it would start a formula. */
export function saveSpreadsheet(
  path: string,
  rows: unknown[][],
  { tabs = /\.(tsv|txt)$/i.test(path), form }: SpreadsheetOptions = {},
): Promise<void> {
  const text = stringify(rows, {
    delimiter: tabs ? "\t" : ",",
    quoted_string: true,
    escape_formulas: true,
  });
  // Without the mark, Excel reads the file in the locale's own encoding.
  return writeOutput(path, Buffer.from(`\ufeff${text}`, tabs ? "utf16le" : "utf8"), form);
}
