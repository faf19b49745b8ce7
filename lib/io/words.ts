export interface Spelling {
  lowerCase: boolean;
  foldAccents: boolean;
}

const TAG = /<[/?!]?[A-Za-z-][^<>]{0,2000}>|&(?:amp|lt|gt|quot|apos|nbsp);/g;
/** Soft hyphens, joiners and direction marks stand inside words, and are no letters. */
const INVISIBLE = /[^\P{Default_Ignorable_Code_Point}\u200b]/gu;
const WORD = /\p{L}[\p{L}\p{M}]*/gu;
/** The accents of Latin, Greek and Cyrillic. The vowel signs of other scripts lie outside. */
const ACCENT = /[\u0300-\u036f]/g;

/** The runs of letters in a text. Everything else, XML tags included, only separates them. */
export function* wordsOf(text: string): Generator<string> {
  for (const [word] of text.replace(TAG, " ").replace(INVISIBLE, "").matchAll(WORD)) yield word;
}

export function respell(word: string, { lowerCase, foldAccents }: Spelling): string {
  word = word.normalize("NFC");
  // Left alone, İ would become two code points.
  if (lowerCase) word = word.replaceAll("İ", "i").toLowerCase();
  if (foldAccents) word = word.normalize("NFD").replace(ACCENT, "").replaceAll("ς", "σ");
  return word.normalize("NFC");
}
