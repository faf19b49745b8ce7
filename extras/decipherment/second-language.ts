// A list's words in the other list's language would be the best cognates of all, and would map each
// letter to itself. They are found by their statistics alone, so a cipher does not hide them.
import { spread } from "../respelling/edit-context";
import { letterModel, symbolsOf } from "./language-model";
import type { WordList } from "./word-list";

const SAMPLE = 10_000;
/** The least typical words, which the second class starts from. */
const FIRST_SHARE = 0.05;
/** Single letters part the classes, a margin sheds one language's odd words, and the rest settles. */
const STAGES = [
  { rounds: 5, order: 1, margin: 0 },
  { rounds: 3, order: 2, margin: 1 },
  { rounds: 3, order: 2, margin: 0 },
];
/** Nats a letter by which a second language stands apart. One language's names and loans reach less. */
const APART = 1.5;
const FEWEST_WORDS = 10;

/** Gives the nats a letter by which a word is likelier among the `second` words than among the others. */
function leaning(
  letters: string[],
  words: number[][],
  second: boolean[],
  order: number,
): (word: number[]) => number {
  const [a, b] = [false, true].map((side) => words.filter((_, n) => second[n] === side));
  const [first, other] = [a, b].map((some) => letterModel(letters, some, order));
  const prior = Math.log(b.length / a.length);
  return (word) => {
    const symbols = symbolsOf(word);
    return (prior + other.logProbability(symbols) - first.logProbability(symbols)) / word.length;
  };
}

/** The words of a list that are clearly in another language than most, by EM on a mixture of two. */
export function secondLanguage({ letters, words, spelled }: WordList): string[] {
  const sample = spread(spelled, SAMPLE);
  const all = [1, 2].map((order) => letterModel(letters, sample, order));
  const fits = sample.map(
    (word) =>
      all.reduce((sum, model) => sum + model.logProbability(symbolsOf(word)), 0) /
      (word.length + 1),
  );
  const least = fits.toSorted((a, b) => a - b)[Math.floor(FIRST_SHARE * fits.length)];
  let second = fits.map((fit) => fit < least);
  for (const { order, margin } of STAGES.flatMap((stage) => new Array(stage.rounds).fill(stage))) {
    const leans = leaning(letters, sample, second, order);
    second = sample.map((word) => leans(word) > margin);
    const size = second.filter(Boolean).length;
    if (Math.min(size, sample.length - size) < FEWEST_WORDS) return [];
    if (2 * size > sample.length) second = second.map((is) => !is);
  }
  const leans = leaning(letters, sample, second, 2);
  const distances = sample
    .filter((_, n) => second[n])
    .map(leans)
    .sort((a, b) => a - b);
  if (distances[distances.length >> 1] < APART) return [];
  return words.filter((_, n) => leans(spelled[n]) > 0);
}
