import { parse } from "csv-parse/sync";
import { z } from "zod";
import { InputError } from "../../lib/core/errors";
import type { TaskOptions } from "../../lib/core/host";
import { parseOptions, taskOptions } from "../../lib/core/options";
import { LIMITS } from "./limits";
import { quote, readLines } from "./text-lines";

/** How `loadWords` reads a file. */
export interface WordsOptions extends TaskOptions {
  /** Default: "utf-8". */
  encoding?: string;
}

const schema = taskOptions.extend({ encoding: z.string().optional() });

/** Spaces, and the direction marks that editors put around Hebrew and Arabic. */
const MARGIN = /[\s\u200e\u200f\u202a-\u202e\u2066-\u2069]/;

function trimmed(line: string): string {
  let [start, end] = [0, line.length];
  while (start < end && MARGIN.test(line[start])) start++;
  while (start < end && MARGIN.test(line[end - 1])) end--;
  return line.slice(start, end);
}

function cellsOf(line: string): string[] {
  const options = {
    delimiter: [",", ";"],
    relax_quotes: true,
    trim: true,
    skip_records_with_error: true,
  };
  return (parse(line, options) as string[][])[0] ?? [line];
}

/**
 * Reads a word or a name from each line, as it stands: capitals, symbols, digits and inner spaces are
 * kept, and so are the order and any repeats. Blank lines are skipped, and accents are composed (NFC).
 * In a file named .csv, a line is one cell, which may be quoted.
 */
export async function loadWords(path: string, options: WordsOptions = {}): Promise<string[]> {
  parseOptions("loadWords", schema, options);
  const words: string[] = [];
  const isCsv = /\.csv(\.gz)?$/i.test(path);
  let line = 0;
  await readLines(path, options, LIMITS.line, (lines) => {
    for (const text of lines.map(trimmed)) {
      line++;
      const [word = "", ...others] = isCsv ? cellsOf(text) : text.split("\t");
      if (others.some(Boolean) || word.includes("\t")) {
        throw new InputError(
          `${path}, line ${line}: expected one word or name, got columns in ${quote(text)}. Save the column of words alone.`,
        );
      }
      if (word !== "") words.push(word.normalize("NFC"));
    }
    if (words.length > LIMITS.entries) {
      throw new InputError(`${path} passes the limit of ${LIMITS.entries} words.`);
    }
  });
  if (words.length === 0) throw new InputError(`${path} holds no words.`);
  return words;
}
