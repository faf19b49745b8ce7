export interface Spelling {
  lowerCase: boolean;
  foldAccents: boolean;
}

/** Elsewhere a composed letter, such as Cyrillic й, is a letter of its own. */
const FOLDABLE = /[\p{Script=Latin}\p{Script=Greek}]+/gu;
/** The vowel signs of other scripts lie outside this block. */
const ACCENT = /[\u0300-\u036f]/g;

/** A word in NFC, with its letter case and accents folded as asked. */
export function respell(word: string, { lowerCase, foldAccents }: Spelling): string {
  word = word.normalize("NFC");
  // Left alone, İ would become two code points.
  if (lowerCase) word = word.replaceAll("İ", "i").toLowerCase();
  if (foldAccents) {
    const decomposed = word.replace(FOLDABLE, (letters) => letters.normalize("NFD"));
    word = decomposed.replace(ACCENT, "").replaceAll("ς", "σ");
  }
  return word.normalize("NFC");
}
