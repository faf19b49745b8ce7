import type { TextDecoder } from "node:util";
import { InputError } from "../../lib/core/errors";
import type { Embeddings } from "../../lib/core/language-data";
import { peek, type Chunks } from "../../lib/io/formats/bytes";
import { readInput } from "./input-bytes";
import { LIMITS } from "./limits";
import { decoderFor, ENCODING_ADVICE, type ReadOptions } from "./text-lines";
import { readBinaryRows } from "./vector-binary";
import { vectorLayout } from "./vector-layout";
import { VectorTable } from "./vector-table";
import { readTextRows } from "./vector-text";

/** The table counts broken words, and a word may itself open with U+FEFF. */
const FOR_WORDS = { fatal: false, ignoreBOM: true };

async function* asUtf8(path: string, chunks: Chunks, decoder: TextDecoder): Chunks {
  function decode(chunk?: Buffer): Buffer {
    try {
      return Buffer.from(decoder.decode(chunk, { stream: chunk !== undefined }));
    } catch {
      throw new InputError(`${path} is not ${decoder.encoding} text. ${ENCODING_ADVICE}`);
    }
  }
  for await (const chunk of chunks) yield decode(chunk);
  yield decode();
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
  return readInput(path, task, async (bytes, start) => {
    let decoder = await decoderFor(start, encoding, FOR_WORDS);
    // Rows are parsed as bytes, which needs an encoding whose spaces and digits are ASCII's.
    if (decoder.encoding.startsWith("utf-16")) {
      bytes = asUtf8(path, bytes, await decoderFor(start, encoding, { fatal: true }));
      decoder = await decoderFor(Buffer.alloc(0), "utf-8", FOR_WORDS);
    }
    const [head, chunks] = await peek(bytes, LIMITS.line);
    const { binary, width, declared, isQuoted, firstByte, firstLine } = vectorLayout(path, head);
    const table = new VectorTable({ path, width, declared, isQuoted, limit, decoder });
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
