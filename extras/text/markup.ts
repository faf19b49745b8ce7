import { stripVTControlCharacters } from "node:util";
import { decodeHTMLStrict } from "entities";
import { escapeReader } from "./escapes";

/** The attributes that HTML writes without a value. */
const FLAGS =
  "(?: (?:async|checked|controls|defer|disabled|hidden|itemscope|multiple|noshade|nowrap|open|required|selected))*";
/** A tag is a bare name, or has an attribute with a value. Speech in <<guillemets>> has neither. */
const TAG = new RegExp(
  [
    String.raw`<\/?[a-z][\w:.-]{0,99}(?:\s[^<>=]{0,200}=[^<>]{0,2000}|${FLAGS}\s*\/?)>(?!(?<=<<[^<>]*>)>)`,
    String.raw`<(?:\?[a-z]|![-a-z])[^<>]{0,2000}>|<!\[CDATA\[`,
  ].join("|"),
  "gi",
);

// USFM, the markup of Bible translations.
/** A line opens with a marker or closes one, as no path or escape sequence does. */
const IS_USFM = /^\s*\\[a-z]{1,6}\d?(?:-s)?(?:\s|$)|\\\+?[a-z]{0,6}\d?\*|\\v \d/;
const USFM_NOTE = /\\(f|fe|ef|x|ex|fig|rq|va|vp|ca)\s.{0,5000}?(?:\\\1\*|$)/g;
const USFM_ABOUT_FILE = /^\s*\\(?:id|ide|usfm|sts|rem|h|toca?|r|mr|sr)\d?\s.*/;
const USFM_CLOSING = /(?:\|[^\\|]{0,2000})?\\\+?[a-z]{0,6}\d?\*/g;
const USFM_OPENING = /\\[cv]\s+\d\S*|\\\+?[a-z]{1,6}\d?(?:-[se])?/g;

function withoutUsfm(line: string): string {
  return line
    .replace(USFM_ABOUT_FILE, "")
    .replace(USFM_NOTE, " ")
    .replace(USFM_CLOSING, "")
    .replace(USFM_OPENING, " ");
}

/** A subtitle's style, such as {\an8} or {\i1}. */
const SUBTITLE_STYLE = /\{\\\d?[a-z][^{}\s]{0,200}\}/g;

/**
 * Gives a line's own text: without XML tags, USFM, escapes or a terminal's codes, and with references
 * decoded. The `sample` of its text shows whether that escapes its breaks.
 */
export function markupRemover(sample: readonly string[]): (line: string) => string {
  const unstyled = (line: string): string => line.replace(SUBTITLE_STYLE, "");
  const withoutEscapes = escapeReader(sample.filter((line) => !IS_USFM.test(line)).map(unstyled));
  return (line) => {
    if (line.includes("\\")) {
      line = IS_USFM.test(line) ? withoutUsfm(line) : withoutEscapes(unstyled(line));
    }
    if (line.includes("<")) line = line.replace(TAG, " ");
    if (line.includes("\x1b")) line = stripVTControlCharacters(line);
    return line.includes("&") ? decodeHTMLStrict(line) : line;
  };
}

/** The same for a line on its own. */
export const withoutMarkup = markupRemover([]);
