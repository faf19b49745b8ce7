import { z } from "zod";
import { InputError } from "../../lib/core/errors";
import type { TaskOptions } from "../../lib/core/host";
import { parseOptions, taskOptions } from "../../lib/core/options";
import { ordinarySpelling } from "../text/normalisation";
import { tableRows } from "./cells";
import { FileWarnings } from "./file-warnings";
import { jsonLines } from "./json-lines";
import { LIMITS } from "./limits";
import { readRecords, type RecordReader } from "./records";
import { quote } from "./text-lines";

/** How `loadWords` reads a file. */
export interface WordsOptions extends TaskOptions {
  /** Default: "utf-8". */
  encoding?: string;
}

const schema = taskOptions.extend({ encoding: z.string().optional() });

/** The one that a spreadsheet ended its rows with, where it saved empty columns too. */
const csvSeparator = (lines: string[]): string =>
  lines.slice(0, 200).some((line) => line.replace(/"[^"]*"/g, "").includes(";")) ? ";" : ",";

/**
 * Reads a word or a name from each line, as it stands: capitals, symbols, digits and inner spaces are
 * kept, and so are the order and any repeats. Blank lines are skipped, and letters take their ordinary forms.
 * In a file named .csv, a line is one cell, which may be quoted.
 */
export async function loadWords(path: string, options: WordsOptions = {}): Promise<string[]> {
  parseOptions("loadWords", schema, options);
  const words: string[] = [];
  const warnings = new FileWarnings(path);
  function add([cell = "", ...others]: string[], line: number, text: string): void {
    const word = ordinarySpelling(cell)
      .replace(/^\u200b|\u200b$/g, "")
      .replace(/\p{Zs}/gu, " ")
      .trim();
    if (words.length === 0 && /^# \S/.test(word)) {
      return warnings.add("lines left out as opening comments", `line ${line}`, text);
    }
    if (others.some((other) => other.trim()) || word.includes("\t")) {
      throw new InputError(
        `${path}, line ${line}: expected one word or name, got columns in ${quote(text)}. Save the column of words alone.`,
      );
    }
    if (word !== "" && words.push(word) > LIMITS.entries) {
      throw new InputError(`${path} passes the limit of ${LIMITS.entries} words.`);
    }
  }
  const addLine = (text: string, line: number): void =>
    add([text.replace(/[\r\n]/g, " ")], line, text);
  const readerOf = (lines: string[]): RecordReader =>
    /\.csv(\.gz)?$/i.test(path)
      ? tableRows(csvSeparator(lines), add)
      : (jsonLines(path, lines, addLine) ?? { description: "a word list", read: addLine });
  await readRecords(path, options, LIMITS.line, readerOf);
  if (words.length === 0) throw new InputError(`${path} holds no words.`);
  warnings.report();
  return words;
}
