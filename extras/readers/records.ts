// Every text file is read as records: lines, JSON values, sentences or the rows of a table.
import { readLines, type ReadOptions } from "./text-lines";

/** One layout of a file. `read` is called with each line in turn, numbered from 1, and then `end`. */
export interface RecordReader {
  /** Such as "running text", for the line that says how a file was read. */
  description: string;
  read(text: string, line: number): void;
  end?(): void;
}

export interface RecordOptions extends ReadOptions {
  /** The file's lines, if they were read already. A pipe cannot be read twice. */
  lines?: string[];
}

/** Takes a record, and the number of the line where it starts. */
export type Visit<Record> = (record: Record, line: number) => void;

/** What opens a file and is no part of it: Excel's note of the separator, or a Markdown fence. */
const OPENING = /^("?sep=.?"?[,;\t]*|```\w*)\s*$/;

/** Streams a file through the reader that `choose` picks from its first lines (200 at least). */
export async function readRecords(
  path: string,
  options: RecordOptions,
  maxLine: number,
  choose: (firstLines: string[]) => RecordReader,
): Promise<string> {
  let reader: RecordReader | undefined;
  let line = 0;
  let opening: string | undefined;
  const isWrapping = (text: string, number: number): boolean =>
    opening !== undefined && (number === 1 || (opening[0] === "`" && text.trim() === "```"));
  function visit(lines: string[]): void {
    if (!reader) {
      opening = OPENING.exec(lines[0])?.[1];
      reader = choose(lines.map((text, index) => (isWrapping(text, index + 1) ? "" : text)));
    }
    for (const text of lines) if (!isWrapping(text, ++line)) reader.read(text, line);
  }
  if (options.lines) visit(options.lines);
  else await readLines(path, options, maxLine, visit);
  reader!.end?.();
  return reader!.description;
}
