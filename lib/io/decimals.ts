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
