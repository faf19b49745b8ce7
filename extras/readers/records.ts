// Every text file is read as records: lines, JSON values, sentences or the rows of a table.
import { readLines, type ReadOptions } from "./text-lines";

/** One layout of a file. `read` is called with each line in turn, numbered from 1, and then `end`. */
export interface RecordReader {
  /** Such as "running text", for the line that says how a file was read. */
  description: string;
  read(text: string, line: number): void;
  end?(): void;
}

/** Takes a record, and the number of the line where it starts. */
export type Visit<Record> = (record: Record, line: number) => void;

/** Streams a file through the reader that `choose` picks from its first lines (200 at least). */
export async function readRecords(
  path: string,
  options: ReadOptions,
  maxLine: number,
  choose: (firstLines: string[]) => RecordReader,
): Promise<string> {
  let reader: RecordReader | undefined;
  let line = 0;
  await readLines(path, options, maxLine, (lines) => {
    reader ??= choose(lines);
    for (const text of lines) reader.read(text, ++line);
  });
  reader!.end?.();
  return reader!.description;
}
