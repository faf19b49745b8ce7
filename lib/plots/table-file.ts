// A whole table as CSV, Markdown or LaTeX. No text of a cell is read as a formula or as markup.
import { extname } from "node:path";
import { InputError } from "../core/errors";
import { writeOutput } from "../core/outputs";
import { saveSpreadsheet } from "../core/spreadsheet";
import { namesAndRows, toGrid, type DataFrameLike, type Grid } from "./grid";

type Rows = readonly object[] | DataFrameLike;

const WHOLE = { maxRows: Infinity, maxColumns: Infinity, maxLength: Infinity };
const LATEX: Record<string, string> = {
  "\\": "\\textbackslash{}",
  "~": "\\textasciitilde{}",
  "^": "\\textasciicircum{}",
  "<": "\\textless{}",
  ">": "\\textgreater{}",
  "|": "\\textbar{}",
  '"': "\\textquotedbl{}",
  "`": "\\textasciigrave{}",
};

const inMarkdown = (text: string): string =>
  text.replace(/[\\`*_[\]<>|$&~@:]|(?<=www)\./g, "\\$&").replace(/\r\n|[\r\n]/g, "<br>");

const inLatex = (text: string): string =>
  text
    .replace(/[\\~^<>|"`{}$&#%_]/g, (special) => LATEX[special] ?? `\\${special}`)
    // The row before would take [ or * for its own argument, and -- or '' would join.
    .replace(/^[[*]|([-',])(?=\1)/g, "{$&}{}")
    .replace(/\p{Cc}/gu, " ");

function markdown({ columns, cells }: Grid, title?: string): string[] {
  const line = (texts: string[]): string => `| ${texts.join(" | ")} |`;
  return [
    ...(title ? [`**${inMarkdown(title.trim())}**`, ""] : []),
    line(columns.map(({ name }) => inMarkdown(name))),
    line(columns.map(({ isNumeric }) => (isNumeric ? "--:" : "---"))),
    ...cells.map((row) => line(row.map(inMarkdown))),
  ];
}

function latex({ columns, cells }: Grid, title?: string): string[] {
  const line = (texts: string[]): string => `${texts.map(inLatex).join(" & ")} \\\\`;
  return [
    ...(title ? [`% ${inLatex(title)}`] : []),
    `\\begin{tabular}{${columns.map(({ isNumeric }) => (isNumeric ? "r" : "l")).join("")}}`,
    ...["\\hline", line(columns.map(({ name }) => name)), "\\hline"],
    ...cells.map(line),
    ...["\\hline", "\\end{tabular}"],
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
      row.map((value, column) =>
        typeof value === "number" ? value : (cells[at - 1]?.[column] ?? value),
      ),
    );
    return saveSpreadsheet(path, exact);
  }
  const write = { ".md": markdown, ".tex": latex }[format];
  if (!write) {
    throw new InputError(`save: expected a path that ends in .csv, .md or .tex, got "${path}"`);
  }
  await writeOutput(path, `${write(toGrid(rows, limits), title).join("\n")}\n`);
}
