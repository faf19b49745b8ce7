// What is known of scripts without any pairs: how Hangul is built, and whose a letter is.

/** Syllables, and the letters as a keyboard types them alone. */
const HANGUL = /[\uac00-\ud7a3\u3131-\u318e]+/g;
const JAMO = /[\u1100-\u11ff]/;

/** Hangul has 11,172 syllables but few letters, so it is read letter by letter. */
export const toJamo = (word: string): string =>
  word.replace(HANGUL, (syllables) => syllables.normalize("NFKD"));

export const hasJamo = (text: string): boolean => JAMO.test(text);

/** False for a word with a jamo outside any syllable, or one that opens with a vowel sign. */
export const isWellFormed = (word: string): boolean => !hasJamo(word) && !/^\p{M}/u.test(word);

/** A jamo's place in its syllable: 1 opens it, 2 is its vowel, 3 closes it. Any other letter has 0. */
export function placeInSyllable(letter: string): number {
  if (!JAMO.test(letter)) return 0;
  return letter < "\u1160" ? 1 : letter < "\u11a8" ? 2 : 3;
}

/** Whether letters with these two places can stand one after the other. */
export const canFollow = (before: number, place: number): boolean =>
  (before === 1) === (place === 2) && (place !== 3 || before === 2);

/** Under this overlap of their letter frequencies, two lists are in different scripts. */
const SAME_SCRIPT = 0.5;

/**
 * The letters of `own` that belong to the other list's script, as Latin ones do in Hebrew text.
 * Each list is given as its letters' frequencies.
 */
export function foreignLetters(own: [string, number][], other: [string, number][]): Set<string> {
  const theirs = new Map(other);
  const letters = own.filter(([letter]) => /\p{L}/u.test(letter) && theirs.has(letter));
  const overlap = letters.reduce((sum, [one, share]) => sum + Math.min(share, theirs.get(one)!), 0);
  const foreign = letters.filter(
    ([one, share]) => overlap < SAME_SCRIPT && theirs.get(one)! > share,
  );
  return new Set(foreign.map(([letter]) => letter));
}
