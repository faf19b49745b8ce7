const locales = new Map<string, string>();

/** A file's language code as Intl takes it: "TR_tr" and "tur" are "tr". */
function localeOf(language: string): string {
  if (!locales.has(language)) {
    const [code] = /^[a-z]{2,3}(?![a-z])/i.exec(language) ?? ["und"];
    locales.set(language, Intl.getCanonicalLocales(code)[0]);
  }
  return locales.get(language)!;
}

/** Lower case by the rules of a language, where it is known: Turkish I is ı. */
export function lowerCased(text: string, language?: string): string {
  // Left alone, İ would become two code points.
  text = text.replaceAll("İ", "i");
  return language ? text.toLocaleLowerCase(localeOf(language)) : text.toLowerCase();
}

/** "tr" for words that show a Turkic alphabet, which has the dotless ı. A few foreign names do not. */
export function casingLanguageOf(words: Iterable<string>): string | undefined {
  let [dotless, dotted] = [0, 0];
  for (const word of words) {
    if (/[ıİ]/.test(word)) dotless++;
    else if (word.includes("i")) dotted++;
  }
  return 5 * dotless > dotted ? "tr" : undefined;
}

/** Georgian letters have capitals for headings, but no title case: no name opens with one. */
const TAKES_CAPITAL = /\p{Changes_When_Titlecased}\p{M}*/gu;
const ALL_CAPITALS = /^[^\p{Ll}]*\p{Lu}[^\p{Ll}]*\p{Lu}[^\p{Ll}]*$/u;
const PART = /[^\s\p{Pd}]+/gu;

/** Gives `written`, in lower case, the capitals of `word`: all, or those that open its parts. */
export function withCapitalsOf(word: string, written: string, language = "und"): string {
  const upper = (letters: string): string =>
    letters.replace(TAKES_CAPITAL, (letter) => letter.toLocaleUpperCase(localeOf(language)));
  if (ALL_CAPITALS.test(word)) return upper(written);
  const opensWithCapital = (word.match(PART) ?? []).map((part) =>
    /^\P{L}*[\p{Lu}\p{Lt}]/u.test(part),
  );
  let part = 0;
  return written.replace(PART, (letters) =>
    opensWithCapital[part++] ? letters.replace(/\p{L}/u, upper) : letters,
  );
}
