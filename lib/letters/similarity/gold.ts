import { InputError } from "../../core/errors";
import { alphabets } from "../../spelling/alphabet";
import type { LetterPair } from "./matchers";

/** The right targets of each source letter that is scored. */
export interface GoldTable {
  answers: Readonly<Record<string, readonly string[]>>;
  /** The letters that a guess would choose among, which set the random baseline. */
  targets: readonly string[];
  /** Turns a target into the form that `answers` lists. */
  fold?: (target: string) => string;
}

/** How an alignment fares against a gold table. */
export interface AlignmentScore {
  correct: number;
  total: number;
  accuracy: number;
  /** The random baseline: how many letters a uniform guess gets right on average. */
  chance: number;
  /** The probability that uniform guessing gets at least `correct` right. */
  pValue: number;
  /** The source letters that were aligned wrongly, or not at all. */
  missed: string[];
}

// Model-labelled: the paper gives no Greek gold. One entry for each of a to z.
const GREEK_ANSWERS = "α β κσχ δ εη φ γ χ ιηυ ζγι κ λ μ ν οω π κ ρ σ τθ υ β β ξχ υι ζ".split(" ");

/** Gold for the 26 lower-case English letters. */
export const gold: Readonly<Record<"sameLetter" | "englishGreek", GoldTable>> = {
  /** For Fake-English and for languages in the Latin script. */
  sameLetter: {
    answers: Object.fromEntries(alphabets.latin.map((letter) => [letter, [letter]])),
    targets: alphabets.latin,
  },
  /** Model-labelled. Accents are folded, and ς is read as σ. */
  englishGreek: {
    answers: Object.fromEntries(alphabets.latin.map((one, at) => [one, [...GREEK_ANSWERS[at]]])),
    targets: alphabets.greek,
    fold: (target) => target.normalize("NFD").replace(/\p{M}/gu, "").replace("ς", "σ"),
  },
};

/** The probability of at least `successes` among independent trials with these probabilities. */
export function atLeast(successes: number, probabilities: number[]): number {
  let exactly = [1];
  for (const p of probabilities) {
    exactly = [...exactly, 0].map((same, count) => same * (1 - p) + (exactly[count - 1] ?? 0) * p);
  }
  return exactly.slice(successes).reduce((a, b) => a + b, 0);
}

/** Counts the letters of a gold table that `pairs` aligns rightly. */
export function scoreAlignment(
  pairs: readonly Pick<LetterPair, "source" | "target">[],
  { answers = {}, targets, fold = (target) => target }: GoldTable,
): AlignmentScore {
  const entries = Object.entries(answers);
  if (entries.length === 0) {
    throw new InputError(
      'There are no answers to score by. Give gold.sameLetter, gold.englishGreek, or a table such as { answers: { b: ["б"] }, targets }.',
    );
  }
  const missed = entries
    .filter(([letter, right]) => {
      const pair = pairs.find(({ source }) => source === letter);
      return !pair || !right.includes(fold(pair.target));
    })
    .map(([letter]) => letter);
  const total = entries.length;
  const correct = total - missed.length;
  const probabilities = entries.map(([, right]) => right.length / targets.length);
  const chance = probabilities.reduce((a, b) => a + b, 0);
  const pValue = atLeast(correct, probabilities);
  return { correct, total, accuracy: correct / total, chance, pValue, missed };
}
