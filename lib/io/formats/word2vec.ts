// A line "ROWS WIDTH", then for each row a word, a space, its numbers and a line feed.
// The numbers are decimals or, in a .bin file, little-endian float32s.
import { InputError } from "../../core/errors";
import type { TaskOptions } from "../../core/host";
import type { Embeddings } from "../../core/language-data";
import { byteLines, peek, readBytes, type Chunks } from "./bytes";
import { parseDecimals } from "./decimals";

const SPACE = 0x20;

async function* binaryLines(chunks: Chunks, width: number): AsyncIterable<Buffer[]> {
  let bytes: Buffer = Buffer.alloc(0);
  let isHeader = true;
  for await (const chunk of chunks) {
    bytes = Buffer.concat([bytes, chunk]);
    const lines: Buffer[] = [];
    for (; ; isHeader = false) {
      const end = isHeader ? bytes.indexOf("\n") : bytes.indexOf(SPACE) + 1 + 4 * width;
      if (end >= bytes.length) break;
      lines.push(bytes.subarray(0, end));
      bytes = bytes.subarray(end + 1);
    }
    yield lines;
  }
}

function fillRow(row: Float32Array, numbers: Buffer, isBinary: boolean): boolean {
  if (isBinary) numbers.copy(new Uint8Array(row.buffer, row.byteOffset, row.byteLength));
  return isBinary || parseDecimals(numbers, row);
}

/** Reads the first `limit` distinct words, in NFC. A repeated word keeps its first vector. */
export function readWord2vec(
  path: string,
  { limit = Infinity, ...task }: TaskOptions & { limit?: number },
): Promise<Omit<Embeddings, "name">> {
  const damaged = (place: string): InputError =>
    new InputError(`${path} is cut or damaged ${place}. Fetch it again, with --force.`);
  return readBytes(path, task, async (bytes) => {
    const [head, chunks] = await peek(bytes, 100);
    const header = /^(\d{1,7}) (\d{1,4})\s*\n/.exec(head.toString("latin1", 0, 100));
    if (!header) throw damaged("in its first line");
    const [rows, width] = header.slice(1).map(Number);
    const isBinary = path.endsWith(".bin");
    const words = new Set<string>();
    const vectors = new Float32Array(Math.min(rows, limit) * width);
    let linesRead = 0;
    for await (const lines of isBinary ? binaryLines(chunks, width) : byteLines(chunks)) {
      for (const line of lines) {
        if (linesRead++ === 0 || words.size === limit) continue;
        const space = line.indexOf(SPACE);
        const row = vectors.subarray(words.size * width, (words.size + 1) * width);
        if (!fillRow(row, line.subarray(space + 1), isBinary))
          throw damaged(`at line ${linesRead}`);
        if (space > 0) words.add(line.toString("utf8", 0, space).normalize("NFC"));
      }
      if (words.size === limit) break;
    }
    if (words.size < limit && linesRead !== 1 + rows) throw damaged(`after line ${linesRead}`);
    return { words: [...words], width, vectors: vectors.subarray(0, words.size * width) };
  });
}
