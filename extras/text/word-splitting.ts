import { stripVTControlCharacters } from "node:util";
import { decodeHTMLStrict } from "entities";
import { respell } from "../../lib/io/formats/case-folding";
import { LIMITS } from "../readers/limits";

const TAG = /<(?:[/?]?[A-Za-z]|![-A-Za-z])[^<>]{0,2000}>|<!\[CDATA\[/g;
/**
 * Soft hyphens, joiners, direction marks and the Arabic tatweel stand inside words, and spell
 * nothing. A zero-width space parts words.
 */
const SILENT = /[^\P{Default_Ignorable_Code_Point}\u200b]|[\u0640\u07fa]/gu;

/** Matches one letter past the limit at most, so that the caller can see it was passed. */
const LETTERS = String.raw`\p{L}[\p{L}\p{M}׳]{0,${LIMITS.corpusWord}}`;
/** Other scripts put no space around a quotation, so there a mark between letters is a quote. */
const SPACED = String.raw`[\p{LC}\p{Script=Hebrew}]`;
/** An apostrophe, Hebrew's gershayim (or a quote typed for it), and the dot of Catalan's l·l. */
const INNER_MARK = [
  String.raw`'(?<=${SPACED}\p{M}{0,3}')(?=${SPACED})`,
  String.raw`״|"(?<=[א-ת]")(?=[א-ת](?!\p{L}))`,
  String.raw`·(?<=[lL]·)(?=[lL])`,
].join("|");
const WORD = new RegExp(`${LETTERS}(?:(?:${INNER_MARK})${LETTERS}){0,${LIMITS.corpusWord}}`, "gu");
const WORD_OR_NUMERAL = new RegExp(String.raw`${WORD.source}|\p{Nd}{1,20}`, "gu");

/** Calls `visit` with each word of a text. All else, XML tags included, only separates them. */
export function forEachWord(text: string, visit: (word: string) => void, pattern = WORD): void {
  let plain = text.replace(TAG, " ");
  if (plain.includes("\x1b")) plain = stripVTControlCharacters(plain);
  if (plain.includes("&")) plain = decodeHTMLStrict(plain);
  plain = plain.replace(SILENT, "").replace(/[‘’]/g, "'");
  pattern.lastIndex = 0;
  for (let match; (match = pattern.exec(plain));) visit(match[0]);
}

const UNSPACED = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}]/u;
const segmenter = new Intl.Segmenter("und", { granularity: "word" });

/** The words and numerals of a sentence, in lower case. ICU splits the scripts that have no spaces. */
export function tokensOf(sentence: string): string[] {
  const tokens: string[] = [];
  const lower = respell(sentence, { lowerCase: true, foldAccents: false });
  const add = (run: string): void => {
    if (!UNSPACED.test(run)) tokens.push(run);
    else for (const { segment } of segmenter.segment(run)) tokens.push(segment);
  };
  forEachWord(lower, add, WORD_OR_NUMERAL);
  return tokens;
}
