import { parse } from "csv-parse/sync";
import type { RecordReader } from "./records";

/** What people type between a word and its translation. Each precedes the marks that it holds. */
const TYPED = "|||,:::,::,:=,<->,<=>,==>,-->,=>,->,→,↔,⇒, -- , - , – , — ,=,:,：".split(",");
const BULLET = /^ *(\d+[.)]|[-*•]) +(?=\p{L})/u;
/** In order of preference: a file with tabs may hold commas, and any may hold spaces. */
export const SEPARATORS = [":\t", "\t", ...TYPED, ";", ",", "|", " "];

/** Not `trim()`, which would eat a word that is a no-break space. */
export function trimSpaces(text: string): string {
  let [start, end] = [0, text.length];
  while (text[start] === " ") start++;
  while (end > start && text[end - 1] === " ") end--;
  return text.slice(start, end);
}

/** Undefined unless the quotes in `text` are a spreadsheet's. */
function quotedCells(text: string, separator: string): string[] | undefined {
  try {
    const [cells]: string[][] = parse(trimSpaces(text), { delimiter: separator });
    // Speech may open on one side of a tab or of bars, and close on the other.
    const isSpeech =
      ["\t", "|||"].includes(separator) && cells.length === 1 && text.includes(separator);
    return isSpeech ? undefined : cells;
  } catch {
    return undefined;
  }
}

function split(text: string, separator: string): string[] {
  if (separator === " ") return text.match(/[^ \t]+/g) ?? [];
  if (TYPED.includes(separator)) text = text.replace(BULLET, "");
  // In tab-separated word lists a lone quotation mark is a word, never the start of a quoted cell.
  if (!text.includes('"') || /^"\t|\t"(\t|$)/.test(text)) return text.split(separator);
  const unpadded = text.replaceAll(`${separator} "`, `${separator}"`);
  const cells = quotedCells(text, separator);
  // Quotes that are not a spreadsheet's belong to the words.
  return (
    cells ?? ((unpadded !== text && quotedCells(unpadded, separator)) || text.split(separator))
  );
}

/** The cells of one line, less the empty ones that a spreadsheet leaves at the end. */
export function cellsOf(text: string, separator: string): string[] {
  const cells = split(text, separator).map(trimSpaces);
  return cells.slice(0, cells.findLastIndex((cell) => cell !== "") + 1);
}

/** A quote that stays open for longer is the text's own. */
const MAX_CELL_LINES = 50;

/**
 * Gives `visit` the cells of each row that is not empty, and the row's text. A spreadsheet's quoted
 * cell may span lines, and each break in it is a space.
 */
export function tableRows(
  separator: string,
  visit: (cells: string[], line: number, text: string) => void,
): RecordReader {
  const held: [text: string, line: number][] = [];
  const isOpen = (text: string): boolean => text.split('"').length % 2 === 0;
  const opensCell = (text: string): boolean =>
    "\t,;".includes(separator) &&
    text.includes('"') &&
    isOpen(text) &&
    !/^"[\t,;]|[\t,;]"([\t,;]|$)/.test(text) &&
    quotedCells(`${text}"`, separator) !== undefined;

  function emit(text: string, line: number): void {
    const cells = cellsOf(text, separator);
    if (cells.length > 0) visit(cells, line, text);
  }
  /** The first line that was held is a row by itself after all. */
  function release(): void {
    const [first, ...others] = held.splice(0);
    emit(...first);
    for (const other of others) read(...other);
  }
  function read(text: string, line: number): void {
    if (held.length === 0 && !opensCell(text)) return emit(text, line);
    if (held.push([text, line]) === 1) return;
    if (!isOpen(text)) return held.length > MAX_CELL_LINES ? release() : undefined;
    const row = held.map(([part]) => part).join(" ");
    const cells = quotedCells(row, separator);
    // A spreadsheet's cell holds no tab, so this is speech that runs over several rows.
    if (!cells || cells.some((cell) => cell.includes("\t"))) return release();
    emit(row, held.splice(0)[0][1]);
  }
  function end(): void {
    while (held.length > 0) release();
  }
  return { description: "a table", read, end };
}

/** Whether `separator` parts the cells of a line, and does not merely stand inside one. */
export function isSplitBy(text: string, separator: string): boolean {
  if (!text.includes(separator)) return false;
  const hasSpaces = trimSpaces(text).includes(" ");
  if (hasSpaces) text = text.replace(/(?<=^| )-?\d+,\d+(?= |$)/g, "0"); // a decimal comma
  const cells = cellsOf(text, separator);
  if (separator === ";" && /^[^"]*\p{L},\p{L}[^"]*$/u.test(text.split(";", 1)[0])) return false; // river,Fluss;Strom
  if (cells.length < 2 || "\t;, ".includes(separator)) return cells.length >= 2;
  // Not as in `en:river de:Fluss` or `river,Fluss,note: rare`.
  const touchesSpace =
    /\s/.test(separator) || text.includes(`${separator} `) || text.includes(` ${separator}`);
  return (touchesSpace || !hasSpaces) && !/[,;]/.test(cells[0]) && !cells[1].includes("\t");
}

/** A number as a person or a spreadsheet may write it, such as 0.5, 0,5, 1e-3, 1,200 or 75%. */
export const looksNumeric = (cell: string | undefined): boolean =>
  cell !== undefined && /^[-+−]?[.,]?\d[\d.,' \xa0\u202f]*(e[-+]?\d+)?%?$/i.test(cell);

/** Data frames write 12 as "12.0" and 100000 as "1e+05". */
export const WHOLE = /^\d+(\.00?|(\.\d+)?e\+?\d+)?$/i;
/** Thousands set apart, as in 1 200 or 1,200,000. */
export const GROUPED = /^[1-9]\d{0,2}([.,' \xa0\u202f])\d{3}(\1\d{3})*$/;
