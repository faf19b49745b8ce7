import type { TextDecoder } from "node:util";
import { InputError } from "../../lib/core/errors";
import type { Embeddings } from "../../lib/core/language-data";
import { peek, type Chunks } from "../../lib/io/formats/bytes";
import { readInput } from "./input-bytes";
import { LIMITS } from "./limits";
import { createDecoder, ENCODING_ADVICE, quote, type ReadOptions } from "./text-lines";
import { readBinaryRows } from "./vector-binary";
import { VectorTable } from "./vector-table";
import { fieldsOf, readTextRows, trailingNumbers } from "./vector-text";

const SAMPLE_ROWS = 25;
const BYTE_ORDER_MARK = /^\xef\xbb\xbf/;
const HEADER = /^[ \t\r\n]*(\d+)[ \t]+(\d+)[ \t\r]*(?:\n|$)/;
// eslint-disable-next-line no-control-regex -- raw floats are full of these, and text is not
const CONTROL_CODE = /[\0-\x08\x0e-\x1f]/;

interface VectorLayout {
  binary: boolean;
  width: number;
  /** The header's count of rows. */
  declared?: number;
  /** Where the rows begin. */
  firstByte: number;
  firstLine: number;
}

function commonest(values: number[]): number {
  const count = (value: number): number => values.filter((other) => other === value).length;
  return values.reduce(
    (best, value) => (count(value) > count(best) ? value : best),
    values[0] ?? 0,
  );
}

/** Tells word2vec text, GloVe text (no header) and word2vec binary apart by a file's first bytes. */
function vectorLayout(path: string, head: Buffer): VectorLayout {
  const text = head.toString("latin1");
  const mark = BYTE_ORDER_MARK.exec(text)?.[0] ?? "";
  const header = HEADER.exec(text.slice(mark.length));
  const firstByte = mark.length + (header?.[0].length ?? 0);
  const firstLine = text.slice(0, firstByte).split("\n").length;
  const body = text.slice(firstByte);
  const lines = body.split("\n", 1000).filter((line) => /[^ \t\r]/.test(line));
  const widths = lines.slice(0, SAMPLE_ROWS).map((line) => trailingNumbers(fieldsOf(line)));

  if (header) {
    const [declared, width] = header.slice(1).map(Number);
    const looksBinary = /\.bin(\.gz)?$/i.test(path) || CONTROL_CODE.test(body);
    const binary = looksBinary && !widths.some((found) => found >= width);
    if (
      !binary &&
      widths.length > 1 &&
      widths.every((found) => found === widths[0] && found > width)
    ) {
      throw new InputError(
        `${path}: the header says ${width} numbers a row, but the rows hold ${widths[0]}.`,
      );
    }
    return { binary, width, declared, firstByte, firstLine };
  }
  if (lines.length === 0) throw new InputError(`${path} holds no vectors.`);
  if (text.slice(0, 8).includes("\0")) {
    throw new InputError(`${path} is neither word2vec binary nor UTF-8 text. ${ENCODING_ADVICE}`);
  }
  if (
    lines.slice(0, SAMPLE_ROWS).every((line) => /^-?\d\.\d+(e[-+]?\d+)?$/i.test(fieldsOf(line)[0]))
  ) {
    throw new InputError(`${path}: expected a word at the start of each line, got numbers only.`);
  }
  const width = commonest(widths);
  if (width === 0) {
    throw new InputError(
      `${path}: expected lines of a word and its numbers (such as -0.25), with spaces or tabs ` +
        `between them, got ${quote(Buffer.from(lines[0], "latin1").toString())}.`,
    );
  }
  return { binary: false, width, firstByte, firstLine };
}

async function* asUtf8(chunks: Chunks, decoder: TextDecoder): Chunks {
  for await (const chunk of chunks) yield Buffer.from(decoder.decode(chunk, { stream: true }));
}

async function* skipBytes(chunks: Chunks, count: number): Chunks {
  for await (const chunk of chunks) {
    yield chunk.subarray(Math.max(0, count));
    count -= chunk.length;
  }
}

/** Reads a word2vec, fastText or GloVe file, text or binary. */
export function readVectors(
  path: string,
  { encoding = "utf-8", limit = Infinity, ...task }: ReadOptions & { limit?: number },
): Promise<Omit<Embeddings, "name"> & { format: string }> {
  let decoder = createDecoder(encoding, { fatal: false });
  return readInput(path, task, async (bytes) => {
    // Rows are parsed as bytes, which needs an encoding whose spaces and digits are ASCII's.
    if (decoder.encoding.startsWith("utf-16")) {
      bytes = asUtf8(bytes, decoder);
      decoder = createDecoder("utf-8", { fatal: false });
    }
    const [head, chunks] = await peek(bytes, LIMITS.line);
    const { binary, width, declared, firstByte, firstLine } = vectorLayout(path, head);
    const table = new VectorTable({ path, width, declared, limit, decoder });
    const rows = skipBytes(chunks, firstByte);
    await (binary ? readBinaryRows(table, rows) : readTextRows(table, rows, firstLine));
    const format = binary
      ? "word2vec binary"
      : declared === undefined
        ? "GloVe text"
        : "word2vec text";
    return { ...table.finish(), format };
  });
}
