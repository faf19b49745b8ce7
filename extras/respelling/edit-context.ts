// The joint-sequence model (Bisani and Ney 2008): an edit's probability, given the edits before it.
import type { EditContext, EditStep } from "./edit-model";
import { NgramModel } from "./ngram-model";

/** Longer contexts gained nothing on names. */
export const TRANSLITERATION_ORDER = 7;

export const SIDES = ["source", "target"] as const;
export type Side = (typeof SIDES)[number];
export const otherSide = (side: Side): Side => (side === "source" ? "target" : "source");

/** At most `count` of the items, evenly spaced, since a file may be sorted. */
export const spread = <T>(items: readonly T[], count: number): T[] =>
  items.filter((_, n) => (n * count) % items.length < count);

/** The context of some aligned pairs. */
export function contextOf(alignments: readonly EditStep[][], order: number): EditContext {
  const steps: EditStep[] = [{ source: "", target: "" }];
  const numbers = new Map<string, number>();
  const numberOf = (step: EditStep): number => {
    if (!numbers.has(keyOf(step))) numbers.set(keyOf(step), steps.push(step) - 1);
    return numbers.get(keyOf(step))!;
  };
  return { order, paths: alignments.map((path) => path.map(numberOf)), steps };
}

const keyOf = ({ source, target }: EditStep): string => `${source.length} ${source}${target}`;

function once<T>(make: () => T): () => T {
  let made: T | undefined;
  return () => (made ??= make());
}

/** The n-gram models that a context stands for. Each is built when it is first asked for. */
export interface ContextModels {
  /** Every step that no training pair holds has one symbol, after the others. */
  symbolOf(step: EditStep): number;
  forward(): NgramModel;
  /** The same, read from the end of the word. */
  backward(): NgramModel;
}

const built = new WeakMap<EditContext, ContextModels>();

export function contextModels(context: EditContext): ContextModels {
  if (built.has(context)) return built.get(context)!;
  const { order, steps, paths } = context;
  const numbers = new Map(steps.map((step, n) => [keyOf(step), n]));
  const unseen = steps.length;
  const models: ContextModels = {
    symbolOf: (step) => numbers.get(keyOf(step)) ?? unseen,
    forward: once(() => new NgramModel(paths, unseen + 1, order)),
    backward: once(
      () =>
        new NgramModel(
          paths.map((path) => path.toReversed()),
          unseen + 1,
          order,
        ),
    ),
  };
  built.set(context, models);
  return models;
}

/** The log probability of an aligned pair. It is too high unless `isSeen`, as unseen steps share one symbol. */
export function pathProbability(
  context: EditContext,
  path: readonly EditStep[],
): { logProbability: number; isSeen: boolean } {
  const { symbolOf, forward } = contextModels(context);
  const symbols = path.map(symbolOf);
  const isSeen = !symbols.includes(context.steps.length);
  return { logProbability: forward().logProbability(symbols), isSeen };
}
