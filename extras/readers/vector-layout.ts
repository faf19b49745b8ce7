import { InputError } from "../../lib/core/errors";
import { shareOf } from "./columns";
import { ENCODING_ADVICE, quote } from "./text-lines";
import { QUOTED } from "./vector-table";
import { fieldsOf, trailingNumbers } from "./vector-text";

const SAMPLE_ROWS = 25;
const BYTE_ORDER_MARK = /^\xef\xbb\xbf/;
const HEADER = /^[ \t\r\n]*(\d+)[ \t]+(\d+)[ \t\r]*(?:\n|$)/;
/** The names that R gives to columns, such as "V1" "V2". */
const HEADINGS =
  /^(?:"?[A-Za-z.]+"?[ \t]+)?("?[A-Za-z._]+)1"?[ \t]+(?:\1)2"?(?:[ \t]+\1\d+"?)*[ \t\r]*\n/;
// eslint-disable-next-line no-control-regex -- raw floats are full of these, and text is not
const CONTROL_CODE = /[\0-\x08\x0e-\x1f]/;

interface VectorLayout {
  binary: boolean;
  width: number;
  /** The header's count of rows. */
  declared?: number;
  /** Whether the words stand in quotes, as R writes them. */
  isQuoted: boolean;
  /** Where the rows begin. */
  firstByte: number;
  firstLine: number;
}

function commonest(values: number[]): number {
  const count = (value: number): number => values.filter((other) => other === value).length;
  return values.reduce(
    (best, value) => (count(value) > count(best) ? value : best),
    values[0] ?? 0,
  );
}

/**
 * Refuses rows that hold a count or a row number, which would pass for a part of the vector or of
 * the word. Such a column has whole numbers only, where the others have fractions.
 */
function refuseWholeColumn(
  path: string,
  rows: string[][],
  width: number,
  hasHeader: boolean,
): void {
  const length = commonest(rows.map((fields) => fields.length));
  const regular = rows.filter((fields) => fields.length === length);
  const hasSurplus = length > width + 1;
  // A header vouches for its width, and a lone number before the vector is a word.
  if (regular.length < 3 || (hasHeader && !hasSurplus)) return;
  const columns = Array.from({ length }, (_, column) => regular.map((fields) => fields[column]));
  const isWhole = (cells: string[]): boolean =>
    cells.every((cell) => /^"?-?\d+(\.0)?"?$/.test(cell)) &&
    cells.some((cell) => !/^[01](\.0)?$/.test(cell));
  const whole = [...columns.keys()].filter((at) => (at > 0 || hasSurplus) && isWhole(columns[at]));
  const atEdge = whole.every((at) => at <= 2 || at === length - 1);
  const fractional = columns.filter((cells) => cells.some((cell) => /\.\d*[1-9]/.test(cell)));
  if (whole.length === 0 || !atEdge || fractional.length < 2) return;
  const [column] = whole;
  const unless = hasSurplus ? "" : ' If it is a part, open the file with a line "ROWS WIDTH".';
  throw new InputError(
    `${path}: column ${column + 1} holds whole numbers (${columns[column].slice(0, 3).join(", ")}), such as ` +
      `counts or row numbers, and seems no part of the vectors. Remove it.${unless}`,
  );
}

/** Tells word2vec text, GloVe text (no header) and word2vec binary apart by a file's first bytes. */
export function vectorLayout(path: string, head: Buffer): VectorLayout {
  const text = head.toString("latin1");
  const mark = BYTE_ORDER_MARK.exec(text)?.[0] ?? "";
  const header = HEADER.exec(text.slice(mark.length));
  const headings = header ? undefined : HEADINGS.exec(text.slice(mark.length));
  const firstByte = mark.length + ((header ?? headings)?.[0].length ?? 0);
  const firstLine = text.slice(0, firstByte).split("\n").length;
  const body = text.slice(firstByte);
  const lines = body.split("\n", 1000).filter((line) => /[^ \t\r]/.test(line));
  const rows = lines.slice(0, SAMPLE_ROWS).map(fieldsOf);
  const widths = rows.map(trailingNumbers);
  const isQuoted =
    shareOf(rows, (fields, row) =>
      QUOTED.test(fields.slice(0, fields.length - widths[row]).join(" ")),
    ) > 0.9;

  if (header) {
    const [declared, width] = header.slice(1).map(Number);
    const looksBinary = /\.bin(\.gz)?$/i.test(path) || CONTROL_CODE.test(body);
    const binary = looksBinary && !widths.some((found) => found >= width);
    if (!binary) refuseWholeColumn(path, rows, width, true);
    if (
      !binary &&
      widths.length > 1 &&
      widths.every((found) => found === widths[0] && found > width)
    ) {
      throw new InputError(
        `${path}: the header says ${width} numbers a row, but the rows hold ${widths[0]}.`,
      );
    }
    return { binary, width, declared, isQuoted: isQuoted && !binary, firstByte, firstLine };
  }
  if (lines.length === 0) throw new InputError(`${path} holds no vectors.`);
  if (text.slice(0, 8).includes("\0")) {
    throw new InputError(`${path} is neither word2vec binary nor UTF-8 text. ${ENCODING_ADVICE}`);
  }
  if (rows.every(([first]) => /^-?\d\.\d+(e[-+]?\d+)?$/i.test(first))) {
    throw new InputError(`${path}: expected a word at the start of each line, got numbers only.`);
  }
  const width = commonest(widths);
  if (width === 0) {
    throw new InputError(
      `${path}: expected lines of a word and its numbers (such as -0.25), with spaces or tabs ` +
        `between them, got ${quote(Buffer.from(lines[0], "latin1").toString())}.`,
    );
  }
  refuseWholeColumn(path, rows, width, false);
  return { binary: false, width, isQuoted, firstByte, firstLine };
}
