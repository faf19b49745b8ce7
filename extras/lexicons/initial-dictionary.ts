// The pairs that self-learning starts from: identical strings, a dictionary, and mined cognates.
import { commonest } from "../../lib/core/embeddings";
import { InputError } from "../../lib/core/errors";
import { warn } from "../../lib/core/host";
import type { Corpus, Dictionary, Embeddings } from "../../lib/core/language-data";
import { alignLetters, UNSURE, type AlignLettersOptions } from "../decipherment/align-letters";
import { folded } from "../respelling/translation-spelling";
import {
  FEW_SEEDS,
  identicalWords,
  rowPairs,
  seedRows,
  type RowPairs,
} from "../../lib/words/mapping/seeds";
import { joinPairs, without, type Pairs } from "./csls-matching";
import type { InduceLexiconOptions } from "./induction-options";

/** Pairs to learn from. They are missing where only the vectors can give them. */
export interface Start {
  name: "seeds" | "identical" | "unsupervised";
  pairs?: Pairs;
}

/** Rarer shared strings are mostly names and foreign words, whose vectors say little. */
export const COMMON_WORDS = 20_000;
/** With this many seeds in one script, cognates are not worth their few seconds. */
const MANY_SEEDS = 1000;
/** A letter belongs to a language if it has this share of its letters. Foreign words supply less. */
const OWN_LETTER = 0.002;

export const zip = ({ sources, targets }: RowPairs): Pairs =>
  Array.from(sources, (source, at) => [source, targets[at]]);

function letterShares(words: readonly string[]): Map<string, number> {
  const letters = words.flatMap((word) => folded(word).match(/[\p{L}\p{M}]/gu) ?? []);
  const shares = new Map<string, number>();
  for (const letter of letters) shares.set(letter, (shares.get(letter) ?? 0) + 1 / letters.length);
  return shares;
}

/** Whether the two spell less than a quarter of their text with the same letters. */
export function differInScript(source: Embeddings, target: Embeddings): boolean {
  const [a, b] = [source, target].map(({ words }) => letterShares(words));
  return (
    [...a].reduce((sum, [letter, share]) => sum + Math.min(share, b.get(letter) ?? 0), 0) < 0.25
  );
}

/** The commonest word behind each folded spelling, less those with a `foreign` letter. */
function ownWords({ words }: Embeddings, foreign: Set<string>): Map<string, string> {
  const spelled = new Map<string, string>();
  for (const word of words) {
    const spelling = folded(word);
    const isOwn =
      /^[\p{L}\p{M}]+$/u.test(spelling) && ![...spelling].some((letter) => foreign.has(letter));
    if (isOwn && !spelled.has(spelling)) spelled.set(spelling, word);
  }
  return spelled;
}

/** The cognates that `alignLetters` finds in two vocabularies, or none where it cannot be sure. */
export async function cognateSeeds(
  source: Embeddings,
  target: Embeddings,
  options: AlignLettersOptions,
): Promise<Dictionary> {
  const shares = [source, target].map(({ words }) => letterShares(words));
  const isApart = differInScript(source, target);
  const [a, b] = [source, target].map((embeddings, side) => {
    const theirs = [...shares[1 - side]].filter(
      ([letter, share]) => share > OWN_LETTER && share > 5 * (shares[side].get(letter) ?? 0),
    );
    return ownWords(embeddings, new Set(isApart ? theirs.map(([letter]) => letter) : []));
  });
  const corpus = (name: string, spelled: Map<string, string>): Corpus => ({
    name,
    words: [...spelled.keys()],
    counts: Array.from(spelled, (_, row) => spelled.size - row),
  });
  try {
    const quietly = { ...options, warnings: false };
    const found = await alignLetters(corpus(source.name, a), corpus(target.name, b), quietly);
    if (found.confidence < UNSURE) return [];
    return found.cognates.map((pair) => [a.get(pair.source)!, b.get(pair.target)!]);
  } catch (error) {
    // Ideographs, or words with no letters: there are then no letters to learn, which is no fault.
    if (error instanceof InputError) return [];
    throw error;
  }
}

/** The first of the `starts` is the one asked for, and the others are for when it fails. `given` are the user's own pairs. */
export async function initialDictionary(
  source: Embeddings,
  target: Embeddings,
  options: InduceLexiconOptions,
  { accepted, rejected }: Record<"accepted" | "rejected", Pairs>,
): Promise<{ starts: Start[]; given: Pairs }> {
  const {
    seeds,
    seed = 0,
    selfLearning = true,
    warnings = true,
    signal,
    onProgress,
    cache,
  } = options;
  const [a, b] = [source, target].map((side) => commonest(side, COMMON_WORDS));
  const identical = without(zip(rowPairs(a, b, identicalWords(a, b))), rejected);
  let named: Pairs = [];
  if (seeds === undefined) named = identical;
  else if (seeds === "identical") named = zip(seedRows(a, b, seeds, warnings));
  else if (seeds !== "unsupervised") named = zip(seedRows(source, target, seeds, warnings));
  const isDictionary = typeof seeds === "object" || typeof seeds === "function";
  named = without(named, rejected);
  const given = joinPairs(without(accepted, rejected), isDictionary ? named : []);

  const useLetters =
    options.letters ??
    (selfLearning &&
      seeds !== "unsupervised" &&
      (named.length < MANY_SEEDS || differInScript(a, b)));
  const cognates = useLetters ? await cognateSeeds(a, b, { seed, signal, onProgress, cache }) : [];
  const mined = without(zip(rowPairs(a, b, cognates)), rejected);
  const all = joinPairs(given, joinPairs(mined, named));
  const first: Start = { name: "seeds", pairs: all };
  const last: Start = { name: "unsupervised" };
  if (isDictionary) {
    const more: Start = { name: "identical", pairs: joinPairs(all, identical) };
    return { starts: identical.length >= FEW_SEEDS ? [first, more, last] : [first, last], given };
  }
  if (seeds === undefined && all.length >= FEW_SEEDS) return { starts: [first, last], given };
  if (seeds !== undefined && (seeds !== "unsupervised" || all.length >= FEW_SEEDS)) {
    return { starts: [first], given };
  }
  if (seeds === undefined && warnings) {
    warn(
      `${source.name} and ${target.name} share only ${all.length} strings, so learning starts ` +
        "unsupervised, which can fail. A seed dictionary of a few hundred words is safer.",
    );
  }
  return { starts: [last], given };
}
