// What a column holds, told from its cells or its heading.
import { ordinarySpelling, wordKey } from "../text/normalisation";
import { GROUPED, looksNumeric, WHOLE } from "./cells";

const NUMBER_COLUMNS = ["count", "rank", "score"] as const;
export const OTHER_COLUMNS = [...NUMBER_COLUMNS, "tag", "language", "skip"] as const;
export type Role = "word" | "source" | "target" | (typeof OTHER_COLUMNS)[number];

export const isNumber = (role: Role): boolean => NUMBER_COLUMNS.some((name) => name === role);

/** The first match counts, so "frequency rank" is a rank and "freq (ipm)" a score. */
const HEADINGS: [Role, RegExp][] = [
  ["source", /^(source|src)([ _-]?(word|term|language))?s?$/i],
  ["target", /^(target|trg|tgt)([ _-]?(word|term|language))?s?$|^translations?$/i],
  ["word", /^(word|term|token|lemma|(word ?)?form)s?$/i],
  ["tag", /^([ux]?pos|tag|pos[ _-]?tag|part[ _-]of[ _-]speech|gender)$/i],
  ["language", /(^|[ _-])lang(uage)?$/i],
  ["rank", /rank|^(rang|position)$/i],
  ["skip", /^(#|id|no\.?|index|year)$|zipf|^(log|lg10|doc)/i],
  ["score", /ipm|pmw|million|percent|%|prob|score|weight|confidence/i],
  ["count", /count(?!r)|freq|occurrences|^n$/i],
];

export const headingRole = (cell: string): Role | undefined =>
  HEADINGS.find(([, pattern]) => pattern.test(ordinarySpelling(cell)))?.[0];

const PART_OF_SPEECH =
  /^(noun|verb|adj(ective)?|adv(erb)?|pron(oun)?|prep(osition)?|conj(unction)?|propn|proper noun|adp|det(erminer)?|num(eral)?|aux|intj|interjection|article|particle|nn\w?|vb\w?|jj|rb|[nvamf])$/i;
/** Such as AT0 or PRP$, but also THE. */
const CAPITALS = /^[A-Z][A-Z\d$]{0,5}$/;
/** Such as B-LOC, subst. or {m}. */
const TAG_SHAPE = /^([BI]-[A-Z]+|\p{L}{1,6}\.|[([{/]\D.*[)\]}/])$/u;
const MAX_TAGS = 60;

/** Codes of languages, but far more often English words. */
const ENGLISH_WORD = /^(am|an|as|be|in|is|my|or|so|to|the|her|may|run|sun|cat|war)$/i;

/** Such as de, deu or pt-BR. Rare languages are left out: nearly any three letters name one. */
export const isLanguageCode = (cell: string): boolean =>
  /^[a-z]{2,3}([-_]([a-z]{2}|[a-z]{4}))?$/i.test(cell) &&
  !ENGLISH_WORD.test(cell) &&
  Intl.PluralRules.supportedLocalesOf(cell.replace("_", "-")).length > 0;

let languageCodes: Map<string, string> | undefined;

/** The code of a language that is named in English or in itself: "de" for German and Deutsch. */
export function languageNamed(cell: string): string | undefined {
  if (!languageCodes) {
    const namesIn = (locale: string): Intl.DisplayNames =>
      new Intl.DisplayNames([locale, "en"], { type: "language", fallback: "none" });
    const [english, letters] = [namesIn("en"), [..."abcdefghijklmnopqrstuvwxyz"]];
    const codes = letters
      .flatMap((a) => letters.map((b) => a + b))
      .filter((code) => english.of(code));
    languageCodes = new Map(
      Intl.getCanonicalLocales(codes).flatMap((code) =>
        [english, namesIn(code)].map((names) => [wordKey(names.of(code) ?? code), code] as const),
      ),
    );
  }
  return languageCodes.get(wordKey(cell));
}

export const shareOf = <T>(items: T[], test: (item: T, index: number) => unknown): number =>
  items.filter(test).length / items.length;

/** Whether the numbers climb by about one a row, as ranks do even with ties and gaps. */
function countsUp(numbers: number[]): boolean {
  const [first, last] = [numbers[0], numbers.at(-1)!];
  return (
    numbers.every((number, row) => Number.isInteger(number) && !(number < numbers[row - 1])) &&
    last - first < 2 * numbers.length &&
    shareOf(numbers, (number, row) => number === first + row || number === numbers[row - 1] + 1) >
      0.5
  );
}

function numberRole(cells: string[], isFirst: boolean): Role {
  const numbers = cells.map(Number);
  // A few counts can climb by accident, but rows are numbered in the first column.
  const isEnough = numbers.length >= (isFirst ? 2 : 4) || numbers.join() === "1,2,3";
  // A few that climb with a tie are rather the counts of a sorted `uniq -c`.
  const isTied = numbers.length < 10 && new Set(numbers).size < numbers.length;
  if (isEnough && !(isFirst && isTied) && countsUp(numbers)) return "rank";
  // Tokens are numbered anew in each sentence.
  const steps = shareOf(numbers, (number, row) => number === numbers[row - 1] + 1);
  const restarts = numbers.every((number, row) => number === 1 || !(number <= numbers[row - 1]));
  if (isFirst && numbers.length >= 10 && steps > 0.6 && restarts) return "rank";
  const hasFraction = cells.some((cell) => !WHOLE.test(cell) && !GROUPED.test(cell));
  if (hasFraction && shareOf(cells, (cell) => /\D/.test(cell)) >= 0.5) return "score";
  const sorted = numbers.toSorted((a, b) => a - b);
  const isShuffledRank =
    numbers.length >= 10 &&
    sorted.every((number, row) => number === row + 1) &&
    numbers.some((number, row) => number > numbers[row - 1]);
  return isShuffledRank ? "rank" : "count";
}

/** Tells what a column holds from a sample of its cells. */
export function contentRole(
  cells: string[],
  before: Role[],
  separator: string,
  words: number,
): Role {
  const index = before.length;
  if (shareOf(cells, looksNumeric) > 0.5)
    return numberRole(cells.filter(looksNumeric), index === 0);
  const values = [...new Set(cells)];
  const isSmallSet = values.length <= Math.min(MAX_TAGS, cells.length / 2);
  if (isSmallSet && values.every(isLanguageCode)) return "language";
  // Words may be in capitals too, but they do not repeat as tags do.
  const capitalsAreTags = isSmallSet || shareOf(cells, (cell) => PART_OF_SPEECH.test(cell)) >= 0.25;
  const isTag = (cell: string): boolean =>
    PART_OF_SPEECH.test(cell) ||
    (index > 0 && (TAG_SHAPE.test(cell) || (capitalsAreTags && CAPITALS.test(cell))));
  if (shareOf(cells, isTag) >= 0.75) return "tag";
  // Source words repeat too, but in runs. And between spaces a repeated word may be a sentence's.
  const runs = cells.filter((cell, row) => cell !== cells[row - 1]).length;
  const mayBeSource = index === 0 || (words === 2 && !before.includes("word"));
  const isSourceLike = mayBeSource && runs > 1 && runs === values.length;
  return isSmallSet && cells.length > 2 && !isSourceLike && separator !== " " ? "tag" : "word";
}
