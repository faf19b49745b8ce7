// What the words of two names say of their being one name. An agreement weighs as much as it is rare.
import { fitsLattice } from "../respelling/edit-lattice";
import { contractions, isInitial, joined, type Name } from "./name-words";
import type { WordOdds } from "./word-odds";

export interface Comparison {
  /** The chance of such an agreement between strangers, against that between counterparts. */
  byChance: number;
  /** The same between relatives, whose names differ in one word. It is 0 for two single words. */
  byKinship: number;
  isReordered: boolean;
  differsInLength: boolean;
  /** The one pair of words that is in doubt, if all others clearly agree. */
  doubtful?: string[];
}

/** The share of a list's names that hold a word. */
export type Frequency = (word: string) => number;

/** A word of each name, and where they stand. */
interface Pairing {
  words: string[];
  at: number[];
  odds: number;
}

/** The odds of two words that clearly agree. */
export const CLEARLY_ONE = 1000;
/** The odds of a word that is wrong in one list, or is another name of the same person. */
const WRONG_WORD = 0.005;
/** A piece of a word was cut to fit, which flatters it by the inverse of this. */
const CUT_WORD = 0.4;
const FEWEST_MEETINGS = 3;
/** The odds of each missing word after the first. */
const FURTHER_WORD = 0.3;

/**
 * Marina is like Мария, but says little for it where Maria is common too. So a pair's odds are divided
 * by those of its rivals, each weighted by its frequency.
 */
export function againstRivals(words: WordOdds, [ofSource, ofTarget]: Frequency[]): WordOdds {
  const [bySource, byTarget] = [new Map<string, number>(), new Map<string, number>()];
  for (const [a, row] of words.links) {
    for (const [b, odds] of row) {
      bySource.set(a, (bySource.get(a) ?? 0) + ofTarget(b) * odds);
      byTarget.set(b, (byTarget.get(b) ?? 0) + ofSource(a) * odds);
    }
  }
  function oddsOf(a: string, b: string, isThorough: boolean): number {
    const odds = words.oddsOf(a, b, isThorough);
    if (odds === 0 || isInitial(a) || isInitial(b)) return odds;
    const own = (words.links.get(a)?.get(b) ?? 0) * (ofSource(a) + ofTarget(b));
    const rivals = (bySource.get(a) ?? 0) + (byTarget.get(b) ?? 0) - own;
    return odds / (1 + Math.max(0, rivals));
  }
  return { ...words, oddsOf };
}

/**
 * Words that are not spelled alike, as Joseph and Иосиф are not, but that mostly stand for each other in
 * names which otherwise agree. It takes each name's best comparison, and gives targets by source word.
 */
export function usualPartners(best: Comparison[]): Map<string, string> {
  const pairs = best.flatMap(({ doubtful }) =>
    doubtful && !doubtful.some(isInitial) ? [doubtful] : [],
  );
  const counts = [0, 1, 2].map(() => new Map<string, number>());
  const keysOf = ([a, b]: string[]): string[] => [a, b, `${a} ${b}`];
  for (const pair of pairs) {
    keysOf(pair).forEach((key, n) => counts[n].set(key, (counts[n].get(key) ?? 0) + 1));
  }
  const usual = pairs.filter((pair) => {
    const [ofSource, ofTarget, together] = keysOf(pair).map((key, n) => counts[n].get(key)!);
    return together >= FEWEST_MEETINGS && 2 * together > Math.max(ofSource, ofTarget);
  });
  return new Map(usual as [string, string][]);
}

/** Pairs off the words, the likeliest pair first, until one name has none left. */
function pairOff([source, target]: Name[], { oddsOf }: WordOdds): Pairing[] {
  const all: Pairing[] = [];
  source.forEach((a, i) =>
    target.forEach((b, j) => all.push({ words: [a, b], at: [i, j], odds: oddsOf(a, b, false) })),
  );
  const chosen: Pairing[] = [];
  for (const pair of all.sort((x, y) => y.odds - x.odds)) {
    if (chosen.every(({ at }) => at[0] !== pair.at[0] && at[1] !== pair.at[1])) chosen.push(pair);
  }
  return chosen.sort((x, y) => x.at[0] - y.at[0]);
}

/**
 * A stranger's word either only looks alike (1 / odds) or is the same word (its frequency). Not all can
 * be the same, as the names would then be, so for single words this leaves the odds of the spelling.
 */
function weigh(
  pairs: Pairing[],
  missing: number,
  [ofSource, ofTarget]: Frequency[],
): Pick<Comparison, "byChance" | "byKinship"> {
  if (pairs.length + missing === 1)
    return { byChance: 1 / (pairs[0].odds + Number.EPSILON), byKinship: 0 };
  // One word says no more of a full name than that they are of one family.
  let [byChance, allSame, byKinship] = pairs.length === 1 ? [1, 0, 1] : [0, 1, 0];
  for (const {
    words: [a, b],
    odds,
  } of pairs) {
    const alike = 1 / (odds + WRONG_WORD);
    const same = isInitial(a) || isInitial(b) ? 0 : Math.max(ofSource(a), ofTarget(b));
    byChance = byChance * (alike + same) + allSame * alike;
    allSame *= same;
    byKinship += alike;
  }
  const fit = FURTHER_WORD ** Math.max(0, missing - 1);
  return { byChance: byChance / fit, byKinship: byKinship / fit };
}

/**
 * Compares two names as they stand, and with words of the longer one joined. The `frequencies` are among
 * the other names. Unless `isThorough`, it reads only the odds that the search of words found.
 */
export function comparisons(
  names: Name[],
  words: WordOdds,
  frequencies: Frequency[],
  isThorough: boolean,
): Comparison[] {
  const side = Number(names[1].length > names[0].length);
  const [longer, shorter] = [names[side], names[1 - side]];
  const differsInLength = longer.length > shorter.length;
  const rescored = (pair: Pairing): Pairing =>
    isThorough ? { ...pair, odds: words.oddsOf(pair.words[0], pair.words[1], true) } : pair;

  /** Joined, a common given name would lend its odds to any surname. So each word is scored alone. */
  function apart(pair: Pairing, run: Name): Pairing[] {
    const isRun = pair.words[side] === joined(run) && fitsLattice(run.join(""));
    if (!isThorough || !isRun || pair.odds < 1) return [pair];
    return words.cut(pair.words, run, side).map((piece, n) => {
      const both = side === 0 ? [run[n], piece] : [piece, run[n]];
      const odds = piece ? CUT_WORD * words.oddsOf(both[0], both[1], true) : 0;
      return { words: both, at: pair.at, odds };
    });
  }

  function compare(reading: Name, run?: Name): Comparison {
    const pairs = pairOff(names.with(side, reading), words).map(rescored);
    const isReordered = pairs.some(({ at }, n) => n > 0 && at[1] < pairs[n - 1].at[1]);
    const scored = run ? pairs.flatMap((pair) => apart(pair, run)) : pairs;
    const { byChance, byKinship } = weigh(scored, reading.length - shorter.length, frequencies);
    const weak = scored.filter(({ odds }) => odds < CLEARLY_ONE);
    const doubtful = scored.length > 1 && weak.length === 1 ? weak[0].words : undefined;
    return { byChance, byKinship, isReordered, differsInLength, doubtful };
  }

  const shortened = differsInLength ? contractions(longer, shorter.length) : [];
  return [compare(longer), ...shortened.map(({ name, run }) => compare(name, run))];
}
