import { InputError } from "../../core/errors";
import { warn } from "../../core/host";
import { GROUPED, looksNumeric, WHOLE } from "./cells";
import { shareOf, type Role } from "./columns";
import type { FileWarnings } from "./file-warnings";
import type { AddText, CorpusFormat } from "./running-text";
import {
  COLUMNS_OPTION,
  columnsOf,
  describeTable,
  findTable,
  rowReader,
  type Table,
} from "./table";
import { quote } from "./text-lines";

/** NaN unless the cell holds a count. Only the user can say that "1.200" is no decimal. */
function parseCount(cell: string, isCertain: boolean): number {
  if (WHOLE.test(cell)) return Number(cell);
  const isGrouped = GROUPED.test(cell) && (isCertain || !/^\d+[.,]\d+$/.test(cell));
  return isGrouped ? Number(cell.replace(/\D/g, "")) : NaN;
}

/** Of the points and commas in a decimal, the last is the decimal mark. */
const parseScore = (cell: string): number =>
  looksNumeric(cell) ? Number(cell.replace(/[.,](?=.*[.,])|[\s'%]/g, "").replace(",", ".")) : NaN;

/** The column that says how common a word is. Unnamed numbers before the word only number the rows. */
function weightColumn(table: Table, word: number): number | undefined {
  const isNamed = (index: number): boolean => table.columns[index].isNamed;
  const [counts, scores] = [columnsOf(table, "count"), columnsOf(table, "score")];
  const ranks = columnsOf(table, "rank").filter((index) => index > word || isNamed(index));
  const after = counts.filter((index) => index > word);
  return [
    ...[...counts, ...scores].filter(isNamed),
    ...after,
    counts.at(-1),
    ...scores,
    ...ranks,
  ].find((index) => index !== undefined);
}

/** Sentences hold numbers and commas too, so most lines must have the shape of a list's row. */
function isList(table: Table, word: number, weight: number | undefined): boolean {
  const { separator, columns, sample } = table;
  if (weight !== undefined && columns[weight].isNamed && separator !== " ") return true;
  const hasOneWord = columnsOf(table, "word").length <= 1;
  const isTagged = separator === "\t" && columnsOf(table, "tag", "language").length > 0;
  if (weight === undefined && !(hasOneWord && (isTagged || columns[word].isNamed))) return false;
  const fits = (cells: string[]): boolean => {
    // A remark may follow the count.
    const leading = weight !== undefined && weight > word ? cells.slice(0, weight) : cells;
    return (
      cells[word] !== undefined &&
      leading.every((cell) => !cell.includes(" ") || looksNumeric(cell)) &&
      (weight === undefined || looksNumeric(cells[weight])) &&
      (separator !== " " || cells.length === columns.length)
    );
  };
  return shareOf(sample, fits) > 0.5 && (separator !== " " || hasOneWord);
}

/** A table of words, with their counts, ranks or relative frequencies. Undefined for other text. */
export function frequencyList(
  lines: string[],
  names: readonly Role[] | undefined,
  warnings: FileWarnings,
  add: AddText,
): CorpusFormat | undefined {
  const table = findTable(lines, 1, names);
  const { separator, columns, sample } = table;
  const [word] = [...columnsOf(table, "word", "source"), ...columnsOf(table, "tag", "language")];
  if (word === undefined) return undefined;
  const weight = weightColumn(table, word);
  const doubt = (what: string): void =>
    warn(
      `${warnings.path}: ${what}. If that is wrong, name the ${COLUMNS_OPTION}, such as word,skip,count.`,
    );
  if (!names && !isList(table, word, weight)) {
    const isRegular = sample.every(({ length }) => length === columns.length) && sample.length > 3;
    if (separator === " " && weight !== undefined && isRegular) {
      doubt("every line holds a number, but with several words it was read as running text");
    }
    return undefined;
  }
  const role = weight === undefined ? undefined : columns[weight].role;
  if (weight !== undefined && !columns[weight].isNamed) {
    if (role === "rank") doubt(`column ${weight + 1} counts up, so it was read as a rank`);
    else if (columnsOf(table, "count").length > 1) {
      doubt(`several columns could be the count, and column ${weight + 1} was taken`);
    }
  }

  let [rows, sum] = [0, 0];
  const read = rowReader(table, warnings, "lines left out as a title", (cells, line, text) => {
    const surplus = separator === " " ? cells.length - columns.length : 0;
    if (surplus > 0 && !(names && looksNumeric(cells[weight ?? word + 1]))) {
      cells.splice(word, surplus + 1, cells.slice(word, word + surplus + 1).join(" "));
    }
    const spelling = cells[word] ?? "";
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
    // Zipf's law gives a rank its frequency. Ranks may start from 0.
    if (role === "rank") add(spelling, 1 / (value || 0.5));
    else if (value > 0) add(spelling, value);
  });
  const kind = { rank: "a ranked list (counts by Zipf's law)", none: "a word list" }[
    String(role ?? "none")
  ];
  const used = { [word]: "word", ...(role && { [weight!]: role }) } as const;
  return { description: `${kind ?? "a frequency list"} with ${describeTable(table, used)}`, read };
}
