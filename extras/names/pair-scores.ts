// How strongly the spellings of two words say that they are one, by several models of the same pairs.
import { pathProbability } from "../respelling/edit-context";
import { mutualScorer } from "../respelling/edit-marginals";
import { alignSpelling } from "../respelling/edit-model";
import { finishModel, reestimate, type WeightedPair } from "../respelling/edit-training";
import { romanisationPrior } from "../respelling/priors";
import { romanised } from "../text/nearest-letters";
import { surePairs, type Learned, type Lists } from "./list-learning";

/** Gives log P(a, b) / (P(a) P(b)). */
export type Scorer = (source: string, target: string) => number;
/** Makes a scorer that knows only these pairs. */
export type Trainer = (pairs: WeightedPair[]) => Promise<Scorer>;
/** The log probability of a source word and of a target word, each in its own language. */
export type Languages = ((word: string) => number)[];

/** The order and the weight of context in a score. It has half of that weight at `pairs`. */
const CONTEXT = { order: 3, weight: 0.6, pairs: 200 };
/** The weight of the romanised words, which lose what any-ascii drops. It has half of that at `pairs`. */
const ROMANISED = { weight: 0.5, pairs: 400, rounds: 3, mostPairs: 4000 };
/**
 * Names come in families, so strangers are more alike than the models expect: the longer they are, and the
 * higher they score. Set on the training part of names in four scripts, where a pair has some 14 letters.
 */
const CALIBRATION = { letters: 14, perLetter: 0.37, chance: 2.5, base: 1.2, slope: 0.62 };
/** Between these shares with a counterpart, the strangers run out, and high scores regain their worth. */
const NEARLY_ALL = [0.6, 0.85];

/** A score as the odds that real names bear out, in lists of which `share` have a counterpart. */
export function calibrated(score: number, source: string, target: string, share: number): number {
  const { letters, perLetter, chance, base, slope } = CALIBRATION;
  const nats = score - perLetter * ([...(source + target)].length - letters);
  const [from, to] = NEARLY_ALL;
  const regained = Math.min(1, Math.max(0, (share - from) / (to - from)));
  const tempered = (1 - regained) * (base + slope * nats) + regained * nats;
  // The fewer have a counterpart, the more of what the models learned was chance.
  return Math.exp(Math.min(nats - chance * (1 - share ** 2), tempered));
}

/** Scores the words in their own letters, with and without context. */
export function inOwnLetters(
  { model, prior }: Learned,
  [ofSource, ofTarget]: Languages,
  pause: Lists["pause"],
): Trainer {
  return async (pairs) => {
    const refitted = await reestimate(model, pairs, pause, prior);
    const context = (await finishModel(refitted, surePairs(pairs), CONTEXT.order, pause)).context!;
    const trust = (CONTEXT.weight * context.paths.length) / (context.paths.length + CONTEXT.pairs);
    const score = mutualScorer(refitted);
    return (a, b) => {
      const { logProbability, isSeen } = pathProbability(context, alignSpelling(refitted, a, b));
      const plain = score(a, b);
      const apart = ofSource(a) + ofTarget(b);
      const inContext = Math.min(logProbability - apart, isSeen ? Infinity : plain);
      return (1 - trust) * plain + trust * inContext;
    };
  };
}

/** Also scores the words romanised. There カ, キ and ク share what is known of k, so few pairs teach more. */
export async function alsoRomanised(
  train: Trainer,
  { sources, targets, pause }: Lists,
  firstPairs: WeightedPair[],
): Promise<Trainer> {
  if (surePairs(firstPairs).length > ROMANISED.mostPairs) return train;
  const spellings = new Map<string, string>();
  function roman(word: string): string {
    if (!spellings.has(word)) spellings.set(word, romanised(word) || word);
    return spellings.get(word)!;
  }
  const inRoman = (pairs: WeightedPair[]): WeightedPair[] =>
    pairs.map(([a, b, related]) => [roman(a), roman(b), related]);
  const prior = romanisationPrior(sources.map(roman), targets.map(roman));
  let model = prior;
  for (let round = 0; round < ROMANISED.rounds; round++) {
    model = await reestimate(model, inRoman(firstPairs), pause, prior);
  }
  return async (pairs) => {
    const own = await train(pairs);
    const score = mutualScorer(await reestimate(model, inRoman(pairs), pause, prior));
    const weight =
      (ROMANISED.weight * ROMANISED.pairs) / (ROMANISED.pairs + surePairs(pairs).length);
    return (a, b) => (1 - weight) * own(a, b) + weight * score(roman(a), roman(b));
  };
}
