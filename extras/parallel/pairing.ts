// Which sentence of one side goes with which of the other, and what to tell the user of it.
import { InputError } from "../../lib/core/errors";
import { warn, type TaskOptions } from "../../lib/core/host";
import { runTask } from "../../lib/core/task";
import { LIMITS } from "../readers/limits";
import type { LinePair, Lines } from "./line-evidence";
import { matchLines } from "./line-matching";
import type { SentenceCollector, Sides } from "./sentences";
import { pairByReference } from "./verses";

/** The sentences of each side, in the order in which they should go together. */
type Order = [source: number[], target: number[]];

const NO_WORDS = new Int32Array(0);
const PLACES_NAMED = 10;

const upTo = (count: number): number[] => [...Array(count).keys()];
/** Blank lines at the end do not count. */
const lengthOf = ({ filled }: SentenceCollector): number => (filled.at(-1) ?? -1) + 1;

function linesOf(side: SentenceCollector, sentences: number[]): Lines {
  function at(line: number): Int32Array {
    const words = side.wordsOf(sentences[line]);
    return words.length > LIMITS.sentenceWords ? NO_WORDS : words;
  }
  return { size: sentences.length, words: side.words, at };
}

function orderOf(sides: Sides): Order {
  const [source, target] = sides;
  const verses = pairByReference(sides);
  if (verses) {
    const order: Order = [verses.map(([a]) => a), verses.map(([, b]) => b)];
    sides.forEach(({ filled, lines, name }, at) => {
      const paired = new Set(order[at]);
      const lone = filled.filter((sentence) => !paired.has(sentence));
      if (lone.length === 0) return;
      warn(
        `Lines are paired by their references. ${lone.length} of ${name} have no partner, and are left out. The first is line ${lines[lone[0]]}.`,
      );
    });
    return order;
  }
  const [a, b] = sides.map(lengthOf);
  // A blank last line may stand for a sentence that was not translated.
  if (a === b || source.size === target.size) return [upTo(Math.max(a, b)), upTo(Math.max(a, b))];
  const differInBlanks = source.filled.length === target.filled.length;
  return differInBlanks ? [source.filled, target.filled] : [upTo(a), upTo(b)];
}

/** Where the pairs leave sentences out: the first place that is left, and the pair that follows. */
function breaksOf(pairs: LinePair[], order: Order): { from: LinePair; to: LinePair }[] {
  const ends: LinePair[] = [...pairs, [order[0].length, order[1].length]];
  return ends.flatMap((to, at) => {
    const from: LinePair = at > 0 ? [ends[at - 1][0] + 1, ends[at - 1][1] + 1] : [0, 0];
    return from[0] === to[0] && from[1] === to[1] ? [] : [{ from, to }];
  });
}

/** Names the slip that costs most lines, and then the other places. Undefined if the pairs keep to the order. */
function describeSlips(pairs: LinePair[], order: Order, sides: Sides): string | undefined {
  const breaks = breaksOf(pairs, order);
  if (breaks.length === 0) return undefined;
  const size = order[0].length;
  const lineAt = (pair: LinePair, side: number): number =>
    sides[side].lines[order[side][pair[side]]] ?? sides[side].lines[order[side].at(-1)!] + 1;
  // Only a break from lines that were in step opens a slip, and it lasts until they are again.
  const openings = breaks.filter(({ from }) => from[0] === from[1]);
  const closings = breaks.filter(({ to }) => to[0] === to[1]);
  const lengths = openings.map(({ from }, at) => (closings[at]?.to[0] ?? size) - from[0]);
  const longest = openings[lengths.indexOf(lengths.reduce((a, b) => Math.max(a, b)))];
  const resumed =
    longest.to[0] < size
      ? `: after that, line ${lineAt(longest.to, 0)} of the source goes with line ${lineAt(longest.to, 1)} of the target`
      : "";
  const others = breaks
    .filter((one) => one !== longest && one.to[0] < size)
    .map(({ from }) => lineAt(from, 0));
  const more = others.length > PLACES_NAMED ? ` and ${others.length - PLACES_NAMED} more` : "";
  const again =
    others.length > 0
      ? ` They also shift at line ${others.slice(0, PLACES_NAMED).join(", ")}${more}.`
      : "";
  return `The two sides part at line ${lineAt(longest.from, 0)}${resumed}.${again}`;
}

/**
 * Pairs sentences by reference or else by number, and then mends the places where the sides slip apart.
 * Sides of unequal length are refused.
 */
export async function pairSentences(
  sides: Sides,
  names: string[],
  options: TaskOptions,
): Promise<LinePair[]> {
  const order = orderOf(sides);
  const [sources, targets] = order;
  const matched = await runTask({ label: "Checking the lines" }, options, (advance) =>
    matchLines(linesOf(sides[0], sources), linesOf(sides[1], targets), advance),
  );
  const slips = matched && describeSlips(matched, order, sides);
  if (sources.length !== targets.length) {
    throw new InputError(
      `${names[0]} has ${sources.length} lines and ${names[1]} has ${targets.length}. Each line must translate the line of the same number. ${slips ?? ""}`.trim(),
    );
  }
  if (!slips) return sources.map((sentence, at) => [sentence, targets[at]]);
  const moved = matched.filter(([a, b]) => a !== b).length;
  warn(
    `${names.join(" and ")}: not every line translates the line of the same number. ${slips} ` +
      `Lines were matched by their lengths and words instead: ${moved} have a new partner, and each side has ${sources.length - matched.length} left out.`,
  );
  return matched.map(([a, b]) => [sources[a], targets[b]]);
}
