import { pipeline } from "node:stream";
import { createGzip } from "node:zlib";
import { InputError } from "../core/errors";
import { writeAtomically } from "../core/files";
import type { TaskOptions } from "../core/host";
import { runTask, type Advance } from "../core/task";
import { formatDecimals, MAX_DECIMAL_BYTES } from "./decimals";
import { quote } from "./text";
import type { Embeddings } from "./types";

const NUMBERS_PER_WRITE = 100_000;
const LINE_FEED = Buffer.from("\n");

function checkWritable({ words, width, vectors }: Embeddings): void {
  if (!(width > 0) || vectors.length !== words.length * width) {
    throw new InputError(
      `saveEmbeddings: expected ${words.length} words × ${width} numbers, got ${vectors.length} numbers.`,
    );
  }
  const unwritable = words.find((word) => !/^[^ \t\r\n]+$/.test(word));
  if (unwritable !== undefined) {
    throw new InputError(
      `saveEmbeddings: other tools cannot read a word that is empty or holds a space, tab or line ` +
        `break, such as ${quote(unwritable)}. Join its parts with "_" first.`,
    );
  }
  const broken = vectors.findIndex((value) => !Number.isFinite(value));
  if (broken >= 0) {
    const word = quote(words[Math.floor(broken / width)]);
    throw new InputError(
      `saveEmbeddings: expected finite numbers, got ${vectors[broken]} for ${word}.`,
    );
  }
}

async function* vecText(
  { words, width, vectors }: Embeddings,
  advance: Advance,
): AsyncGenerator<Buffer> {
  yield Buffer.from(`${words.length} ${width}\n`);
  const rowsPerWrite = Math.ceil(NUMBERS_PER_WRITE / width);
  const line = Buffer.alloc(width * (1 + MAX_DECIMAL_BYTES));
  for (let first = 0; first < words.length; first += rowsPerWrite) {
    await advance(first);
    const pieces = words.slice(first, first + rowsPerWrite).flatMap((word, index) => {
      const end = formatDecimals(vectors, (first + index) * width, width, line);
      return [Buffer.from(word), Buffer.from(line.subarray(0, end)), LINE_FEED];
    });
    yield Buffer.concat(pieces);
  }
}

/** Writes word2vec text (.vec) without loss, gzipped if `path` ends in .gz. A failure keeps the old file. */
export async function saveEmbeddings(
  path: string,
  embeddings: Embeddings,
  options: TaskOptions = {},
): Promise<void> {
  checkWritable(embeddings);
  await runTask(
    { label: "Writing vectors", total: embeddings.words.length },
    options,
    (advance) => {
      const text = vecText(embeddings, advance);
      return writeAtomically(
        path,
        /\.gz$/i.test(path) ? pipeline(text, createGzip(), () => {}) : text,
      );
    },
  );
}
