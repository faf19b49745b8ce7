// The texts of a file, one for each record. A corpus and a side of a parallel text are read alike.
import { cellsOf, tableRows } from "./cells";
import { headingRole, isNumber } from "./columns";
import { conllu } from "./conllu";
import { jsonLines, TEXT_FIELDS } from "./json-lines";
import type { RecordReader, Visit } from "./records";

/** What a browser does not show. The second group is the start of one that the line does not end. */
const HIDDEN =
  /<(script|style)\b.*?<\/\1\s*>|<!--.*?-->|(<script\b|<style\b|<!--|<[a-z](?=[^<>]*$)).*/gis;
/** These may stand inside a word, as around its first letter. */
const INLINE = /<\/?(b|i|u|em|strong|wbr)\/?>/gi;

/** A text for each line, blank or not. Of an HTML page, what a browser shows. */
export function runningText(path: string, lines: string[], visit: Visit<string>): RecordReader {
  const isPage =
    /\.x?html?(\.gz)?$/i.test(path) ||
    lines
      .slice(0, 5)
      .some((line) => /^\s*<(!doctype )?(html|head|body|div|script|style)\b/i.test(line));
  if (!isPage) return { description: "running text", read: visit };
  let unfinished = "";
  function read(line: string, number: number): void {
    const text = `${unfinished} ${line}`;
    unfinished = "";
    const shown = text.replace(HIDDEN, (_all, _name, start = "") => {
      unfinished = start;
      return " ";
    });
    visit(shown.replace(INLINE, ""), number);
  }
  return { description: "an HTML page", read };
}

/** The column of a table that is headed "text" or the like. With counts it is a frequency list. */
function textColumn(lines: string[], visit: Visit<string>): RecordReader | undefined {
  const top = lines.findIndex((line) => line.trim());
  for (const separator of ["\t", ",", ";"]) {
    const headings = cellsOf(lines[top]?.slice(0, 2000) ?? "", separator);
    const column = headings.findIndex((cell) => TEXT_FIELDS.includes(cell.toLowerCase()));
    const isTable = headings.length > 1 && headings.every((cell) => /^[\w#-]*$/.test(cell));
    if (column < 0 || !isTable || headings.some((cell) => isNumber(headingRole(cell)!))) continue;
    const rows = tableRows(separator, (cells, line) => {
      // Where the text comes last, it may hold the separator unquoted.
      const parts = cells.slice(column, column === headings.length - 1 ? undefined : column + 1);
      if (line > top + 1) visit(parts.join(`${separator} `), line);
    });
    return { ...rows, description: `a table, by the column "${headings[column]}"` };
  }
  return undefined;
}

/** JSON Lines, CoNLL-U or a table with a column of text. Undefined for any other file. */
export const structuredText = (
  path: string,
  lines: string[],
  visit: Visit<string>,
): RecordReader | undefined =>
  jsonLines(path, lines, visit) ?? conllu(path, lines, visit) ?? textColumn(lines, visit);

/** Gives `visit` the text of each record, whichever of these layouts the first `lines` show. */
export const textRecords = (path: string, lines: string[], visit: Visit<string>): RecordReader =>
  structuredText(path, lines, visit) ?? runningText(path, lines, visit);
