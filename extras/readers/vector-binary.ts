import { isUtf8 } from "node:buffer";
import { InputError } from "../../lib/core/errors";
import type { Chunks } from "../../lib/io/formats/bytes";
import { LIMITS } from "./limits";
import { quote } from "./text-lines";
import type { VectorTable } from "./vector-table";

const [LINE_FEED, SPACE] = Buffer.from("\n ");
const MAX_PHRASE_BYTES = 200;

function copyRow(table: VectorTable, numbers: Buffer): boolean {
  const offset = table.nextOffset();
  const { vectors } = table;
  numbers.copy(new Uint8Array(vectors.buffer), 4 * offset);
  let sum = 0;
  for (let at = offset; at < offset + table.plan.width; at++) sum += vectors[at];
  return Number.isFinite(sum);
}

/** One point if the numbers at `start` are of a vector's size, and one if a line feed ends them. */
function likenessToRow(bytes: Buffer, start: number, width: number, hasLineFeeds: boolean): number {
  const end = start + 4 * width;
  if (end > bytes.length) return -1;
  let isSane = true;
  for (let at = start; at < end && isSane; at += 4) {
    const size = Math.abs(bytes.readFloatLE(at));
    isSane = size === 0 || (size > 1e-15 && size < 1e6);
  }
  return +isSane + +(hasLineFeeds && bytes[end] === LINE_FEED);
}

/**
 * The space that ends a word, given its first. The format does not mark a phrase, but numbers that
 * are read from the middle of one come out absurdly large or small.
 */
function wordEnd(bytes: Buffer, first: number, width: number, hasLineFeeds: boolean): number {
  let best = first;
  for (let at = first + 1; at < first + MAX_PHRASE_BYTES && bytes[at] >= SPACE; at++) {
    if (bytes[at] !== SPACE || !isUtf8(bytes.subarray(first, at))) continue;
    const [here, before] = [at, best].map((space) =>
      likenessToRow(bytes, space + 1, width, hasLineFeeds),
    );
    if (here > before) best = at;
  }
  return best;
}

/** Fills `table` from word2vec's rows: a word, a space, little-endian float32s, perhaps a line feed. */
export async function readBinaryRows(table: VectorTable, chunks: Chunks): Promise<void> {
  const { path, width, declared } = table.plan;
  let row = 1;
  let hasLineFeeds = false;
  let bytes: Buffer = Buffer.alloc(0);

  /** Takes the rows that end at least `margin` bytes before the end of what has come. */
  function takeRows(margin: number): void {
    let start = 0;
    for (; !table.isFull; row++) {
      for (; bytes[start] === LINE_FEED; start++) hasLineFeeds = true;
      const first = bytes.indexOf(SPACE, start);
      if (first < 0 || first + 1 + 4 * width + margin > bytes.length) break;
      const space = wordEnd(bytes, first, width, hasLineFeeds || row === 1);
      const word = bytes.subarray(start, space);
      start = space + 1 + 4 * width;
      if (table.isPastHeader) table.skip();
      else if (copyRow(table, bytes.subarray(space + 1, start))) table.add(word, `row ${row}`);
      else {
        throw new InputError(
          `${path}, row ${row}, word ${quote(word.toString())}: expected finite numbers, got NaN or infinity.`,
        );
      }
    }
    bytes = bytes.subarray(start);
  }

  for await (const chunk of chunks) {
    bytes = Buffer.concat([bytes, chunk]);
    takeRows(MAX_PHRASE_BYTES);
    if (table.isFull || bytes.length > LIMITS.line) break;
  }
  takeRows(0);
  if (bytes.length > 0 && !table.isFull) {
    throw new InputError(
      `${path} is cut or damaged: the header says ${declared} rows of word2vec binary, ` +
        `but ${row - 1} are whole.`,
    );
  }
}
