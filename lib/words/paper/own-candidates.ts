// A reader's own pairs for the adjustment, beside or in place of those that symmetric delete finds.
import { rowsByWord } from "../../core/embeddings";
import { InputError } from "../../core/errors";
import { notify, warn, type TaskOptions } from "../../core/host";
import type { Dictionary, Embeddings } from "../../core/language-data";
import { runTask } from "../../core/task";
import { coverageAdvice } from "../mapping/coverage";

export type Vocabulary = Pick<Embeddings, "words">;

/**
 * Up to ten million [source, target] pairs, or a function of the two sides that gives or yields them.
 * A pair with a word outside its vocabulary is left out, and a repeated one counts once.
 */
export type CandidatePairs<Side = Embeddings> =
  | readonly (readonly string[])[]
  | ((
      source: Side,
      target: Side,
    ) => Iterable<readonly string[]> | Promise<Iterable<readonly string[]>>);

/** Source row s has the pairs offsets[s] … offsets[s + 1] - 1, by ascending target. */
export interface PairRows {
  offsets: Int32Array;
  targets: Int32Array;
  /** Edit distances, or -1 for a pair of the reader's. */
  distances: Uint8Array | Int8Array;
}

const MAX_PAIRS = 10e6;
/** Enough to tell why pairs are lost. */
const SAMPLED_PAIRS = 2000;

const isPair = (pair: unknown): pair is Dictionary[number] =>
  Array.isArray(pair) && pair.length === 2 && pair.every((word) => typeof word === "string");

/** Each pair as source row × target words + target row, in order. `name` is that of the option. */
export async function candidateCells<Side extends Vocabulary>(
  name: string,
  given: CandidatePairs<Side>,
  [source, target]: Side[],
  task: TaskOptions,
): Promise<Float64Array> {
  const pairs = typeof given === "function" ? await given(source, target) : given;
  const refuse = (what: string, value: unknown): InputError =>
    new InputError(
      `"${name}" should be a list of [source, target] words, or a function of the two sides that ` +
        `gives one, but ${what} ${JSON.stringify(value)?.slice(0, 60)}.`,
    );
  const tooMany = (): InputError =>
    new InputError(
      `"${name}" has over ${MAX_PAIRS.toLocaleString("en")} pairs. Keep each word's likeliest few.`,
    );
  if (!(Symbol.iterator in Object(pairs))) throw refuse("came to", pairs);
  if (Array.isArray(pairs) && pairs.length > MAX_PAIRS) throw tooMany();

  const [from, to] = [rowsByWord(source.words), rowsByWord(target.words)];
  const [cells, sample]: [number[], Dictionary] = [[], []];
  let count = 0;
  await runTask({ label: "Reading candidate pairs" }, task, async (advance) => {
    for (const pair of pairs) {
      if (!isPair(pair)) throw refuse(`item ${count} is`, pair);
      if (++count > MAX_PAIRS) throw tooMany();
      if (count <= SAMPLED_PAIRS) sample.push([...pair]);
      const [row, column] = [from.get(pair[0]), to.get(pair[1])];
      if (row !== undefined && column !== undefined) cells.push(row * target.words.length + column);
      if (count % 4096 === 0) await advance(count, { note: `${count} pairs` });
    }
  });
  const cause = coverageAdvice(sample, from, to);
  if (count === 0) warn(`"${name}" has no pairs.`);
  else if (cells.length === 0) {
    throw new InputError(
      `None of the ${count} pairs of "${name}" is in both vocabularies. ` +
        (cause ?? "Check that they are for these two languages, or load more words."),
    );
  } else if (cause) warn(`"${name}" may not be as you meant it. ${cause}`);
  else if (cells.length < count) {
    notify(`${cells.length} of the ${count} pairs of "${name}" are in both vocabularies.`);
  }
  return Float64Array.from(cells).sort();
}

/** The pairs of `found` and of `cells`, each once. */
export function withCells(found: PairRows, cells: Float64Array, columns: number): PairRows {
  const offsets = new Int32Array(found.offsets.length);
  const targets = new Int32Array(found.targets.length + cells.length);
  const distances = new Int8Array(targets.length);
  let [pair, cell, count] = [0, 0, 0];
  for (let row = 0; row + 1 < offsets.length; row++) {
    for (;;) {
      const theirs = pair < found.offsets[row + 1] ? found.targets[pair] : columns;
      const next = Math.min(theirs, (cells[cell] ?? Infinity) - row * columns);
      if (next === columns) break;
      targets[count] = next;
      distances[count++] = next === theirs ? found.distances[pair++] : -1;
      while (cells[cell] === row * columns + next) cell++;
    }
    offsets[row + 1] = count;
  }
  return { offsets, targets: targets.subarray(0, count), distances };
}
