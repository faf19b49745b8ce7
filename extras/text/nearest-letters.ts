import { createRequire } from "node:module";

/** Unicode's root order, in which Ł equals L, and a hiragana its katakana. English leaves it as it is. */
const baseOrder = new Intl.Collator("en", { sensitivity: "base" });
const accentOrder = new Intl.Collator("en", { sensitivity: "accent" });

let anyAscii: ((text: string) => string) | undefined;

/** A text's sound in a to z. The tables are large, so they load at the first call. */
export function romanised(text: string): string {
  anyAscii ??= createRequire(__filename)("any-ascii").default;
  return anyAscii!(text)
    .toLowerCase()
    .replace(/[^a-z]/g, "");
}

const distance = (a: string, b: string): number => Math.abs(a.codePointAt(0)! - b.codePointAt(0)!);
const SCATTERED = [/\p{sc=Latin}/u, /\p{sc=Han}/u];

/** JavaScript cannot name a letter's script, but most scripts lie within one block of code points. */
function shareScript(a: string, b: string): boolean {
  const script = SCATTERED.find((one) => one.test(a) || one.test(b));
  return script ? script.test(a) && script.test(b) : distance(a, b) < 0x100;
}

/**
 * Gives a function that reads a letter by those that a model knows, listed commonest first: Ł as l, ß as
 * ss, ґ as г. It gives "" for a letter with no near one, as is any of another script.
 */
export function nearestLetters(letters: Iterable<string>): (letter: string) => string {
  const known = new Set(letters);
  const alphabet = [...known].filter((one) => /^\p{L}$/u.test(one));
  const isKnown = (text: string): boolean =>
    text !== "" && [...text].every((one) => known.has(one));

  function byShape(letter: string): string | undefined {
    const parts = [...letter.normalize("NFKD")];
    return (
      alphabet.find((one) => accentOrder.compare(one, letter) === 0) ??
      [parts.filter((one) => known.has(one) || !/\p{M}/u.test(one)).join("")].find(isKnown) ??
      alphabet
        .filter((one) => baseOrder.compare(one, letter) === 0)
        .sort(accentOrder.compare)
        .at(0)
    );
  }

  function bySound(letter: string, own: string[]): string | undefined {
    const sound = romanised(letter);
    if (!sound) return undefined;
    if (/\p{sc=Latin}/u.test(letter) && isKnown(sound)) return sound;
    return own.find((one) => romanised(one) === sound);
  }

  /** Unicode sorts an added letter right after the one that it was made from, as پ after ب. */
  function byOrder(letter: string, own: string[]): string | undefined {
    if (/\p{sc=Han}/u.test(letter)) return undefined;
    const before = own.filter((one) => baseOrder.compare(one, letter) < 0);
    const base = before.sort(baseOrder.compare).at(-1);
    // Its neighbour in the alphabet is another letter, and no variant.
    return base && distance(base, letter.toLowerCase()) > 8 ? base : undefined;
  }

  function read(letter: string): string {
    const own = /\p{L}/u.test(letter) ? alphabet.filter((one) => shareScript(one, letter)) : [];
    return byShape(letter) ?? (own[0] && (bySound(letter, own) ?? byOrder(letter, own))) ?? "";
  }

  const readings = new Map([...known].map((letter) => [letter, letter]));
  return (letter) => readings.get(letter) ?? readings.set(letter, read(letter)).get(letter)!;
}
