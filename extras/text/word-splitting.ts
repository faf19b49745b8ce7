import { casingLanguageOf, lowerCased } from "./casing";
import { elisionSplitter } from "./elision";
import { markupRemover, withoutMarkup } from "./markup";
import { ordinarySpelling, withCedillas, wordKey } from "./normalisation";
import { referenceReader } from "./references";

export const MAX_WORD_LETTERS = 1000;
/** Past so many distinct words, a new one keeps its own spelling. */
const MAX_SPELLINGS = 5_000_000;

/** Matches one letter past the limit at most, so that the caller can see it was passed. */
const LETTERS = String.raw`\p{L}[\p{L}\p{M}\p{Join_Control}\u180e׳]{0,${MAX_WORD_LETTERS}}`;
/** Other scripts put no space around a quotation, so there a mark between letters is a quote. */
const SPACED = String.raw`[\p{LC}\p{sc=Hebrew}\p{sc=Bengali}]`;
/** An apostrophe, Hebrew's gershayim (or a quote typed for it), and the dot of Catalan's l·l. */
const INNER_MARK = [
  String.raw`['‘’´\x60՚](?<=${SPACED}\p{M}{0,3}.)(?=${SPACED})`,
  String.raw`״|"(?<=[א-ת]")(?=[א-ת](?!\p{L}))`,
  String.raw`·(?<=[lL]·)(?=[lL])`,
].join("|");
const WORD = new RegExp(`${LETTERS}(?:(?:${INNER_MARK})${LETTERS}){0,${MAX_WORD_LETTERS}}`, "gu");
/** Uzbek's letters o‘ and g‘ may end a word, where other languages would close a quotation. */
const UZBEK_WORD = new RegExp(`${WORD.source}(?:(?<=[oOgG])['‘’\x60])?`, "gu");
/** Armenian puts a sentence's question or exclamation mark on a vowel inside a word. */
const INTONATION = /[՛՜՞]/g;

const UNSPACED_LETTER = String.raw`[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}]`;
const UNSPACED = new RegExp(UNSPACED_LETTER, "u");
const SPACE_BETWEEN = new RegExp(String.raw`${UNSPACED_LETTER}[\s\u200b]${UNSPACED_LETTER}`, "u");
const segmenter = new Intl.Segmenter("und", { granularity: "word" });
const segmentsOf = (run: string): string[] =>
  Array.from(segmenter.segment(run), ({ segment }) => segment);

function forEachMatch(line: string, pattern: RegExp, visit: (word: string) => void): void {
  const plain = ordinarySpelling(line).replace(INTONATION, "");
  pattern.lastIndex = 0;
  for (let match; (match = pattern.exec(plain));) visit(match[0]);
}

function wordsOf(line: string): string[] {
  const words: string[] = [];
  forEachMatch(withoutMarkup(line), WORD, (word) => words.push(word));
  return words;
}

/** Whether spaces part the words of a script that has none, and not only its phrases. */
function isSplitAlready(sample: readonly string[]): boolean {
  const lines = sample.filter((line) => UNSPACED.test(line)).slice(0, 200);
  const spaced = lines.filter((line) => SPACE_BETWEEN.test(line));
  if (2 * spaced.length <= lines.length) return false;
  const runs = spaced.flatMap(wordsOf).filter((run) => UNSPACED.test(run));
  return runs.filter((run) => segmentsOf(run).length === 1).length > 0.45 * runs.length;
}

/** Whether the lines in a script without spaces are sentences. A list's names may look like a few words. */
function holdsSentences(sample: readonly string[]): boolean {
  const lines = sample.filter((line) => UNSPACED.test(line)).slice(0, 200);
  const runs = lines.flatMap(wordsOf).filter((run) => UNSPACED.test(run));
  const areLong = [...runs.join("")].length > 4 * runs.length;
  return areLong && runs.flatMap(segmentsOf).length > 4 * lines.length;
}

/** Only Uzbek has an opening quotation mark inside many words. */
function isUzbek(words: string[], language?: string): boolean {
  if (language) return /^uz/i.test(language);
  return 50 * words.filter((word) => /[og]‘/i.test(word)).length > words.length;
}

/** Gives a word the spelling that its key had first, so that don't and don’t are one word. */
function oneSpelling(): (word: string) => string {
  const spellings = new Map<string, string>();
  return (word) => {
    const known = spellings.get(word);
    if (known !== undefined || spellings.size >= MAX_SPELLINGS) return known ?? word;
    // A copy, since a slice of the line would keep the whole batch of lines alive.
    const copy = [...word].join("");
    const key = withCedillas(wordKey(copy));
    const spelling = spellings.get(key) ?? copy;
    spellings.set(key, spelling).set(copy, spelling);
    return spelling;
  };
}

/**
 * Splits the lines of one text. Markup, verse references and punctuation only separate words,
 * and ICU splits the scripts that have no spaces.
 */
export interface WordSplitter {
  /** Calls `visit` with each word in its ordinary spelling, capitals included. A list's entries stay whole. */
  forEachWord(line: string, visit: (word: string) => void): void;
  /** The words and numerals of a sentence, in lower case. */
  tokensOf(line: string): string[];
}

/**
 * The first lines (see `afterSample`) show whether a text has references or escapes, elides, or is split into words already. They
 * also show its casing, unless its `language` is given.
 */
export function wordSplitter(sample: readonly string[], language?: string): WordSplitter {
  const readReference = referenceReader(sample);
  const removeMarkup = markupRemover(sample);
  const textOf = (line: string): string => removeMarkup(readReference(line).text);
  const sampleWords = sample.flatMap(wordsOf);
  const wordPattern = isUzbek(sampleWords, language) ? UZBEK_WORD : WORD;
  const tokenPattern = new RegExp(String.raw`${wordPattern.source}|\p{Nd}{1,20}`, "gu");
  language ||= casingLanguageOf(sampleWords);
  const counts = new Map<string, number>();
  for (const word of sampleWords.map((one) => lowerCased(one, language))) {
    counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  const splitElision = elisionSplitter(counts.keys());
  const isSplit = isSplitAlready(sample);
  const isProse = !isSplit && holdsSentences(sample);
  const spell = oneSpelling();
  for (const [word] of [...counts].sort((a, b) => b[1] - a[1])) splitElision(word).forEach(spell);

  return {
    forEachWord(line, visit) {
      forEachMatch(textOf(line), wordPattern, (run) => {
        const words = isProse && UNSPACED.test(run) ? segmentsOf(run) : splitElision(run);
        for (const word of words) visit(word);
      });
    },
    tokensOf(line) {
      const tokens: string[] = [];
      forEachMatch(textOf(line), tokenPattern, (run) => {
        const words = !isSplit && UNSPACED.test(run) ? segmentsOf(run) : splitElision(run);
        for (const word of words) tokens.push(spell(lowerCased(word, language)));
      });
      return tokens;
    },
  };
}
