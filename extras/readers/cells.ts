import { parse } from "csv-parse/sync";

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

function split(text: string, separator: string): string[] {
  if (separator === " ") return text.match(/[^ \t]+/g) ?? [];
  if (TYPED.includes(separator)) text = text.replace(BULLET, "");
  // In tab-separated word lists a lone quotation mark is a word, never the start of a quoted cell.
  if (!text.includes('"') || /^"\t|\t"(\t|$)/.test(text)) return text.split(separator);
  try {
    return parse(text.replaceAll(`${separator} "`, `${separator}"`), { delimiter: separator })[0];
  } catch {
    // Quotes that are not a spreadsheet's belong to the words.
    return text.split(separator);
  }
}

/** The cells of one line, less the empty ones that a spreadsheet leaves at the end. */
export function cellsOf(text: string, separator: string): string[] {
  const cells = split(text, separator).map(trimSpaces);
  return cells.slice(0, cells.findLastIndex((cell) => cell !== "") + 1);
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
