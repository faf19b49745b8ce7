import { InputError } from "../../core/errors";
import type { Chunks } from "./bytes";
import { LIMITS } from "./limits";
import { quote } from "./text-lines";
import type { VectorTable } from "./vector-table";

const [LINE_FEED, SPACE] = Buffer.from("\n ");

function copyRow(table: VectorTable, numbers: Buffer): boolean {
  const offset = table.nextOffset();
  const { vectors } = table;
  numbers.copy(new Uint8Array(vectors.buffer), 4 * offset);
  let sum = 0;
  for (let at = offset; at < offset + table.plan.width; at++) sum += vectors[at];
  return Number.isFinite(sum);
}

/** Fills `table` from word2vec's rows: a word, a space, little-endian float32s, perhaps a line feed. */
export async function readBinaryRows(table: VectorTable, chunks: Chunks): Promise<void> {
  const { path, width, declared } = table.plan;
  let row = 1;
  let bytes: Buffer = Buffer.alloc(0);
  for await (const chunk of chunks) {
    bytes = Buffer.concat([bytes, chunk]);
    let start = 0;
    for (; ; row++) {
      while (bytes[start] === LINE_FEED) start++;
      const space = bytes.indexOf(SPACE, start);
      const end = space + 1 + 4 * width;
      if (space < 0 || end > bytes.length) break;
      const word = bytes.subarray(start, space);
      if (table.isPastHeader) table.skip();
      else if (copyRow(table, bytes.subarray(space + 1, end))) table.add(word, `row ${row}`);
      else {
        throw new InputError(
          `${path}, row ${row}, word ${quote(word.toString())}: expected finite numbers, got NaN or infinity.`,
        );
      }
      if (table.isFull) return;
      start = end;
    }
    bytes = bytes.subarray(start);
    if (bytes.length > LIMITS.line) break;
  }
  if (bytes.length > 0) {
    throw new InputError(
      `${path} is cut or damaged: the header says ${declared} rows of word2vec binary, ` +
        `but ${row - 1} are whole.`,
    );
  }
}
