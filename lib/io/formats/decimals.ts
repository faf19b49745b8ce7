const [TAB, RETURN, SPACE, PLUS, MINUS, POINT, ZERO, LETTER_E] = Buffer.from("\t\r +-.0e");
const POWERS_OF_TEN = Float64Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));
const FLOAT32_MAX = 3.4028235e38;

/** Parses the separator and number at `at` into into[offset]. Gives the place after it, or -1. */
function parseAny(bytes: Uint8Array, at: number, into: Float32Array, offset: number): number {
  if (bytes[at] !== SPACE && bytes[at] !== TAB) return -1;
  // Signs are random, so a branch on them would be mispredicted half the time.
  const negative = +(bytes[++at] === MINUS);
  at += negative;
  const first = at;
  let digits = 0;
  let digit: number;
  for (; (digit = bytes[at] - ZERO) >>> 0 < 10; at++) digits = digits * 10 + digit;
  if (at === first) return -1;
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
    if (at === start) return -1;
    places += sign === MINUS ? exponent : -exponent;
  }
  const value = digits / (places >= 0 && places <= 22 ? POWERS_OF_TEN[places] : 10 ** places);
  if (!(value <= FLOAT32_MAX) || places > 300) return -1;
  into[offset] = value * (1 - 2 * negative);
  return at;
}

// Below, a "quad" is four bytes read as one little-endian integer, with "0" taken off each.

/** Ones over the bytes of a quad that come before its first non-digit. */
const leadingDigits = (quad: number): number => {
  const others = ((quad + 0x76767676) | 0 | quad) & 0x80808080;
  return (((others & -others) >>> 7) - 1) | 0;
};

/** The bytes 1, 2, 3, 4 as 1234: one product joins them in pairs, and a second joins the pairs. */
const quadValue = (quad: number): number =>
  Math.imul((Math.imul(quad, 1 + (10 << 8)) >>> 8) & 0x00ff00ff, 1 + (100 << 16)) >>> 16;

const SIGNED_1E8 = Float64Array.of(1e8, -1e8);
/** The space, sign, digit, point and eight decimals that the quick path looks at. */
const QUICK_BYTES = 12;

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
  const view = new DataView(bytes.buffer, bytes.byteOffset, end);
  for (const last = offset + count; offset < last; offset++) {
    // Nearly every number has the shape " -1.23456", which is read with no branch on its length.
    if (at + QUICK_BYTES <= end) {
      const head = view.getInt32(at, true);
      const negative = +((head & 0xff00) === 0x2d00);
      const units = ((head >>> (8 + 8 * negative)) & 0xffff) - 0x2e30; // less "0."
      if ((head & 0xff) === 0x20 && units >>> 0 < 10) {
        const fraction = (at + 3 + negative) | 0;
        const high = view.getInt32(fraction, true) ^ 0x30303030;
        const low = view.getInt32((fraction + 4) | 0, true) ^ 0x30303030;
        const highMask = leadingDigits(high);
        const lowMask = leadingDigits(low) & (highMask >> 31);
        const next = (fraction + ((64 - Math.clz32(highMask) - Math.clz32(lowMask)) >> 3)) | 0;
        if (bytes[next] === 0x20) {
          const decimals = Math.imul(quadValue(high & highMask), 1e4) + quadValue(low & lowMask);
          into[offset] = ((Math.imul(units, 1e8) + decimals) | 0) / SIGNED_1E8[negative];
          at = next;
          continue;
        }
      }
    }
    at = parseAny(bytes, at, into, offset);
    if (at < 0) return false;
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
