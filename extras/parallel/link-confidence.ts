// From expected links to each word's ranked translations and their confidences.
import type { Links } from "../lexicons/mapping/retrieval";
import type { PairTable } from "./pair-table";
import { IDENTICAL_BONUS } from "./word-alignment";
import type { ParallelText } from "./parallel-text";

const [KEPT, LEAST_LINKS] = [10, 0.01];
/** A pair ranks by its links, raised by like spelling and by the share of its partner's uses that it has. */
const RANKING = { spelling: 1, mutual: 0.3 };
/** Log odds that a first translation is right, fitted on German Europarl and MUSE's training words. */
const CALIBRATION = { bias: 0.4, logShare: 0.87, logLinks: 0.75, spelling: 2.2, collapsed: -6 };

export function rateLinks(
  { source, target }: ParallelText,
  table: PairTable,
  twins: Int32Array,
  collapsed: boolean,
): Links {
  const { sources, targets, counts, bonuses } = table;
  const slots = table.slots(Infinity, LEAST_LINKS);
  const spelling = (slot: number): number =>
    twins[sources[slot]] === targets[slot]
      ? 1
      : Math.min(1, Math.max(0, bonuses[slot]) / IDENTICAL_BONUS);

  /** By slot, for the best few of each word. */
  function confidences(
    own: Int32Array,
    uses: number[],
    other: Int32Array,
    otherUses: number[],
  ): Map<number, number> {
    const byWord: number[][] = [];
    for (const slot of slots) (byWord[own[slot]] ??= []).push(slot);
    const mutual = (slot: number): number => counts[slot] / (otherUses[other[slot]] + 1);
    const score = (slot: number): number =>
      counts[slot] * Math.exp(RANKING.spelling * spelling(slot)) * mutual(slot) ** RANKING.mutual;
    const rated = new Map<number, number>();
    byWord.forEach((all, word) => {
      const ranked = all
        .map((slot) => ({ slot, score: score(slot) }))
        .sort((a, b) => b.score - a.score);
      const [best, total] = [ranked[0], ranked.reduce((sum, one) => sum + one.score, 0)];
      const links = counts[best.slot];
      const logOdds =
        CALIBRATION.bias +
        CALIBRATION.logShare * Math.log(links / (uses[word] + 1)) +
        CALIBRATION.logLinks * Math.log(links) +
        CALIBRATION.spelling * spelling(best.slot) +
        CALIBRATION.collapsed * Number(collapsed);
      const first = 1 / (1 + Math.exp(-logOdds));
      // The others fall off from it as their scores do, within what it leaves.
      const scale = Math.min(first / best.score, (1 - first) / (total - best.score));
      for (const one of ranked.slice(1, KEPT)) rated.set(one.slot, one.score * scale);
      rated.set(best.slot, first);
    });
    return rated;
  }
  const forward = confidences(sources, source.counts, targets, target.counts);
  const backward = confidences(targets, target.counts, sources, source.counts);
  const kept = slots.filter((slot) => forward.has(slot) || backward.has(slot));
  const column = (value: (slot: number) => number): Float32Array => Float32Array.from(kept, value);
  return {
    kind: "links",
    sources: column((slot) => sources[slot]),
    targets: column((slot) => targets[slot]),
    forward: column((slot) => forward.get(slot) ?? 0),
    backward: column((slot) => backward.get(slot) ?? 0),
  };
}
