import { LIMITS } from "./limits";

const MARKUP = /<(?:[/?]?[A-Za-z]|![-A-Za-z])[^<>]{0,2000}>|&(?:amp|lt|gt|quot|apos|nbsp);/g;
/** Soft hyphens, joiners and direction marks stand inside words. A zero-width space parts them. */
const INVISIBLE = /[^\P{Default_Ignorable_Code_Point}\u200b]/gu;
/** Matches one letter past the limit at most, so that the caller can see it was passed. */
const WORD = new RegExp(String.raw`\p{L}[\p{L}\p{M}]{0,${LIMITS.corpusWord}}`, "gu");

/** Calls `visit` with each run of letters. All else, XML tags included, only separates them. */
export function forEachWord(text: string, visit: (word: string) => void): void {
  const plain = text.replace(MARKUP, " ").replace(INVISIBLE, "");
  WORD.lastIndex = 0;
  for (let match; (match = WORD.exec(plain));) visit(match[0]);
}
