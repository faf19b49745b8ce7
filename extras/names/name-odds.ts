// Which name goes with which, after Fellegi and Sunter (1969): EM fits how many names have a counterpart,
// and how the two lists write one.
import { assign, type Link } from "./assignment";
import {
  againstRivals,
  CLEARLY_ONE,
  comparisons,
  usualPartners,
  type Comparison,
  type Frequency,
} from "./name-comparison";
import { needsJoining, searchWords, type Name } from "./name-words";
import type { WordOdds } from "./word-odds";

type Candidate = Link & Comparison;

/** Names are compared with this many that share a word, the rarest and likeliest words first. */
const COMPARED = 60;
/** Unless more than these have the one best word. */
const MOST_COMPARED = 3000;
const KEPT = 8;
/** However few names are seen to have a relative in the other list, this share are taken to. */
const FEWEST_RELATIVES = 0.1;
/** Before any data, counterparts differ in length this much less often than strangers. */
const LENGTH_PRIOR = { ratio: 0.3, names: 3 };
/** Most lists keep one order of words. Another starts as this many pairs, and this share of the rest. */
const UNSEEN_ORDER = { pairs: 0.03, share: 0.002 };
const ROUNDS = 30;

/** The positions of the names that hold each word. */
function indexOf(names: Name[], joining: boolean): Map<string, number[]> {
  const index = new Map<string, number[]>();
  names.forEach((name, n) => {
    for (const word of searchWords(name, joining)) {
      if (index.has(word)) index.get(word)!.push(n);
      else index.set(word, [n]);
    }
  });
  return index;
}

/** For each source name, the targets that it agrees with best. */
async function compareAll(
  [sources, targets]: Name[][],
  spelled: WordOdds,
  count: number,
  pause: () => Promise<void>,
): Promise<Candidate[][]> {
  const joining = [targets, sources].map(needsJoining);
  const indexes = [sources, targets].map((names, side) => indexOf(names, joining[side]));
  /** The share of each list's names that hold a word, but for some that are `leftOut`. */
  const frequencies = (leftOut: number): Frequency[] =>
    [sources, targets].map(
      (names, side) => (word) =>
        ((indexes[side].get(word)?.length ?? leftOut) - leftOut) / names.length,
    );
  const inOthers = frequencies(1);
  let partners = new Map<string, string>();
  const oddsOf: WordOdds["oddsOf"] = (a, b, isThorough) =>
    Math.max(spelled.oddsOf(a, b, isThorough), partners.get(a) === b ? CLEARLY_ONE : 0);
  const words = againstRivals({ ...spelled, oddsOf }, frequencies(0));
  const cost = ({ byChance, byKinship }: Comparison): number =>
    byChance + byKinship / targets.length;
  const bestFirst = (x: Comparison, y: Comparison): number => cost(x) - cost(y);

  function compare(source: Name, index: number, isThorough: boolean): Candidate {
    const names = [source, targets[index]];
    // A single word's rivals are those of its name, which `assign` weighs.
    const odds = names.every(({ length }) => length === 1) ? spelled : words;
    const readings = comparisons(names, odds, inOthers, isThorough);
    return Object.assign(readings.sort(bestFirst)[0], { index, odds: 0 });
  }

  function candidatesOf(source: Name): number[] {
    const leads = searchWords(source, joining[0]).flatMap((a) =>
      Array.from(words.links.get(a)?.keys() ?? [], (b) => ({
        names: indexes[1].get(b)!,
        chance: 1 / spelled.oddsOf(a, b, false) + inOthers[1](b),
      })),
    );
    const found = new Set<number>();
    for (const { names } of leads.sort((x, y) => x.chance - y.chance)) {
      if (found.size >= COMPARED) break;
      for (const n of names.slice(0, MOST_COMPARED)) found.add(n);
    }
    return [...found];
  }

  const rows: Candidate[][] = [];
  async function compareEach(positions: Iterable<number>): Promise<void> {
    for (const n of positions) {
      const rough = candidatesOf(sources[n]).map((index) => compare(sources[n], index, false));
      const kept = rough.sort(bestFirst).slice(0, Math.max(KEPT, count));
      rows[n] = kept.map(({ index }) => compare(sources[n], index, true)).sort(bestFirst);
      if (n % 64 === 0) await pause();
    }
  }
  await compareEach(sources.keys());
  partners = usualPartners(rows.flatMap((row) => row.slice(0, 1)));
  await compareEach(new Set([...partners.keys()].flatMap((word) => indexes[0].get(word) ?? [])));
  return rows;
}

/** The chance that a source and a target drawn at random differ in their number of words. */
function chanceOfDifferentLengths([sources, targets]: Name[][]): number {
  const counts: number[] = [];
  for (const { length } of targets) counts[length] = (counts[length] ?? 0) + 1;
  const equal = sources.reduce((sum, { length }) => sum + (counts[length] ?? 0), 0);
  return 1 - equal / (sources.length * targets.length);
}

/** Each source name's likely targets with their probabilities, and the share that has a counterpart. */
export async function linkNames(
  names: Name[][],
  words: WordOdds,
  count: number,
  pause: () => Promise<void>,
): Promise<{ links: Link[][]; share: number }> {
  const rows = await compareAll(names, words, count, pause);
  const links = rows.flat();
  const [sources, targets] = names.map(({ length }) => length);
  const unequal = chanceOfDifferentLengths(names);
  const assumed = LENGTH_PRIOR.ratio * unequal;
  // What EM fits: the shares of names with a counterpart and with a relative, and how counterparts differ.
  let [share, relatives, differing] = [0.5, 0.5, assumed];
  let [inOrder, reordered] = [0, 0];
  const kinship = (link: Candidate): number => (relatives * link.byKinship) / targets;
  const total = (weight: (link: Candidate) => number, among = links): number =>
    among.reduce((sum, link) => sum + weight(link), 0);
  /** The chance that a name has a relative and no counterpart. */
  const onlyRelative = (row: Candidate[]): number =>
    (1 - total((link) => link.probability!, row)) *
    Math.min(
      1,
      total((link) => kinship(link) / (link.byChance + kinship(link)), row),
    );

  for (let round = 0, change = 1; round < ROUNDS && (round < 5 || change > 0.001); round++) {
    for (const link of links) {
      const length = link.differsInLength ? differing / unequal : (1 - differing) / (1 - unequal);
      const [same, other] = link.isReordered ? [reordered, inOrder] : [inOrder, reordered];
      // A pair is no witness for its own order.
      const witnesses = same - (link.probability ?? 0) + UNSEEN_ORDER.pairs;
      const order = UNSEEN_ORDER.share + witnesses / (other + UNSEEN_ORDER.pairs);
      const usual = link.byKinship > 0 ? Math.min(1, order) : 1;
      link.odds = (length * usual) / (link.byChance + kinship(link));
    }
    const matched = sources * assign(rows, { targets, share, rounds: 10 }).share;
    const next = (matched + 0.5) / (sources + 1);
    [share, change] = [next, Math.abs(next - share)];

    // A relative is the rival of a counterpart, so its share is among the names that have none.
    const ofKin = rows.reduce((sum, row) => sum + onlyRelative(row), 0);
    relatives = Math.max(FEWEST_RELATIVES, (ofKin + 1) / (sources - matched + 2));
    reordered = total((link) => Number(link.isReordered) * link.probability!);
    inOrder = total((link) => (link.byKinship > 0 && !link.isReordered ? link.probability! : 0));
    const differ = total((link) => Number(link.differsInLength) * link.probability!);
    differing = (differ + LENGTH_PRIOR.names * assumed) / (matched + LENGTH_PRIOR.names);
    await pause();
  }
  assign(rows, { targets, share, rounds: 50 });
  return { links: rows, share };
}
