// Seeded files of any size, in the shapes that real ones have.
import { createRandom } from "../../lib/core/random";

const WIDTH = 300;
const LETTERS = "abcdefghijklmnopqrstuvwxyzäö";
const LINES_PER_WRITE = 1000;
/** Rows repeat after this many, which is far more than a processor's branch predictor can learn. */
const DISTINCT_ROWS = 5000;

function word(number: number): string {
  let text = "";
  for (number += LETTERS.length ** 4; number > 0; number = Math.floor(number / LETTERS.length)) {
    text += LETTERS[number % LETTERS.length];
  }
  return text;
}

function* lines(count: number, line: (index: number) => string): Generator<string> {
  for (let first = 0; first < count; first += LINES_PER_WRITE) {
    const length = Math.min(LINES_PER_WRITE, count - first);
    yield Array.from({ length }, (_, index) => `${line(first + index)}\n`).join("");
  }
}

function randomRows(size: number): Float32Array[] {
  const random = createRandom(1);
  const row = (): Float32Array => Float32Array.from({ length: WIDTH }, () => 0.2 * random.normal());
  return Array.from({ length: Math.min(size, DISTINCT_ROWS) }, row);
}

/** Six decimals, as word2vec writes them. */
export function* textVectors(size: number): Generator<string> {
  const rows = randomRows(size).map((row) => Array.from(row, (x) => x.toFixed(6)).join(" "));
  yield `${size} ${WIDTH}\n`;
  yield* lines(size, (index) => `${word(index)} ${rows[index % rows.length]}`);
}

export function* binaryVectors(size: number): Generator<string | Uint8Array> {
  const rows = randomRows(size).map((row) => Buffer.from(row.buffer));
  yield `${size} ${WIDTH}`;
  for (let first = 0; first < size; first += rows.length) {
    const named = rows
      .slice(0, size - first)
      .flatMap((row, index) => [Buffer.from(`\n${word(first + index)} `), row]);
    yield Buffer.concat(named);
  }
}

export const wordPairs = (size: number): Generator<string> =>
  lines(size, (index) => `${word(index >> 1)}\t${word(index)}`);

export const frequencyList = (size: number): Generator<string> =>
  lines(size, (index) => `${word(index)}\t${Math.ceil(size / (index + 1))}`);

/** Sentences of 20 words, drawn by Zipf's law from a vocabulary that grows as Heaps' law says. */
export function runningText(size: number): Generator<string> {
  const random = createRandom(1);
  const vocabulary = Array.from({ length: 50 * Math.sqrt(size) }, (_, rank) => word(rank));
  const draw = (): string => vocabulary[Math.floor(vocabulary.length ** random.uniform()) - 1];
  return lines(Math.ceil(size / 20), () => `${Array.from({ length: 20 }, draw).join(" ")}.`);
}
