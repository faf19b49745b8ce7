import { InputError } from "../../lib/core/errors";
import { byteLines, type Chunks } from "../../lib/io/formats/bytes";
import { parseDecimals } from "../../lib/io/formats/decimals";
import { LIMITS } from "./limits";
import { quote } from "./text-lines";
import type { VectorTable } from "./vector-table";

const [TAB, SPACE] = Buffer.from("\t ");
const NUMBER = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i;
const NOT_FINITE = /^[-+]?(nan|inf)$/i;
/** What a vector holds and a phrase such as "route 66" or "web 2.0" does not. */
const COORDINATE = /^-|\.\d\d|e/i;

/** The fields of a line that was read as latin1, so that a character stands for a byte. */
export const fieldsOf = (line: string): string[] => line.match(/[^ \t\r]+/g) ?? [];

/** How many numbers follow the word, if the word does not end in one. */
export function trailingNumbers(fields: string[]): number {
  const wordEnd = fields.findLastIndex((field) => !NUMBER.test(field) && !NOT_FINITE.test(field));
  return fields.length - 1 - Math.max(0, wordEnd);
}

/** The slow path, for a word with spaces, an unusual number, or a fault to explain. */
function addUnusualRow(table: VectorTable, bytes: Buffer, place: string): void {
  const { path, width, decoder } = table.plan;
  const line = bytes.toString("latin1");
  const found = [...line.matchAll(/[^ \t\r]+/g)];
  if (found.length === 0) return;
  if (table.isPastHeader) return table.skip();
  const fields = found.map(([field]) => field);
  const decode = (field: string): string => decoder.decode(Buffer.from(field, "latin1"));
  const fault = (problem: string): InputError =>
    new InputError(`${path}, ${place}, word ${quote(decode(fields[0]))}: ${problem}.`);

  const wordFields = fields.length - width;
  const hasBlankWord = wordFields === 0 && found[0].index > 0 && NUMBER.test(fields[0]);
  if (wordFields < 1 && !hasBlankWord) {
    throw fault(`expected ${width} numbers, got ${fields.length - 1}`);
  }
  const offset = table.nextOffset();
  fields.slice(wordFields).forEach((field, column) => {
    if (!NUMBER.test(field) || !Number.isFinite(Math.fround(Number(field)))) {
      throw fault(`expected a finite number such as -0.25, got ${quote(decode(field))}`);
    }
    table.vectors[offset + column] = Number(field);
  });
  if (hasBlankWord) return table.add(Buffer.alloc(0), place);

  const last = found[wordFields - 1];
  const word = line.slice(found[0].index, last.index + last[0].length);
  if (word.includes("\r")) throw fault("expected lines to end in LF or CRLF, got a bare CR");
  if (word.includes("\t"))
    throw fault(`expected ${width} numbers, got ${fields.length - 1} fields`);
  if (wordFields > 1 && NUMBER.test(last[0])) {
    if (COORDINATE.test(last[0])) {
      throw fault(`expected ${width} numbers, got ${trailingNumbers(fields)}`);
    }
    const kind = "words that end in a number, unless their rows are too long";
    table.warnings.add(kind, place, decode(word));
  }
  table.add(Buffer.from(word, "latin1"), place);
}

function addRow(table: VectorTable, bytes: Buffer, place: string): void {
  const wordEnd = bytes.findIndex((byte) => byte === SPACE || byte === TAB);
  if (wordEnd > 0 && !table.isPastHeader) {
    const offset = table.nextOffset();
    const row = table.vectors.subarray(offset, offset + table.plan.width);
    if (parseDecimals(bytes.subarray(wordEnd + 1), row)) {
      return table.add(bytes.subarray(0, wordEnd), place);
    }
  }
  addUnusualRow(table, bytes, place);
}

/** Fills `table` from rows of a word and its numbers. `line` is the number of the first. */
export async function readTextRows(
  table: VectorTable,
  chunks: Chunks,
  line: number,
): Promise<void> {
  for await (const rows of byteLines(chunks, LIMITS.line)) {
    for (const row of rows) {
      if (row.length > LIMITS.line) {
        throw new InputError(
          `${table.plan.path}, line ${line}: longer than the limit of ${LIMITS.line} bytes.`,
        );
      }
      addRow(table, row, `line ${line++}`);
      if (table.isFull) return;
    }
  }
}
