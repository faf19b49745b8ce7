import type { EditModel } from "../respelling/edit-model";
import type { WeightedPair } from "../respelling/edit-training";

/** The edit model's letters weigh as much as this many pairs of words. */
const MODEL_PAIRS = 30;
/** The odds of two first letters that nothing speaks for. */
const UNSEEN = 0.02;
/** The odds of one letter in both lists, which keep Latin initials in katakana names, for one. */
const SAME_LETTER = 15;

const firstLetter = (word: string): string => String.fromCodePoint(word.codePointAt(0)!);

/** Gives the odds that two words stand for one, from their first letters alone. */
export function initialOdds(
  model: EditModel,
  pairs: WeightedPair[],
): (source: string, target: string) => number {
  const [joint, sources, targets] = [0, 1, 2].map(() => new Map<string, number>());
  const add = (counts: Map<string, number>, key: string, weight: number): unknown =>
    counts.set(key, (counts.get(key) ?? 0) + weight);
  const edits = model.edits.map(({ source, target, probability }): WeightedPair => [
    source,
    target,
    MODEL_PAIRS * probability,
  ]);
  let total = 0;
  for (const [source, target, weight = 1] of [...edits, ...pairs]) {
    if (!source || !target) continue;
    const [a, b] = [source, target].map(firstLetter);
    add(joint, a + b, weight);
    add(sources, a, weight);
    add(targets, b, weight);
    total += weight;
  }
  return (source, target) => {
    const [a, b] = [source, target].map(firstLetter);
    if (!sources.has(a) || !targets.has(b)) return a === b ? SAME_LETTER : 1;
    return UNSEEN + ((joint.get(a + b) ?? 0) * total) / (sources.get(a)! * targets.get(b)!);
  };
}
