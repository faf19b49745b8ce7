import { z } from "zod";
import { parseOptions } from "../core/options";
import { displayable, type Displayable } from "./bundle";
import { toGrid, type DataFrameLike, type Grid } from "./grid";
import { escapeHtml, NO_MATH, RULE_COLOUR } from "./html";
import { markedHtml } from "./marked";
import { saveTable } from "./table-file";

export interface TableOptions {
  title?: string;
  /** The most decimals that a number gets. A column of whole numbers gets none. Default: 3. */
  digits?: number;
  /** Later rows are left out, and the table says so. Default: 100, and at most 10,000. */
  maxRows?: number;
  /** Whether to show a DataFrame's index. Default: unless it is whole numbers, as row numbers are. */
  index?: boolean;
}

/** What `table` gives. */
export interface Table extends Displayable {
  /**
   * Writes every row and column, as .csv, .md or .tex. CSV keeps all digits, and puts ' before text that
   * a spreadsheet would run. The .tex is a tabular, under a comment that says what compiles it.
   */
  save(path: string): Promise<void>;
}

const tableOptions = z.strictObject({
  title: z.string().optional(),
  digits: z.int().min(0).max(20).default(3),
  maxRows: z.int().min(1).max(10_000).default(100),
  index: z.boolean().optional(),
});

function toText({ columns, cells, remark }: Grid, title?: string): string {
  const oneLine = (text: string): string =>
    text.replace(/\p{Cc}/gu, (control) => JSON.stringify(control).slice(1, -1));
  const rows = [columns.map(({ name }) => name), ...cells].map((row) => row.map(oneLine));
  const widths = columns.map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const rule = widths.map((width) => "-".repeat(width));
  const pad = (text: string, column: number): string =>
    columns[column].isNumeric ? text.padStart(widths[column]) : text.padEnd(widths[column]);
  const lines = [rows[0], rule, ...rows.slice(1)].map((row) => row.map(pad).join("  ").trimEnd());
  const parts = [title, ...(columns.length > 0 ? lines : []), remark];
  return parts.filter((part) => part !== undefined).join("\n");
}

/** Sets no text or background colour, so that it follows the theme. */
function toHtml({ columns, cells, marks, remark }: Grid, title?: string): string {
  const cell = (tag: string, html: string, column: number): string => {
    const side = columns[column].isNumeric ? "right" : "left";
    return `<${tag} style="text-align:${side}">${html}</${tag}>`;
  };
  const head = columns.map(({ name }, column) => cell("th", escapeHtml(name), column)).join("");
  const body = cells.map((row, at) =>
    row
      .map((text, column) => marks[at][column]?.map(markedHtml).join("") ?? escapeHtml(text))
      .map((html, column) => cell("td", html, column))
      .join(""),
  );
  return [
    `<div ${NO_MATH} style="overflow-x:auto">`,
    title && `<div style="font-weight:bold;margin:4px 0">${escapeHtml(title)}</div>`,
    `<table style="margin:0 0 4px;white-space:pre-wrap;border-bottom:1px solid ${RULE_COLOUR}">`,
    `<thead><tr>${head}</tr></thead>`,
    `<tbody>${body.map((row) => `<tr>${row}</tr>`).join("")}</tbody></table>`,
    remark && `<div><em>${remark}</em></div>`,
    "</div>",
  ].join("");
}

/**
 * A table with a column for each key of `rows`, or of a danfo DataFrame or Series. Strings are never
 * read as numbers or markup. JavaScript puts keys such as "100" first; a row that is a Map keeps its
 * order. It shows at most 60 columns, and 300 characters in a cell.
 */
export function table(rows: readonly object[] | DataFrameLike, options: TableOptions = {}): Table {
  const { title, ...limits } = parseOptions("table", tableOptions, options);
  const grid = toGrid(rows, limits);
  const shown = displayable(
    () => toText(grid, title),
    () => ({ "text/plain": toText(grid, title), "text/html": toHtml(grid, title) }),
  );
  return { ...shown, save: (path) => saveTable(path, rows, { title, ...limits }) };
}
