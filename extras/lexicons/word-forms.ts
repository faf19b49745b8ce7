// A map tells a word's stem far better than its form: left to itself it answers a plain English noun
// with a Russian genitive, since both stand in the same places. So each vocabulary is asked which of a
// stem's forms is the base form, and a source word with no ending of its own prefers that one.
import { asMatrix, commonest, rowsByWord } from "../../lib/core/embeddings";
import type { Embeddings } from "../../lib/core/language-data";
import { dotRows } from "../../lib/engine/algebra";
import { logSumExp, type WordForms } from "./reranker";
import { CLOSE, groupWords } from "./stems";

const SHORTEST_STEM = 3;
const LONGEST_ENDING = 3;
/** Only these show what a base form is like. Rarer words are mostly names and misspellings. */
const COMMON_WORDS = 20_000;

const isSpelled = (word: string): boolean => /^[\p{L}\p{M}]+$/u.test(word);

/** The word, and what is left of it without each ending that it might have, longest first. */
function possibleStems(word: string): string[] {
  const letters = isSpelled(word) ? [...word] : [];
  const stems: string[] = [];
  const shortest = Math.max(SHORTEST_STEM, letters.length - LONGEST_ENDING);
  for (let length = letters.length; length >= shortest; length--) {
    stems.push(letters.slice(0, length).join(""));
  }
  return stems;
}

/** By word, the row of a word with a close vector that it adds an ending to: "cat" for "cats". */
function bareForms(side: Embeddings): (number | undefined)[] {
  const [vectors, rows] = [asMatrix(side), rowsByWord(side.words)];
  return side.words.map((word, row) =>
    possibleStems(word)
      .slice(1)
      .map((stem) => rows.get(stem))
      .find((bare) => bare !== undefined && dotRows(vectors, row, vectors, bare) > CLOSE),
  );
}

/** Where each word lies along the `weights`' sum of vectors, in the common words' standard deviations. */
function along(side: Embeddings, weights: Float32Array): Float32Array {
  const { words, width, vectors } = side;
  const direction = { rows: 1, columns: width, data: new Float32Array(width) };
  weights.forEach((weight, row) => {
    for (let at = 0; at < width; at++) direction.data[at] += weight * vectors[row * width + at];
  });
  const matrix = asMatrix(side);
  return standardised(Float32Array.from(words, (_, row) => dotRows(matrix, row, direction, 0)));
}

function standardised(values: Float32Array): Float32Array {
  const common = values.subarray(0, COMMON_WORDS);
  const mean = common.reduce((sum, value) => sum + value, 0) / common.length;
  const squares = common.reduce((sum, value) => sum + (value - mean) ** 2, 0);
  const deviation = Math.sqrt(squares / common.length) || 1;
  return values.map((value) => (value - mean) / deviation);
}

/**
 * How like a base form each word is. Two kinds of word are mostly base forms: those that others add an
 * ending to, and those that occur in one form only. The vectors carry that over to all the rest.
 */
function baseLikeness(side: Embeddings, stems: number[][]): Float32Array {
  const size = Math.min(COMMON_WORDS, side.words.length);
  const extensions = new Float32Array(size);
  bareForms(commonest(side, size)).forEach((bare, row) => {
    if (bare === undefined) return;
    extensions[bare]++;
    extensions[row]--;
  });
  const [bareness, aloneness] = [new Float32Array(size), new Float32Array(size)];
  for (const stem of stems) {
    const rows = stem.filter((row) => row < size);
    if (rows.length === 1) aloneness[rows[0]] = Number(isSpelled(side.words[rows[0]]));
    // Weights that sum to 0 in each stem leave its meaning out of the direction.
    const mean = rows.reduce((sum, row) => sum + Math.sign(extensions[row]), 0) / rows.length;
    for (const row of rows) bareness[row] = Math.sign(extensions[row]) - mean;
  }
  const [bare, alone] = [bareness, aloneness].map((weights) => along(side, weights));
  return standardised(bare.map((value, row) => value + alone[row]));
}

/** Both sides must be normalised. */
export function describeForms(source: Embeddings, target: Embeddings): Omit<WordForms, "strength"> {
  const groups = groupWords(target, possibleStems);
  const likeness = baseLikeness(target, groups);
  const [stems, markedness] = [0, 1].map(() => new Float32Array(target.words.length));
  groups.forEach((rows, stem) => {
    const judged = rows[0] < COMMON_WORDS ? rows.filter((row) => row < COMMON_WORDS) : rows;
    const best = judged.reduce((most, row) => Math.max(most, likeness[row]), -Infinity);
    for (const row of rows) {
      stems[row] = stem;
      markedness[row] = Math.max(0, best - likeness[row]);
    }
  });
  const inflected = Float32Array.from(bareForms(source), (bare) => Number(bare !== undefined));
  return { stems, markedness, inflected };
}

/**
 * What to add to the `scores` of a source word's candidate `targets`. It moves probability to each
 * stem's base form from its other forms, and none from one stem to another.
 */
export function towardBaseForms(
  { stems, markedness, strength }: WordForms,
  targets: number[],
  scores: number[],
): number[] {
  const penalties = targets.map((row) => strength * markedness[row]);
  const byStem = new Map<number, number[]>();
  targets.forEach((row, at) => byStem.set(stems[row], [...(byStem.get(stems[row]) ?? []), at]));
  const shifts: number[] = [];
  for (const forms of byStem.values()) {
    const before = logSumExp(forms.map((at) => scores[at]));
    const after = logSumExp(forms.map((at) => scores[at] - penalties[at]));
    for (const at of forms) shifts[at] = before - after - penalties[at];
  }
  return shifts;
}
