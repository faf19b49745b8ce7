import { parse } from "csv-parse/sync";

/** In order of preference: a file with tabs may hold commas, and any may hold spaces. */
export const SEPARATORS = ["\t", ";", ",", " "] as const;
export type Separator = (typeof SEPARATORS)[number];

/** Not `trim()`, which would eat a word that is a no-break space. */
function trimSpaces(text: string): string {
  let [start, end] = [0, text.length];
  while (text[start] === " ") start++;
  while (end > start && text[end - 1] === " ") end--;
  return text.slice(start, end);
}

function split(text: string, separator: Separator): string[] {
  if (separator === " ") return text.match(/[^ \t]+/g) ?? [];
  if (!text.includes('"')) return text.split(separator);
  try {
    return parse(text, { delimiter: separator })[0];
  } catch {
    // Quotes that are not a spreadsheet's belong to the words.
    return text.split(separator);
  }
}

/** The cells of one line, less the empty ones that a spreadsheet leaves at the end. */
export function cellsOf(text: string, separator: Separator): string[] {
  // In tab-separated word lists a lone quotation mark is a word, never the start of a quoted cell.
  const hasQuoteWord = separator === "\t" && /^"\t|\t"(\t|$)/.test(text);
  const cells = (hasQuoteWord ? text.split(separator) : split(text, separator)).map(trimSpaces);
  return cells.slice(0, cells.findLastIndex((cell) => cell !== "") + 1);
}

/** A number as a person or a spreadsheet may write it, such as 0.5, 0,5, 1e-3, 1,200 or 75%. */
export const looksNumeric = (cell: string | undefined): boolean =>
  cell !== undefined && /^[-+−]?[.,]?\d[\d.,' \xa0\u202f]*(e[-+]?\d+)?%?$/i.test(cell);
