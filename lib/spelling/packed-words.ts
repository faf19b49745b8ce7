/** Code points end to end: word w is letters[starts[w]] … letters[starts[w + 1] - 1]. */
export interface PackedWords {
  letters: Int32Array;
  starts: Int32Array;
}

export function packWords(words: readonly string[]): PackedWords {
  const letters = new Int32Array(words.reduce((sum, word) => sum + word.length, 0));
  const starts = new Int32Array(words.length + 1);
  let end = 0;
  words.forEach((word, n) => {
    for (let at = 0; at < word.length; at++) {
      if ((letters[end++] = word.codePointAt(at)!) > 0xffff) at++;
    }
    starts[n + 1] = end;
  });
  return { letters, starts };
}

export const lengthOf = ({ starts }: PackedWords, word: number): number =>
  starts[word + 1] - starts[word];

export const lettersOf = ({ letters, starts }: PackedWords, word: number): Int32Array =>
  letters.subarray(starts[word], starts[word + 1]);
