const [TAB, RETURN, SPACE, COMMA, MINUS, POINT, ZERO] = Buffer.from("\t\r ,-.0");
const POWERS_OF_TEN = Float64Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));

/**
 * Fills `row` from text such as "0.25 -1e-05". False unless it holds just that many finite numbers,
 * written as in JSON, whose parser is the quickest that JavaScript has.
 */
export function parseDecimals(text: Buffer, row: Float32Array): boolean {
  if (text.includes(COMMA)) return false;
  let end = text.length;
  while (text[end - 1] === SPACE || text[end - 1] === RETURN) end--;
  const list = Buffer.from(text.subarray(0, end));
  for (let at = 0; at < end; at++) if (list[at] === SPACE || list[at] === TAB) list[at] = COMMA;
  let numbers: number[];
  try {
    numbers = JSON.parse(`[${list.toString("latin1")}]`);
  } catch {
    return false;
  }
  if (numbers.length !== row.length) return false;
  for (let at = 0; at < row.length; at++) {
    if (typeof numbers[at] !== "number") return false;
    row[at] = numbers[at];
    if (!Number.isFinite(row[at])) return false;
  }
  return true;
}

export const MAX_DECIMAL_BYTES = 24;

/** Writes a float32 of everyday size, from 1e-9 to 1e6, in about the fewest digits that restore it. */
function formatPlain(size: number, bytes: Buffer, at: number): number {
  let places = 0;
  while (size * POWERS_OF_TEN[places] < 1e5) places++;
  let digits: number;
  // Six significant digits often do, and nine always.
  for (; ; places++) {
    digits = Math.floor(size * POWERS_OF_TEN[places] + 0.5) | 0;
    if (Math.fround(digits / POWERS_OF_TEN[places]) === size) break;
  }
  for (; places > 0 && digits % 10 === 0; places--) digits = (digits / 10) | 0;
  let length = places + 1;
  while (digits >= POWERS_OF_TEN[length]) length++;
  const end = at + length + (places > 0 ? 1 : 0);
  const point = places > 0 ? end - 1 - places : -1;
  for (let position = end - 1; position >= at; position--) {
    if (position === point) bytes[position--] = POINT;
    bytes[position] = ZERO + (digits % 10);
    digits = (digits / 10) | 0;
  }
  return end;
}

/** The inverse of `parseDecimals`: writes each number after a space, and gives the length. */
export function formatDecimals(
  numbers: Float32Array,
  offset: number,
  count: number,
  bytes: Buffer,
): number {
  let at = 0;
  for (const last = offset + count; offset < last; offset++) {
    bytes[at++] = SPACE;
    if (numbers[offset] < 0) bytes[at++] = MINUS;
    const size = Math.fround(Math.abs(numbers[offset]));
    if (size >= 1e-9 && size < 1e6) at = formatPlain(size, bytes, at);
    else at += bytes.write(size === 0 ? "0" : size.toExponential(8), at);
  }
  return at;
}
