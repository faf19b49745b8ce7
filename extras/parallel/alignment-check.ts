// Whether two texts translate each other line by line. An aligner links words in any two lines, so
// this compares the text with itself after one side's lines are moved.
import type { ParallelText, Sentences } from "./parallel-text";

const SAMPLE = 1000;
const SHIFTS = [0.3, 0.5, 0.7];
/** The true order must have this many times the association of every wrong one. */
const LEAD = 1.15;

const wordsOf = ({ tokens, starts }: Sentences, line: number): number[] => [
  ...new Set(tokens.subarray(starts[line], starts[line + 1])),
];

/** The mean, over the source words of two lines or more, of their best Dice coefficient less chance. */
function association(sources: number[][], targets: number[][]): number {
  const [linesOf, counts] = [new Map<number, number[]>(), new Map<number, number>()];
  sources.forEach((words, line) => {
    for (const word of words) (linesOf.get(word) ?? linesOf.set(word, []).get(word)!).push(line);
  });
  for (const word of targets.flat()) counts.set(word, (counts.get(word) ?? 0) + 1);
  let sum = 0;
  for (const lines of linesOf.values()) {
    const together = new Map<number, number>();
    for (const word of lines.flatMap((line) => targets[line]))
      together.set(word, (together.get(word) ?? 0) + 1);
    let best = 0;
    // One meeting is what any two words of a line have.
    for (const [word, met] of together)
      best = Math.max(best, (met - 1) / (lines.length + counts.get(word)!));
    sum += best;
  }
  return sum;
}

export function isAligned({ source, target }: ParallelText): boolean {
  const lines = source.starts.length - 1;
  const size = Math.min(SAMPLE, lines);
  const sample = Array.from({ length: size }, (_, n) => Math.floor((n * lines) / size));
  const [sources, targets] = [source, target].map((side) =>
    sample.map((line) => wordsOf(side, line)),
  );
  const moved = SHIFTS.map((share) =>
    targets.map((_, n) => targets[(n + Math.ceil(share * size)) % size]),
  );
  return (
    association(sources, targets) >
    LEAD * Math.max(...moved.map((wrong) => association(sources, wrong)))
  );
}
