import { InputError } from "../../lib/core/errors";
import { warn } from "../../lib/core/host";
import { ordinarySpelling } from "../text/normalisation";
import { GROUPED, looksNumeric, WHOLE } from "./cells";
import { shareOf, type Role } from "./columns";
import type { FileWarnings } from "./file-warnings";
import type { RecordReader } from "./records";
import {
  COLUMNS_OPTION,
  columnsOf,
  describeTable,
  findTable,
  MAX_SAMPLE_LINE,
  rowReader,
  type Table,
} from "./table";
import { quote } from "./text-lines";
import { tagsOf, withoutTags } from "./word-tags";

/** Unicode keeps each script's digits in a run from 0 to 9. */
function digitValue(code: number): number {
  return /\p{Nd}/u.test(String.fromCodePoint(code - 1)) ? (digitValue(code - 1) + 1) % 10 : 0;
}

/** The digits, commas and spaces of other scripts as ASCII's. None of them is part of a word. */
const withPlainNumbers = (line: string): string =>
  ordinarySpelling(line).replace(/[^\P{Nd}0-9]|\u3000/gu, (mark) =>
    mark === "\u3000" ? " " : `${digitValue(mark.codePointAt(0)!)}`,
  );

/** NaN unless the cell holds a count. Only the user can say that "1.200" is no decimal. */
function parseCount(cell: string, isCertain: boolean): number {
  if (WHOLE.test(cell)) return Number(cell);
  const isGrouped = GROUPED.test(cell) && (isCertain || !/^\d+[.,]\d+$/.test(cell));
  return isGrouped ? Number(cell.replace(/\D/g, "")) : NaN;
}

/** Of the points and commas in a decimal, the last is the decimal mark. */
const parseScore = (cell: string): number =>
  looksNumeric(cell) ? Number(cell.replace(/[.,](?=.*[.,])|[\s'%]/g, "").replace(",", ".")) : NaN;

/** The column that says how common a word is, if there is one. */
function weightColumn(table: Table, word: number): number | undefined {
  const isNamed = (index: number): boolean => table.columns[index].isNamed;
  const falls = (index: number): boolean => {
    const numbers = table.sample.map((cells) => Number(cells[index]));
    return numbers[0] > numbers.at(-1)! && !numbers.some((next, row) => next > numbers[row - 1]);
  };
  // Those after the word come first. Before it, unnamed ranks only number the rows.
  const counts = columnsOf(table, "count").sort(
    (a, b) => +(b > word) - +(a > word) || (a < word ? b - a : 0),
  );
  const ranks = columnsOf(table, "rank").filter((index) => index > word || isNamed(index));
  const frequencies = [...counts, ...columnsOf(table, "score")];
  return frequencies.find(isNamed) ?? counts.find(falls) ?? frequencies[0] ?? ranks[0];
}

/** Sentences hold numbers and commas too, so most lines must have the shape of a list's row. */
function hasListShape(table: Table, word: number, weight: number | undefined): boolean {
  const { separator, columns, sample } = table;
  if (weight !== undefined && columns[weight].isNamed && separator !== " ") return true;
  const hasOneWord = columnsOf(table, "word").length <= 1;
  const mayBeTagged = separator === "\t" || (separator === " " && sample.length > 3);
  const isTagged = mayBeTagged && columnsOf(table, "tag", "language").length > 0;
  if (weight === undefined && !isTagged && !(hasOneWord && columns[word].isNamed)) return false;
  const fits = (cells: string[]): boolean => {
    // A remark may follow the count.
    const leading = weight !== undefined && weight > word ? cells.slice(0, weight) : cells;
    return (
      cells[word] !== undefined &&
      leading.every(
        (cell, at) =>
          !cell.includes(" ") || looksNumeric(cell) || (at !== word && columns[at]?.role === "tag"),
      ) &&
      (weight === undefined || looksNumeric(cells[weight])) &&
      (separator !== " " || cells.length === columns.length)
    );
  };
  return shareOf(sample, fits) > 0.5 && (separator !== " " || hasOneWord);
}

/** What a reader of the file might see another way. */
function doubtOf(table: Table, weight: number | undefined, isList: boolean): string | undefined {
  const { separator, columns, sample } = table;
  if (!isList) {
    if (sample.length <= 3) return undefined;
    if (separator === "\t" && columnsOf(table, "language").length > 0) {
      return "it was read as running text, so its column of languages counts as words";
    }
    const isRegular = sample.every(({ length }) => length === columns.length);
    const endsInNumber = (cells: string[]): boolean =>
      /^[^\p{L}\p{M}]*([\p{L}\p{M}]+[^\p{L}\p{M}]+){1,3}(?<=\d\)?)$/u.test(
        cells.join(" ").slice(0, 200),
      );
    const isNumbered =
      (weight !== undefined && separator === " " && isRegular) ||
      shareOf(sample, endsInNumber) > 0.9;
    return isNumbered ? "its lines hold a number each, but it was read as running text" : undefined;
  }
  if (weight === undefined) {
    const hasNumbers = columns.some(({ role, isNamed }) => role === "skip" && isNamed);
    return hasNumbers ? "no column holds counts, so each word counts once" : undefined;
  }
  if (columns[weight].isNamed) return undefined;
  if (columns[weight].role === "rank")
    return `column ${weight + 1} counts up, so it was read as a rank`;
  if (columnsOf(table, "count").length < 2) return undefined;
  return `several columns could be the count, and column ${weight + 1} was taken`;
}

/**
 * Whether all of a column's numbers are spread evenly from 1 to about their number, as ranks are.
 * Among counts, most are small. The first lines of a list that is sorted by word cannot show this.
 */
const spreadLikeRanks = (rows: number, sum: number, largest: number): boolean =>
  rows >= 100 &&
  Math.abs(Math.log2(largest / rows)) < 1 &&
  Math.abs(sum / rows / largest - 0.5) < 0.05;

/** A table of words, with their counts, ranks or relative frequencies. Undefined for other text. */
export function frequencyList(
  lines: string[],
  names: readonly Role[] | undefined,
  warnings: FileWarnings,
  add: (text: string, count: number) => void,
): RecordReader | undefined {
  const table = findTable(
    lines.map((line) => withPlainNumbers(line.slice(0, MAX_SAMPLE_LINE))),
    1,
    names,
  );
  const { separator, columns } = table;
  const [word] = [...columnsOf(table, "word", "source"), ...columnsOf(table, "tag", "language")];
  if (word === undefined) return undefined;
  const weight = weightColumn(table, word);
  const tags = tagsOf(table.sample.map((cells) => cells[word] ?? ""));
  for (const cells of table.sample) cells[word] &&= withoutTags(cells[word], tags);
  const isList = names !== undefined || hasListShape(table, word, weight);
  const doubt = !names && doubtOf(table, weight, isList);
  if (doubt) {
    warn(
      `${warnings.path}: ${doubt}. If that is wrong, name the ${COLUMNS_OPTION}, such as word,skip,count.`,
    );
  }
  if (!isList) return undefined;

  const role = weight === undefined ? undefined : columns[weight].role;
  let [rows, sum, largest, last, everRises] = [0, 0, 0, Infinity, false];
  const reader = rowReader(table, warnings, "lines left out as a title", (cells, line, text) => {
    // Between spaces, cells too many are the rest of a phrase.
    const surplus = separator === " " ? cells.length - columns.length : 0;
    if (surplus > 0 && !(names && looksNumeric(cells[weight ?? word + 1]))) {
      cells.splice(word, surplus + 1, cells.slice(word, word + surplus + 1).join(" "));
    }
    const spelling = withoutTags(cells[word] ?? "", tags);
    if (weight === undefined) return add(spelling, 1);
    const cell = cells[weight] ?? "";
    const value = role === "score" ? parseScore(cell) : parseCount(cell, names !== undefined);
    if (!(value >= 0 && value <= Number.MAX_SAFE_INTEGER)) {
      const expected =
        role === "score" ? "a frequency of 0 or more" : "a whole number in plain digits";
      throw new InputError(
        `${warnings.path}, line ${line}: the file is a list of words and ${role}s, so expected a ` +
          `word and ${expected}, got ${quote(text)}. Name the ${COLUMNS_OPTION} to read it another ` +
          "way: word,count reads 1,200 as a count, word,score reads decimals, and text reads prose.",
      );
    }
    if (value === sum && rows > 1 && /^(total|sum)$/i.test(spelling)) {
      return warnings.add("lines left out as a total of those above", `line ${line}`, text);
    }
    rows++;
    sum += value;
    largest = Math.max(largest, value);
    everRises ||= value > last;
    last = value;
    // Zipf's law gives a rank its frequency. Ranks may start from 0.
    if (role === "rank") add(spelling, 1 / (value || 0.5));
    else if (value > 0) add(spelling, value);
  });
  function end(): void {
    reader.end!();
    const isGuessed = role === "count" && !columns[weight!].isNamed;
    if (isGuessed && everRises && spreadLikeRanks(rows, sum, largest)) {
      throw new InputError(
        `${warnings.path}: column ${weight! + 1} runs evenly up to ${largest}, so it may hold ranks and ` +
          `not counts. Name the ${COLUMNS_OPTION}, such as word,rank or word,count.`,
      );
    }
  }
  const kind =
    role === "rank" ? "ranked list (counts by Zipf's law)" : role ? "frequency list" : "word list";
  const used = { [word]: "word", ...(role && { [weight!]: role }) } as const;
  return {
    description: `a ${kind} with ${describeTable(table, used)}`,
    read: (text, line) => reader.read(withPlainNumbers(text), line),
    end,
  };
}
