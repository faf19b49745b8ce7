// Subword vectors from too little text put a word beside those that are spelled like it, whatever they
// mean. A map then pairs one such family with another, and looks sure of pairs that are wrong.
import { asMatrix, commonest } from "../../lib/core/embeddings";
import type { Embeddings } from "../../lib/core/language-data";
import { takeRows } from "../../lib/engine/algebra";
import { searchOnce } from "../../lib/engine/neighbours";

const COMMON_WORDS = 4000;
const SAMPLE = 250;
const NEIGHBOURS = 10;
const LETTERS = 4;
/** Good vectors reach about this share, through inflections and compounds. */
const USUAL_SHARE = 0.25;
const WEIGHT = 3.4;

function shareLetters(word: string, other: string): boolean {
  const letters = [...word];
  return letters
    .slice(LETTERS - 1)
    .some((_, at) => other.includes(letters.slice(at, at + LETTERS).join("")));
}

/** The share of common words' nearest neighbours that have four letters in a row in common with them. */
function spelledAlikeShare(side: Embeddings): number {
  const common = commonest(side, COMMON_WORDS);
  const { words } = common;
  const vectors = asMatrix(common);
  const stride = Math.ceil(words.length / SAMPLE);
  const rows = [...words.keys()].filter((row) => row % stride === 0);
  const { indices, k } = searchOnce(takeRows(vectors, rows), vectors, NEIGHBOURS + 1);
  const alike = rows.flatMap((row, at) =>
    [...indices.subarray(at * k, (at + 1) * k)].filter(
      (other) => other !== row && shareLetters(words[row], words[other]),
    ),
  );
  return alike.length / (rows.length * NEIGHBOURS);
}

/** What that takes off the log odds of every translation. The `sides` must be normalised. */
export function spellingPenalty(sides: Embeddings[]): number {
  return WEIGHT * Math.max(0, ...sides.map((side) => spelledAlikeShare(side) - USUAL_SHARE));
}
