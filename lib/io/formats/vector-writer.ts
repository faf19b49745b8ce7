import { InputError } from "../../core/errors";
import { writeOutput, type OutputForm } from "../../core/outputs";
import { warn, type TaskOptions } from "../../core/host";
import { runTask, type Advance } from "../../core/task";
import { formatDecimals, MAX_DECIMAL_BYTES } from "./decimals";
import type { Embeddings } from "../../core/language-data";

export const VECTOR_FORM: OutputForm = { start: /^\d+ \d+\n/ };
const NUMBERS_PER_WRITE = 100_000;
const LINE_FEED = Buffer.from("\n");

function checkWritable({ words, width, vectors }: Embeddings): void {
  if (!(width > 0) || vectors.length !== words.length * width) {
    throw new InputError(
      `saveEmbeddings: expected ${words.length} words × ${width} numbers, got ${vectors.length} numbers.`,
    );
  }
  if (words.includes("")) {
    throw new InputError(`saveEmbeddings: expected a word, got none in row ${words.indexOf("")}.`);
  }
  const broken = vectors.findIndex((value) => !Number.isFinite(value));
  if (broken >= 0) {
    const word = JSON.stringify(words[Math.floor(broken / width)]);
    throw new InputError(
      `saveEmbeddings: expected finite numbers, got ${vectors[broken]} for ${word}.`,
    );
  }
}

/** vecmap and gensim end a word at its first space, so phrases are joined as word2vec joins them. */
function withoutSpaces(words: string[], path: string): string[] {
  const joined = words.map((word) => word.replace(/[ \t\r\n]/g, "_"));
  const phrases = words.filter((word, row) => word !== joined[row]);
  if (phrases.length > 0) {
    const first = JSON.stringify(phrases[0]);
    warn(`${path}: words written with "_" for each space: ${phrases.length}, such as ${first}.`);
  }
  return joined;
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
  const words = withoutSpaces(embeddings.words, path);
  await runTask({ label: "Writing vectors", total: words.length }, options, (advance) =>
    writeOutput(path, vecText({ ...embeddings, words }, advance), VECTOR_FORM),
  );
}
