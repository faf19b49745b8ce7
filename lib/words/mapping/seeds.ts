import { InputError } from "../../core/errors";
import { warn } from "../../core/host";
import type { Dictionary, Embeddings } from "../../core/language-data";
import { createRandom } from "../../core/random";
import { coverageAdvice, coveredPairs } from "./coverage";
import { rowsByWord } from "../../core/embeddings";

/** A dictionary to start from, a function that makes one, or the name of `numerals` or `identicalWords`. */
export type Seeds =
  "numerals" | "identical" | Dictionary | ((source: Embeddings, target: Embeddings) => Dictionary);

/** A dictionary as rows of the two vocabularies. */
export interface RowPairs {
  sources: Int32Array;
  targets: Int32Array;
}

/** A run from fewer is warned of at once. One from more may still collapse, and says so at its end. */
export const FEW_SEEDS = 25;

/** Every string that both vocabularies hold, as its own translation. */
export function identicalWords(source: Embeddings, target: Embeddings): Dictionary {
  const shared = new Set(target.words);
  return source.words.filter((word) => shared.has(word)).map((word) => [word, word]);
}

/** The paper's seeds: the shared strings of the digits 0 to 9. */
export function numerals(source: Embeddings, target: Embeddings): Dictionary {
  return identicalWords(source, target).filter(([word]) => /^[0-9]+$/.test(word));
}

/**
 * A random nine tenths of `pairs`, or all of them for seed 0. With more seeds than dimensions the
 * exact loop has no randomness of its own, so this is how to repeat a run from another start.
 */
export function resampleSeeds(pairs: Dictionary, seed: number): Dictionary {
  if (seed === 0) return pairs;
  const shuffled = createRandom(seed).shuffle([...pairs]);
  return shuffled.slice(0, Math.ceil(0.9 * pairs.length));
}

/** Pairs with a word outside its vocabulary are left out. */
export function rowPairs(source: Embeddings, target: Embeddings, pairs: Dictionary): RowPairs {
  const [from, to] = [rowsByWord(source.words), rowsByWord(target.words)];
  const covered = coveredPairs(pairs, from, to);
  return {
    sources: Int32Array.from(covered, ([word]) => from.get(word)!),
    targets: Int32Array.from(covered, ([, word]) => to.get(word)!),
  };
}

export function seedDictionary(source: Embeddings, target: Embeddings, seeds: Seeds): Dictionary {
  const make = seeds === "numerals" ? numerals : seeds === "identical" ? identicalWords : seeds;
  const pairs = typeof make === "function" ? make(source, target) : make;
  if (Array.isArray(pairs) && pairs.every((pair) => Array.isArray(pair))) return pairs;
  throw new InputError(
    'The seeds should be "numerals", "identical", a list of [source, target] pairs or a function ' +
      `that gives one, but got ${JSON.stringify(pairs)?.slice(0, 60)}.`,
  );
}

/** The rows of the seed pairs. Refuses none, and warns of few or of many lost. */
export function seedRows(
  source: Embeddings,
  target: Embeddings,
  seeds: Seeds,
  warnOfFew = true,
): RowPairs {
  const pairs = seedDictionary(source, target, seeds);
  const rows = rowPairs(source, target, pairs);
  const count = rows.sources.length;
  const cause = coverageAdvice(pairs, rowsByWord(source.words), rowsByWord(target.words));
  const isNumerals = seeds === "numerals" || seeds === numerals;
  const kind = isNumerals ? "numerals" : "seed pairs";
  const advice =
    cause ??
    (isNumerals
      ? 'Try seeds: "identical" (--seeds identical), more words, or a seed dictionary.'
      : "Try more words, or a larger seed dictionary of common words.");
  const both = `${source.name} and ${target.name}`;
  if (count === 0) throw new InputError(`${both} share no ${kind} to start from. ${advice}`);
  if (warnOfFew && count < FEW_SEEDS) {
    warn(`Only ${count} ${kind} are in both ${both}, so learning may collapse. ${advice}`);
  } else if (cause) {
    warn(`${count} pairs of the seed dictionary are in the vocabularies. ${cause}`);
  }
  return rows;
}
