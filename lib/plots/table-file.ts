// A whole table as CSV, Markdown or LaTeX. No text of a cell is read as a formula or as markup.
import { extname } from "node:path";
import { InputError } from "../core/errors";
import { writeOutput } from "../core/outputs";
import { saveSpreadsheet } from "../core/spreadsheet";
import { namesAndRows, toGrid, type DataFrameLike, type Grid } from "./grid";
import { latexTable } from "./latex";

type Rows = readonly object[] | DataFrameLike;

const WHOLE = { maxRows: Infinity, maxColumns: Infinity, maxLength: Infinity };

const inMarkdown = (text: string): string =>
  text.replace(/[\\`*_[\]<>|$&~@:]|(?<=www)\./g, "\\$&").replace(/\r\n|[\r\n]/g, "<br>");

function markdown({ columns, cells }: Grid, title?: string): string[] {
  const line = (texts: string[]): string => `| ${texts.join(" | ")} |`;
  return [
    ...(title ? [`**${inMarkdown(title.trim())}**`, ""] : []),
    line(columns.map(({ name }) => inMarkdown(name))),
    line(columns.map(({ isNumeric }) => (isNumeric ? "--:" : "---"))),
    ...cells.map((row) => line(row.map(inMarkdown))),
  ];
}

export async function saveTable(
  path: string,
  rows: Rows,
  { title, ...options }: { title?: string; digits: number; index?: boolean },
): Promise<void> {
  const [format, limits] = [extname(path).toLowerCase(), { ...options, ...WHOLE }];
  if (format === ".csv") {
    const { cells } = toGrid(rows, limits);
    const exact = namesAndRows(rows, limits).map((row, at) =>
      row.map((value, column) => {
        // A gap stays empty: as "" or NaN, it would make text of a column of numbers.
        if (value === undefined || value === null || Number.isNaN(value)) return null;
        return typeof value === "number" ? value : (cells[at - 1]?.[column] ?? value);
      }),
    );
    return saveSpreadsheet(path, exact);
  }
  const write = { ".md": markdown, ".tex": latexTable }[format];
  if (!write) {
    throw new InputError(`save: expected a path that ends in .csv, .md or .tex, got "${path}"`);
  }
  await writeOutput(path, `${write(toGrid(rows, limits), title).join("\n")}\n`);
}
