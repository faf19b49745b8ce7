// Letters that stand for a string, as シ does for "shi", or for nothing, as a vowel in Hebrew.
import { alignSpelling, type EditModel, type EditStep } from "../respelling/edit-model";
import type { Cognate } from "./cognate-mining";

/** A string or "" that a letter is written as, and its share of the letter's uses. */
export interface Rendering {
  target: string;
  share: number;
}

type Tally = Map<string, number>;

/** An inserted letter beside a step belongs to it, if the two go together this often. */
const TOGETHER = 0.6;
/** Added to a letter's uses, so that a few pairs decide little. */
const USE_SMOOTHING = 3;

const add = (tally: Tally, key: string): Tally => tally.set(key, (tally.get(key) ?? 0) + 1);
const commonest = (tally: Tally): [string, number][] => [...tally].sort((a, b) => b[1] - a[1]);

/** For each source letter: all that it is written as in the cognates, commonest first. */
export function renderings(model: EditModel, cognates: Cognate[]): Map<string, Rendering[]> {
  const uses: Tally = new Map();
  // By letter, and then by what its own step writes: that text with each run of insertions around it.
  const tallies = new Map<string, Map<string, Tally>>();
  const tallyOf = (letter: string, written: string): Tally => {
    const own = tallies.get(letter) ?? tallies.set(letter, new Map()).get(letter)!;
    return own.get(written) ?? own.set(written, new Map()).get(written)!;
  };
  const merged: EditStep[] = [];
  for (const { source, target } of cognates) {
    for (const letter of source) add(uses, letter);
    const path = alignSpelling(model, source, target);
    path.forEach((step, at) => {
      if ([...step.source].length > 1) merged.push(step);
      if ([...step.source].length !== 1) return;
      const inserted = (offset: number): string =>
        step.target && path[at + offset]?.source === "" ? path[at + offset].target : "";
      const lefts = ["", inserted(-1), inserted(-1) && inserted(-2) + inserted(-1)];
      const rights = ["", inserted(1), inserted(1) && inserted(1) + inserted(2)];
      const texts = lefts.flatMap((left) => rights.map((right) => left + step.target + right));
      for (const text of new Set(texts)) add(tallyOf(step.source, step.target), text);
    });
  }
  // Of two letters for one, as in ck → κ, one is silent if the other mostly writes that alone.
  const alone = (letter: string, target: string): number =>
    tallies.get(letter)?.get(target)?.get(target) ?? 0;
  for (const { source, target } of merged) {
    const [silent, sounded] = [...source].sort((a, b) => alone(a, target) - alone(b, target));
    if (2 * alone(sounded, target) > uses.get(sounded)!) add(tallyOf(silent, ""), "");
  }
  const listed = [...tallies].map(([letter, own]): [string, Rendering[]] => {
    const totals: Tally = new Map();
    for (const [text, tally] of own) {
      const usual = commonest(tally).filter(
        ([, count]) => count >= Math.max(2, TOGETHER * tally.get(text)!),
      );
      const longest = usual.reduce((a, [b]) => ([...b].length > [...a].length ? b : a), text);
      totals.set(longest, (totals.get(longest) ?? 0) + tally.get(text)!);
    }
    const ranked = commonest(totals).map(([target, count]) => ({
      target,
      share: count / (uses.get(letter)! + USE_SMOOTHING),
    }));
    return [letter, ranked];
  });
  return new Map(listed);
}

/**
 * What a letter stands for, if not the single letter that it has the best `claim` on. The signs of a
 * syllabary outnumber the letters that they could claim, so each takes its commonest rendering.
 */
export function chooseRendering(
  [first, ...rest]: Rendering[],
  claim: { target: string; score: number },
  isSyllabary: boolean,
): Rendering | undefined {
  if (!first || first.target === claim.target) return undefined;
  if (first.target === "") {
    if (first.share > 0.5 && claim.score < 0.5) return first;
    return isSyllabary ? rest[0] : undefined;
  }
  const claimed = rest.find(({ target }) => target === claim.target)?.share ?? 0;
  const isString = [...first.target].length > 1 && first.share > Math.max(0.5, 3 * claimed);
  return isSyllabary || isString ? first : undefined;
}
