// The layout of a frequency list or a dictionary: its separator, its first row and its columns.
import { cellsOf, isSplitBy, looksNumeric, SEPARATORS, tableRows } from "./cells";
import {
  contentRole,
  headingRole,
  isLanguageCode,
  isNumber,
  languageNamed,
  shareOf,
  type Role,
} from "./columns";
import type { FileWarnings } from "./file-warnings";
import type { RecordReader } from "./records";

const SAMPLE_LINES = 200;
export const MAX_SAMPLE_LINE = 2000;
/** A title and headings stand within these. */
const TOP_LINES = 20;

export const COLUMNS_OPTION = '"columns" (--columns)';

export interface Column {
  role: Role;
  /** By the user or by a heading, and not told from the cells. */
  isNamed: boolean;
}

export interface Table {
  separator: string;
  columns: Column[];
  /** The index of the first line of data. */
  firstRow: number;
  /** The index of the line of headings, if they are beyond doubt. */
  headingRow?: number;
  /** The cells of the first lines with letters, less the headings. */
  sample: string[][];
}

/** The roles in a row of headings. "Source" alone may mean something else, so it needs "target". */
function headingRoles(cells: string[]): (Role | undefined)[] {
  const roles = cells.map(headingRole);
  const source = roles.includes("source") ? roles.indexOf("source") : roles.indexOf("word");
  if (source >= 0 && roles.includes("target")) return roles.with(source, "source");
  return roles.map((role) => (role === "source" || role === "target" ? undefined : role));
}

const headsPairs = (cells: string[]): boolean => headingRoles(cells).includes("target");

/** Such as "English,German" or "en,de". Other codes could be a true pair, as "la,el". */
function namesLanguages(cells: string[], mayBeCodes: boolean): boolean {
  const names = cells.filter(Boolean).map((cell) => cell.toLowerCase());
  if (names[0] === names[1]) return false;
  if (names.includes("en") || names.includes("eng"))
    return mayBeCodes && names.every(isLanguageCode);
  // "German,Deutsch" is a pair.
  const codes = names.slice(0, 2).map(languageNamed);
  return codes.every(Boolean) && codes[0] !== codes[1];
}

/** The separator of the headings, or else the first that splits at least half of the lines. */
function chooseSeparator(lines: string[]): string {
  const filled = lines.filter((line) => /[^ \t,;]/.test(line));
  const splitsHeadings = (separator: string): boolean =>
    filled
      .slice(0, TOP_LINES)
      .some((line) => line.includes(separator) && headsPairs(cellsOf(line, separator)));
  const splitsHalf = (separator: string): boolean =>
    shareOf(filled, (line) => isSplitBy(line, separator)) >= 0.5;
  return SEPARATORS.find(splitsHeadings) ?? SEPARATORS.find(splitsHalf) ?? " ";
}

function contentRoles(rows: string[][], separator: string, words: number): Role[] {
  const split = rows.filter((cells) => cells.length > 1);
  const width = Math.max(0, ...split.map((cells) => cells.length));
  const roles: Role[] = [];
  for (let index = 0; index < width; index++) {
    const cells = split.map((row) => row[index]).filter(Boolean);
    roles.push(
      2 * cells.length > split.length ? contentRole(cells, roles, separator, words) : "skip",
    );
  }
  return roles.slice(0, roles.findLastIndex((role) => role !== "skip") + 1);
}

/** The first row that has the table's shape. What comes before it is a title or headings. */
function firstFitting(top: string[][], roles: Role[], separator: string, words: number): number {
  // Where there are too few other columns, the numbers are words themselves.
  const hasNumbers = roles.filter((role) => role !== "skip" && !isNumber(role)).length >= words;
  const fitsColumn = (cell: string | undefined, role: Role): boolean =>
    !hasNumbers || !isNumber(role) || looksNumeric(cell ?? (separator === " " ? "" : "0"));
  const fits = (cells: string[]): boolean =>
    !(cells[0] === "#" && /\p{L}/u.test(cells[1] ?? "")) && // a comment
    cells.filter(Boolean).length >= Math.min(2, roles.length || 2) &&
    roles.every((role, index) => fitsColumn(cells[index], role)) &&
    (separator !== " " || cells.slice(roles.length).every(looksNumeric));
  return Math.max(0, top.findIndex(fits));
}

/** A heading counts unless the cells under it say otherwise. */
function withHeading(content: Role, heading: Role | undefined): Column {
  const isPairSide = heading === "source" || heading === "target";
  const agrees = heading === "skip" || isPairSide || isNumber(heading!) === isNumber(content);
  if (!heading || !agrees || content === "language") return { role: content, isNamed: false };
  return { role: heading === "count" && content === "score" ? content : heading, isNamed: true };
}

/** Finds the layout from the first lines of a table with this many columns of `words`. */
export function findTable(lines: string[], words: 1 | 2, names?: readonly Role[]): Table {
  const cut = (some: string[]): string[] =>
    some.slice(0, SAMPLE_LINES).map((line) => line.slice(0, MAX_SAMPLE_LINE));
  const separator = chooseSeparator(cut(lines));
  const rowsOf = (some: string[]): string[][] => cut(some).map((line) => cellsOf(line, separator));
  // A sorted list may open with thousands of numerals, which say nothing of its columns.
  const sampleOf = (some: string[]): string[][] => {
    const lettered = some.filter((line) => /\p{L}/u.test(line));
    return rowsOf(lettered.length > 0 ? lettered : some);
  };
  const rolesOf = (rows: string[][]): Role[] =>
    names?.slice() ?? contentRoles(rows, separator, words);

  const top = rowsOf(lines.slice(0, TOP_LINES));
  const all = sampleOf(lines).filter((cells) => cells.length > 1);
  const roles = rolesOf(all.length > 1 ? all.slice(1) : all);
  let firstRow = top.findIndex(headsPairs) + 1;
  if (firstRow === 0) {
    firstRow = firstFitting(top, roles, separator, words);
    const cells = top[firstRow] ?? [];
    const headsTags = cells.some(
      (cell, at) => headingRole(cell) === "tag" && roles[at] === "tag" && roles.length > words,
    );
    // Languages that the next row repeats are columns, not headings.
    const isRepeated = top[firstRow + 1]?.includes(cells.find(Boolean)!);
    const headsLanguages = words === 2 && !isRepeated && namesLanguages(cells, !names);
    if (all.length > 1 && (headsTags || headsLanguages)) firstRow++;
  }

  // Units or a rule may stand between the headings and the data.
  const above = top.slice(0, firstRow).findLastIndex((cells) => headingRoles(cells).some(Boolean));
  const contents = rolesOf(sampleOf(lines.slice(firstRow)));
  const cells = top[above] ?? [];
  const linesUp = cells.length === contents.length || (separator !== " " && cells.length > 1);
  const headings = linesUp || headsPairs(cells) ? headingRoles(cells) : [];
  const columns =
    names?.map((role) => ({ role, isNamed: true })) ??
    Array.from({ length: Math.max(contents.length, headings.length) }, (_, index) =>
      withHeading(contents[index] ?? "skip", headings[index]),
    );
  const sample = sampleOf(lines.filter((_, index) => index !== (above < 0 ? firstRow - 1 : above)));
  return {
    separator,
    columns,
    firstRow,
    headingRow: headings.some(Boolean) ? above : undefined,
    sample,
  };
}

/** The indices of the columns that have one of these roles. Named ones come first. */
export function columnsOf({ columns }: Table, ...roles: Role[]): number[] {
  const found = columns.flatMap(({ role }, index) => (roles.includes(role) ? index : []));
  return found.sort((a, b) => +columns[b].isNamed - +columns[a].isNamed);
}

/** As the `columns` option would name them, given the roles of the columns that were used. */
export function describeTable({ separator, columns }: Table, used: Record<number, Role>): string {
  const unused = (role: Role): Role => (["tag", "language"].includes(role) ? role : "skip");
  const roles = columns.map(({ role }, index) => used[index] ?? unused(role));
  const between = { "\t": "tabs", " ": "spaces" }[separator] ?? JSON.stringify(separator);
  return `the columns ${roles.join(",")} between ${between}`;
}

/** Passes the rows of data to `visit`. */
export function rowReader(
  { separator, columns, firstRow, headingRow }: Table,
  warnings: FileWarnings,
  leftOutAs: string,
  visit: (cells: string[], line: number, text: string) => void,
): RecordReader {
  return tableRows(separator, (cells, line, text) => {
    if (line - 1 === headingRow) return;
    if (separator === "|" && /^[-|: ]+$/.test(text)) return; // Markdown's rule
    if (line <= firstRow) {
      const advice = cells.every(isLanguageCode)
        ? ` If these are words, name the ${COLUMNS_OPTION}.`
        : "";
      return warnings.add(leftOutAs, `line ${line}`, text, advice);
    }
    // Files joined from several sources mix tabs with spaces.
    if (separator === "\t" && !text.includes("\t")) {
      const spaced = cellsOf(text, " ");
      if (spaced.slice(columns.length).every(looksNumeric)) cells = spaced;
    }
    visit(cells, line, text);
  });
}
