import type { Corpus } from "../core/language-data";

/** The lower-case letters that the first paper's tables and figures show. */
export const alphabets: Readonly<Record<"latin" | "greek", readonly string[]>> = {
  latin: [..."abcdefghijklmnopqrstuvwxyz"],
  greek: [..."αβγδεζηθικλμνξοπρστυφχψω"],
};

/** Every letter of a corpus, in code order. */
export function alphabetOf({ words }: Pick<Corpus, "words">): string[] {
  const letters = new Set<string>();
  for (const word of words) for (const letter of word) letters.add(letter);
  return [...letters].sort();
}

/** The share of each letter in the running text, commonest first. */
export function letterFrequencies({ words, counts }: Corpus): Map<string, number> {
  const totals = new Map<string, number>();
  let total = 0;
  words.forEach((word, index) => {
    for (const letter of word) {
      totals.set(letter, (totals.get(letter) ?? 0) + counts[index]);
      total += counts[index];
    }
  });
  return new Map([...totals].sort((a, b) => b[1] - a[1]).map(([letter, n]) => [letter, n / total]));
}
