// From the links between names back to the entries of the lists, as their user wrote them.
import type { WordPair } from "../../lib/core/language-data";
import { casedKey } from "../text/normalisation";
import type { Link } from "./assignment";
import type { Name } from "./name-words";

/** A source word's counterpart. */
export interface WordMatch {
  source: string;
  /** Null if it is likelier to have none than any one counterpart. */
  target: string | null;
  /** The probability of that answer. */
  score: number;
  /** Best first, each with its probability. */
  candidates: { target: string; score: number }[];
}

/** A list's entries, and the distinct names that they are read as. */
export interface NameList {
  entries: readonly string[];
  names: Name[];
  /** By name: the distinct entries that read as it. */
  spellings: string[][];
  /** Of the name that a text is read as, if the list has it. */
  positionOf(text: string): number | undefined;
}

/** The weight of an entry that reads as the counterpart, for each way in which it is written otherwise. */
const OTHERWISE = 0.02;

export function nameList(entries: readonly string[], read: (entry: string) => Name): NameList {
  const [names, spellings]: string[][][] = [[], []];
  const positions = new Map<string, number>();
  // Sorted, so that the order of a list breaks no tie.
  for (const entry of [...new Set(entries)].sort()) {
    const name = read(entry);
    const key = name.join(" ");
    if (name.length === 0) continue;
    if (!positions.has(key)) positions.set(key, names.push(name) - 1);
    (spellings[positions.get(key)!] ??= []).push(entry);
  }
  return { entries, names, spellings, positionOf: (text) => positions.get(read(text).join(" ")) };
}

/** Capitals and signs alone: "Aa-Aa" for Anna-Maria and Анна-Мария. */
const shapeOf = (text: string): string =>
  text.replace(/\p{Lu}+/gu, "A").replace(/[\p{Ll}\p{Lo}\p{Lm}\p{M}]+/gu, "a");

/** Shares a probability among entries that read alike, such as Bush and bush, by how `source` is written. */
function shareOut(source: string, spellings: string[], score: number): WordMatch["candidates"] {
  if (spellings.length === 1) return [{ target: spellings[0], score }];
  // Entries that differ only in how they were typed are one answer.
  const byKey = new Map(spellings.toReversed().map((target) => [casedKey(target), target]));
  if (spellings.includes(source)) byKey.set(casedKey(source), source);
  const weights = [...byKey.keys()].map(
    (key) =>
      (key === casedKey(source) ? 1 : OTHERWISE) *
      (shapeOf(key) === shapeOf(casedKey(source)) ? 1 : OTHERWISE),
  );
  const total = weights.reduce((sum, weight) => sum + weight);
  return [...byKey.values()].map((target, n) => ({ target, score: (score * weights[n]) / total }));
}

/** One answer for each source entry. A known pair that is in the lists stands. */
export function answers(
  [sources, targets]: NameList[],
  links: Link[][],
  known: readonly WordPair[],
  k: number,
): WordMatch[] {
  const inLists = known.filter(([, b]) => targets.positionOf(b) !== undefined).reverse();
  const givenByEntry = new Map(inLists);
  const givenByName = new Map(inLists.map(([a, b]) => [sources.positionOf(a), b]));

  function candidatesOf(source: string): WordMatch["candidates"] {
    const position = sources.positionOf(source);
    if (position === undefined) return [];
    const given = givenByEntry.get(source) ?? givenByName.get(position);
    if (given === undefined) {
      return links[position].flatMap(({ index, probability }) =>
        shareOut(source, targets.spellings[index], probability!),
      );
    }
    const listed = shareOut(given, targets.spellings[targets.positionOf(given)!], 1);
    return [{ target: listed.sort((a, b) => b.score - a.score)[0].target, score: 1 }];
  }

  return sources.entries.map((source) => {
    const ranked = candidatesOf(source).sort((a, b) => b.score - a.score);
    const none = Math.max(
      0,
      ranked.reduce((left, { score }) => left - score, 1),
    );
    const answer = ranked[0]?.score >= none ? ranked[0] : { target: null, score: none };
    return { source, ...answer, candidates: ranked.slice(0, k) };
  });
}
