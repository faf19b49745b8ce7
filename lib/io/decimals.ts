const [TAB, RETURN, SPACE, PLUS, MINUS, POINT, ZERO, LETTER_E] = Buffer.from("\t\r +-.0e");
const POWERS_OF_TEN = Float64Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));
const FLOAT32_MAX = 3.4028235e38;

/**
 * Parses exactly `count` numbers from bytes[at … end) into `into`, without making a string.
 * False if the bytes hold anything else, or a number too unusual for this path: the caller then
 * looks closer. bytes[end] must be a line feed, which stops every loop here.
 */
export function parseDecimals(
  bytes: Uint8Array,
  at: number,
  end: number,
  into: Float32Array,
  offset: number,
  count: number,
): boolean {
  for (const last = offset + count; offset < last; offset++) {
    if (bytes[at] !== SPACE && bytes[at] !== TAB) return false;
    // Signs are random, so a branch on them would be mispredicted half the time.
    const negative = +(bytes[++at] === MINUS);
    at += negative;
    const first = at;
    let digits = 0;
    let digit: number;
    for (; (digit = bytes[at] - ZERO) >>> 0 < 10; at++) digits = digits * 10 + digit;
    if (at === first) return false;
    let places = 0;
    if (bytes[at] === POINT) {
      const fraction = ++at;
      for (; (digit = bytes[at] - ZERO) >>> 0 < 10; at++) digits = digits * 10 + digit;
      places = at - fraction;
    }
    if ((bytes[at] | 0x20) === LETTER_E) {
      const sign = bytes[++at];
      if (sign === MINUS || sign === PLUS) at++;
      const start = at;
      let exponent = 0;
      for (; (digit = bytes[at] - ZERO) >>> 0 < 10; at++) exponent = exponent * 10 + digit;
      if (at === start) return false;
      places += sign === MINUS ? exponent : -exponent;
    }
    const value = digits / (places >= 0 && places <= 22 ? POWERS_OF_TEN[places] : 10 ** places);
    if (!(value <= FLOAT32_MAX) || places > 300) return false;
    into[offset] = value * (1 - 2 * negative);
  }
  while (bytes[at] === SPACE || bytes[at] === TAB || bytes[at] === RETURN) at++;
  return at === end;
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
