import { inspect } from "node:util";
import { InputError } from "../core/errors";
import { markedPieces, type Marked } from "./marked";
import { shorten } from "./typesetting";

/** What a table needs of a danfo DataFrame, so that danfo is no dependency of the library. */
export interface DataFrameLike {
  columns: readonly string[];
  index: readonly (string | number)[];
  values: readonly unknown[];
  $isSeries?: boolean;
}

/** The part of a table that is shown, as text. */
export interface Grid {
  columns: { name: string; isNumeric: boolean }[];
  /** cells[row][column] */
  cells: string[][];
  /** The same, for the cells that have a colour or a link. */
  marks: (Marked[] | undefined)[][];
  /** Says what was left out, if anything was. */
  remark?: string;
}

interface Limits {
  digits: number;
  maxRows: number;
  maxColumns?: number;
  /** Of a cell's text. */
  maxLength?: number;
  index?: boolean;
}

/** A danfo DataFrame, or a Series: the same three fields, with one value in place of each row. */
export function isDataFrame(value: unknown): value is DataFrameLike {
  const frame = value as DataFrameLike | null | undefined;
  return typeof frame?.$isSeries === "boolean" && Array.isArray(frame.columns);
}

/** Danfo computes in float32, where 0.1 is 0.10000000149. This drops the digits that are noise. */
function withoutNoise(value: unknown): unknown {
  const isFloat32 = typeof value === "number" && Math.fround(value) === value;
  return isFloat32 && !Number.isInteger(value) ? Number(value.toPrecision(7)) : value;
}

function formatNumber(value: number, digits: number): string {
  // A count in a column of fractions.
  if (Number.isInteger(value) && Math.abs(value) >= 1000) return String(value);
  const wouldVanish = digits > 0 && value !== 0 && Math.abs(value) < 0.5 * 10 ** -digits;
  return wouldVanish ? value.toExponential(1) : value.toFixed(digits).replace(/^-0$/, "0");
}

function formatCell(value: unknown, digits: number): string {
  if (value === undefined || value === null) return "";
  if (typeof value === "number") return formatNumber(value, digits);
  const pieces = markedPieces(value);
  if (pieces) return pieces.map(({ text }) => text).join("");
  if (Array.isArray(value) && value.some((item) => typeof item === "number" && item % 1)) {
    return `[ ${value.map((item) => formatCell(item, digits)).join(", ")} ]`;
  }
  if (Array.isArray(value) && value.every((item) => typeof item === "string")) {
    return value.join(", ");
  }
  return typeof value === "object" ? inspect(value, { breakLength: Infinity }) : String(value);
}

/** The fewest decimals, up to `digits`, that show every number of a column as `digits` would. */
function decimalsFor(numbers: number[], digits: number): number {
  const finite = numbers.filter(Number.isFinite);
  const suffice = (decimals: number): boolean =>
    finite.every((value) => Number(value.toFixed(decimals)) === value);
  return Array.from({ length: digits }, (_, decimals) => decimals).find(suffice) ?? digits;
}

/** The names of the columns, and then the first `maxRows` rows. */
export function namesAndRows(
  source: readonly object[] | DataFrameLike,
  { maxRows, index }: Limits,
): unknown[][] {
  if (isDataFrame(source)) {
    const values = source.values.slice(0, maxRows).map((row) => (source.$isSeries ? [row] : row));
    const rows = [
      [...source.columns],
      ...(values as unknown[][]).map((row) => row.map(withoutNoise)),
    ];
    // Danfo names a Series that has no name "0".
    if (source.$isSeries && rows[0][0] === "0") rows[0] = ["value"];
    // Row numbers, which a filter or a sort leaves jumbled, tell a reader nothing.
    if (!(index ?? (source.$isSeries || !source.index.every(Number.isInteger)))) return rows;
    return rows.map((row, at) => [source.index[at - 1] ?? "", ...row]);
  }
  if (!Array.isArray(source)) {
    const got = shorten(inspect(source, { depth: 0, breakLength: Infinity }));
    throw new InputError(`table: expected an array of objects or a DataFrame, got ${got}`);
  }
  const maps = source.slice(0, maxRows).map((row, at) => {
    if (typeof row === "object" && row)
      return row instanceof Map ? row : new Map(Object.entries(row));
    throw new InputError(`table: expected an object as row ${at}, got ${inspect(row)}`);
  });
  const keys = [...new Set(maps.flatMap((row) => [...row.keys()]))];
  return [keys, ...maps.map((row) => keys.map((key) => row.get(key)))];
}

export function toGrid(source: readonly object[] | DataFrameLike, limits: Limits): Grid {
  const { digits, maxRows, maxColumns = 60, maxLength = 300 } = limits;
  const [names, ...rows] = namesAndRows(source, limits);
  const cut = (text: unknown): string => shorten(String(text), maxLength);
  const columns = names.slice(0, maxColumns).map((name, column) => {
    const numbers = rows.map((row) => row[column]).filter((value) => typeof value === "number");
    return { name: cut(name), isNumeric: numbers.length > 0, places: decimalsFor(numbers, digits) };
  });
  const cells = rows.map((row) =>
    columns.map(({ places }, at) => cut(formatCell(row[at], places))),
  );
  const rowCount = isDataFrame(source) ? source.values.length : source.length;
  const remarks = [
    rowCount === 0 && "No rows.",
    rowCount > maxRows && `The first ${maxRows} of ${rowCount.toLocaleString("en")} rows.`,
    names.length > maxColumns && `The first ${maxColumns} of ${names.length} columns.`,
  ];
  const marks = rows.map((row) => columns.map((_, at) => markedPieces(row[at])));
  return { columns, cells, marks, remark: remarks.filter(Boolean).join(" ") || undefined };
}
