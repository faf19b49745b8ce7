// Two languages inflect differently, and a map that is learned on word forms pairs ending with ending
// as readily as meaning with meaning. Averaging the forms of a word takes its endings out.
import { asMatrix } from "../../lib/core/embeddings";
import type { Embeddings } from "../../lib/core/language-data";
import { dotRows } from "../../lib/engine/algebra";
import { applyTransform } from "../../lib/words/mapping/transform";
import { preprocessing } from "./linear-maps";

export interface Stems {
  /** Commonest first. Each is named by its commonest form. */
  embeddings: Embeddings;
  /** By stem, the row of that form. */
  heads: number[];
  /** By word, the row of its stem. */
  stemOf: number[];
}

const FIRST_LETTERS = /^[\p{L}\p{M}]{4}/u;
/** The cosine over which two words that start alike are forms of one stem. */
export const CLOSE = 0.35;
/** A word is compared with this many stems of each start at most, in case all words start alike. */
const MAX_COMPARED = 200;

/**
 * The rows of each stem's forms. A word joins the stem whose commonest form is closest to it, of those
 * that share one of its starts. `words` must be normalised.
 */
export function groupWords(words: Embeddings, startsOf: (word: string) => string[]): number[][] {
  const vectors = asMatrix(words);
  const [byStart, groups] = [new Map<string, number[][]>(), [] as number[][]];
  words.words.forEach((word, row) => {
    const lists = startsOf(word).map(
      (start) => byStart.get(start) ?? byStart.set(start, []).get(start)!,
    );
    const alike = [...new Set(lists.flat())];
    const cosines = alike.map(([head]) => dotRows(vectors, row, vectors, head));
    const closest = Math.max(CLOSE, ...cosines);
    if (closest > CLOSE) return alike[cosines.indexOf(closest)].push(row);
    groups.push([row]);
    for (const list of lists) if (list.length < MAX_COMPARED) list.push(groups.at(-1)!);
  });
  return groups;
}

/** `words` must be normalised. */
export function groupStems(words: Embeddings): Stems {
  const { width } = words;
  const vectors = asMatrix(words);
  const groups = groupWords(words, (word) => FIRST_LETTERS.exec(word) ?? []);
  // By Zipf's law, a word's frequency falls with its rank.
  const frequency = (rows: number[]): number => rows.reduce((sum, row) => sum + 1 / (row + 50), 0);
  groups.sort((a, b) => frequency(b) - frequency(a));

  const [sums, stemOf] = [new Float32Array(groups.length * width), [] as number[]];
  groups.forEach((rows, stem) => {
    for (const row of rows) {
      stemOf[row] = stem;
      for (let at = 0; at < width; at++) sums[stem * width + at] += vectors.data[row * width + at];
    }
  });
  const heads = groups.map(([head]) => head);
  const stems = { ...words, words: heads.map((row) => words.words[row]), vectors: sums };
  return { embeddings: applyTransform(stems, preprocessing(stems)), heads, stemOf };
}
