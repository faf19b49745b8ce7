// The one normalisation. Words are written by `ordinarySpelling`, and compared by `wordKey`.
import { respell } from "../../lib/io/formats/case-folding";
import { lowerCased } from "./casing";

/** Most words are ASCII, and need nothing done. */
const NEEDS_WORK = /[^ -_a-~]/;

/** Compatibility forms to Unicode, but what Thai, Lao, Armenian, Korean and Spanish keyboards type. */
const TYPED = "\u0e33\u0eb3\u0edc\u0edd\u0587\u3131-\u318eªº";
/** Shaped, joined, styled, wide and narrow letters, and the radicals that PDFs give for Han. */
const COMPATIBLE = new RegExp(
  String.raw`(?:(?![${TYPED}])[\p{LC}\p{Lo}\p{Nd}\p{Radical}\uff01-\uffef]){1,200}`,
  "gu",
);
/** An Arabic vowel sign's isolated form decomposes to a space and the sign. */
const CARRIER = / (?=\p{M})/gu;

/** The tatweel only stretches a word. A zero-width space is left to part words. */
const INVISIBLE = /(?:[^\P{Default_Ignorable_Code_Point}\u200b]|[\u0640\u07fa]){1,200}/gu;
/** Joiners are spelling in Persian and Indic scripts, as are the selectors of Mongolian and Han. */
const SHAPING = /[\p{Join_Control}\p{Variation_Selector}\u180e]/u;
const ENDS_UNCASED = /[\p{Lo}\p{So}][\p{M}\p{Sk}]*$/u;
const OPENS_UNCASED = /^[\p{Lo}\p{M}\p{So}]/u;

/** Acute and grave accents are what some keyboards give for an apostrophe. */
const APOSTROPHE = /[‘’ʼʻ׳՚′]|(?<=\p{L})[´`](?=\p{L})/gu;
const HYPHEN = /[\u2010\u2011\u05be\u058a]/g;

/** What is spelling in a run of invisible marks. */
function shapingMark(marks: string, at: number, text: string): string {
  const [mark] = SHAPING.exec(marks) ?? [""];
  const before = text.slice(Math.max(0, at - 8), at);
  if (!mark || !ENDS_UNCASED.test(before)) return "";
  const end = at + marks.length;
  // Malayalam ends words with a joiner after its virama.
  const mayEnd =
    /\p{Variation_Selector}/u.test(mark) || (mark === "\u200d" && /\p{M}$/u.test(before));
  return mayEnd || OPENS_UNCASED.test(text.slice(end, end + 2)) ? mark : "";
}

/**
 * Text as its writer spells it, in ordinary composed letters: with no presentation forms, ligatures,
 * direction marks or soft hyphens. Case, accents, punctuation and the joiners that spell a word stay.
 */
export function ordinarySpelling(text: string): string {
  if (!NEEDS_WORK.test(text)) return text;
  if (text.normalize("NFKC") !== text) {
    text = text.replace(COMPATIBLE, (letters) => letters.normalize("NFKC").replace(CARRIER, ""));
  }
  return text.replace(INVISIBLE, shapingMark).normalize("NFC");
}

/** What `wordKey` ignores beyond the ways of typing one spelling. */
export interface KeyOptions {
  /** Default: true. */
  lowerCase?: boolean;
  /** Of Latin and Greek letters. Default: false. */
  foldAccents?: boolean;
  /** A code such as "tr", for its casing. */
  language?: string;
}

/** What words are compared by: the ordinary spelling with no invisible mark, and one apostrophe and hyphen. */
export function wordKey(word: string, options: KeyOptions = {}): string {
  const { lowerCase = true, foldAccents = false, language } = options;
  if (NEEDS_WORK.test(word)) {
    word = ordinarySpelling(word)
      .replace(/\p{Default_Ignorable_Code_Point}/gu, "")
      .replace(APOSTROPHE, "'")
      .replace(HYPHEN, "-")
      .replaceAll("״", '"')
      // Thai's and Lao's "am" are also typed in two strokes.
      .replaceAll("\u0e4d\u0e32", "\u0e33")
      .replaceAll("\u0ecd\u0eb2", "\u0eb3");
  }
  if (lowerCase) word = lowerCased(word, language);
  return NEEDS_WORK.test(word) ? respell(word, { lowerCase: false, foldAccents }) : word;
}

/** `wordKey`, where capitals tell words apart. */
export const casedKey = (word: string): string => wordKey(word, { lowerCase: false });

/** Romanian's comma below is as often typed as a cedilla, and no language tells words apart by that. */
export const withCedillas = (word: string): string =>
  word.replace(/[șțȘȚ]/g, (letter) => `${letter.normalize("NFD")[0]}\u0327`.normalize("NFC"));

/** Also without Cyrillic stress marks, and with Persian's kaf and yeh for Arabic's. Some words differ by these. */
const looseKey = (word: string): string =>
  withCedillas(wordKey(word))
    .replace(/(?<=\p{sc=Cyrillic})[\u0300\u0301]/gu, "")
    .replaceAll("\u0643", "\u06a9")
    .replaceAll("\u064a", "\u06cc");

/** Greek drops its accents in capitals. */
const greekCapitals = (word: string): string => wordKey(word).toLocaleUpperCase("el");

/**
 * Gives a function that finds a typed word in a vocabulary, and gives it as it is listed. The closest
 * spelling wins, and then the first. Accents count, but for those that writers leave out.
 */
export function wordFinder(words: Iterable<string>): (typed: string) => string | undefined {
  const listed = new Set(words);
  function indexBy(keyOf: (word: string) => string): (key: string) => string | undefined {
    let index: Map<string, string> | undefined;
    return (key) =>
      (index ??= new Map([...listed].reverse().map((word) => [keyOf(word), word]))).get(key);
  }
  const [cased, uncased, loose, capitals] = [casedKey, wordKey, looseKey, greekCapitals].map(
    indexBy,
  );
  return (typed) => {
    if (listed.has(typed)) return typed;
    const found =
      cased(casedKey(typed)) ??
      cased(wordKey(typed)) ??
      // A vocabulary does not name its language, but only a Turkic one has the word with ı for I.
      cased(wordKey(typed, { language: "tr" })) ??
      uncased(wordKey(typed));
    if (found !== undefined || !NEEDS_WORK.test(typed)) return found;
    return /[Α-Ω]/.test(typed) && !/\p{Ll}/u.test(typed)
      ? capitals(casedKey(typed))
      : loose(looseKey(typed));
  };
}
