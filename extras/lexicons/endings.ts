// Vectors hardly tell the forms of a word apart, but a dictionary shows which forms it wants: lemmas,
// or a plural for a plural. This is a conditional logit over endings, on top of the reranker's score.
import { logShares } from "./reranker";

/** The weight of each of `marksOf`'s marks. */
export type Endings = Record<string, number>;

/** One source word's candidates, with their scores so far. */
export interface GivenChoice {
  source: string;
  options: { word: string; score: number; right: boolean }[];
}

const STEPS = 25;
/** The precision of a Gaussian prior at 0. */
const PRIOR = 2;
/** The map was fitted to these same words, so their scores are too sure. */
const SOFTENING = 0.5;
/** A mark that is wanted but has almost no share has no curvature, and its step would be huge. */
const LONGEST_STEP = 0.5;

const ending = (word: string, letters: number): string => [...word].slice(-letters).join("");

/** The target's endings, alone and beside the source's, the target itself, and whether it is a copy. */
function marksOf(source: string, target: string): string[] {
  return [
    ...[1, 2, 3].map((letters) => `${letters} ${ending(target, letters)}`),
    ...[1, 2].map((letters) => `${letters} ${ending(source, letters)} ${ending(target, letters)}`),
    `word ${target}`,
    `copy ${source === target}`,
  ];
}

export function endingsScore(endings: Endings, source: string, target: string): number {
  return marksOf(source, target).reduce((sum, mark) => sum + (endings[mark] ?? 0), 0);
}

/** Damped Newton steps on the diagonal, as there are far too many marks for `fitLogit`. */
export function fitEndings(choices: GivenChoice[]): Endings {
  const numbers = new Map<string, number>();
  const numberOf = (mark: string): number =>
    numbers.get(mark) ?? numbers.set(mark, numbers.size).size - 1;
  const usable = choices
    .filter(({ options }) => options.some(({ right }) => right))
    .map(({ source, options }) =>
      options.map((option) => ({ ...option, marks: marksOf(source, option.word).map(numberOf) })),
    );
  const weights = new Float64Array(numbers.size);
  for (let step = 0; step < STEPS; step++) {
    const gradient = weights.map((weight) => -PRIOR * weight);
    const curvature = weights.map(() => PRIOR);
    for (const options of usable) {
      const scores = options.map(({ score, marks }) =>
        marks.reduce((sum, mark) => sum + weights[mark], SOFTENING * score),
      );
      const shares = logShares(scores).map(Math.exp);
      const wanted = logShares(scores.map((score, at) => (options[at].right ? score : -Infinity)));
      options.forEach(({ marks }, at) => {
        const error = Math.exp(wanted[at]) - shares[at];
        for (const mark of marks) {
          gradient[mark] += error;
          curvature[mark] += (shares[at] * marks.length) / 2;
        }
      });
    }
    gradient.forEach((slope, mark) => {
      weights[mark] += slope / Math.max(curvature[mark], Math.abs(slope) / LONGEST_STEP);
    });
  }
  const rounded = [...numbers].map(([mark, at]) => [mark, Number(weights[at].toFixed(2))] as const);
  return Object.fromEntries(rounded.filter(([, weight]) => weight !== 0));
}
