import { pipeline } from "node:stream";
import { createGzip } from "node:zlib";
import { InputError } from "../core/errors";
import { writeAtomically } from "../core/files";
import type { TaskOptions } from "../core/host";
import { runTask, type Advance } from "../core/task";
import { quote } from "./text";
import type { Embeddings } from "./types";

const NUMBERS_PER_WRITE = 100_000;

/** Nine significant digits bring every float32 back exactly, and often fewer do. */
function shortDecimal(value: number): string {
  const exponent = Math.floor(Math.log10(Math.abs(value)));
  if (!(exponent >= -12 && exponent < 6)) return String(Number(value.toPrecision(9)));
  for (let scale = 10 ** (5 - exponent); ; scale *= 10) {
    const rounded = Math.round(value * scale) / scale;
    if (Math.fround(rounded) === value) return String(rounded);
  }
}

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
): AsyncGenerator<string> {
  yield `${words.length} ${width}\n`;
  const rowsPerWrite = Math.ceil(NUMBERS_PER_WRITE / width);
  for (let first = 0; first < words.length; first += rowsPerWrite) {
    await advance(first);
    const lines = words.slice(first, first + rowsPerWrite).map((word, index) => {
      let line = word;
      const start = (first + index) * width;
      for (let at = start; at < start + width; at++)
        line += ` ${shortDecimal(Math.fround(vectors[at]))}`;
      return `${line}\n`;
    });
    yield lines.join("");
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
