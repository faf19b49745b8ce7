import { InputError } from "../../lib/core/errors";
import type { LabelledMatrix } from "../../lib/core/matrix";
import type { Corpus } from "../../lib/core/language-data";
import { alphabetOf } from "../../lib/spelling/alphabet";
import { MAX_EDIT_LETTERS } from "../respelling/edit-lattice";
import { alphabetLimit, letterProbabilities, MAX_ALPHABET } from "../respelling/edit-training";
import { foreignLetters, toJamo } from "../respelling/scripts";
import { wordKey } from "../text/normalisation";

/**
 * The distinct words of a corpus, with letters numbered and words ordered by statistics alone.
 * No step after this one sees a code point, so enciphering an alphabet changes nothing.
 */
export interface WordList {
  /** Commonest first. */
  letters: string[];
  /** Commonest first. */
  words: string[];
  /** Each word as positions in `letters`. */
  spelled: number[][];
}

/** Words past the commonest of this many add little but time. */
const MAX_WORDS = 300_000;
/** The commonest letters must spell this share of the words. */
const SPELLED_SHARE = 0.9;

function hashOf(numbers: number[]): number {
  return numbers.reduce((hash, n) => Math.imul(hash ^ (hash >>> 15) ^ (n + 1), 0x2c1b3c6d), 1);
}

/** Letters by the words that they stand in. Ties go by where they stand, and in how common words. */
function rankLetters({ words, counts }: Corpus): string[] {
  const statistics = new Map<string, { uses: number; places: number }>();
  words.forEach((word, n) => {
    let position = 0;
    const length = [...word].length;
    for (const letter of word) {
      if (!statistics.has(letter)) statistics.set(letter, { uses: 0, places: 0 });
      const seen = statistics.get(letter)!;
      seen.uses++;
      seen.places += hashOf([position++, length, counts[n]]);
    }
  });
  const ranked = [...statistics].sort(([, a], [, b]) => b.uses - a.uses || b.places - a.places);
  return ranked.map(([letter]) => letter);
}

/** Both lists, where a small alphabet leaves room for a large one, such as that of Chinese names. */
export function wordLists(corpora: Corpus[]): WordList[] {
  const sizes = corpora.map((corpus) => alphabetOf(corpus).length);
  return corpora.map((corpus, side) => wordList(corpus, alphabetLimit(sizes[1 - side])));
}

/** The corpus as its words are compared. Those that become equal add up their counts. */
export function normalised({ name, words, counts }: Corpus, foldAccents: boolean): Corpus {
  const totals = new Map<string, number>();
  words.forEach((word, n) => {
    const key = wordKey(word, { lowerCase: false, foldAccents });
    totals.set(key, (totals.get(key) ?? 0) + counts[n]);
  });
  return { name, words: [...totals.keys()], counts: [...totals.values()] };
}

export function withoutWords({ name, words, counts }: Corpus, dropped: Set<string>): Corpus {
  const kept = [...words.keys()].filter((n) => !dropped.has(toJamo(words[n])));
  return { name, words: kept.map((n) => words[n]), counts: kept.map((n) => counts[n]) };
}

/** Each corpus without its words in the other's script, which would be the best cognates of all. */
export function inOwnScripts(corpora: Corpus[]): Corpus[] {
  const letters = letterProbabilities(corpora.map(({ words }) => words.map(toJamo)));
  return corpora.map(({ name, words, counts }, side) => {
    const foreign = foreignLetters(letters[side], letters[1 - side]);
    const kept = [...words.keys()].filter((n) => ![...words[n]].some((one) => foreign.has(one)));
    return { name, words: kept.map((n) => words[n]), counts: kept.map((n) => counts[n]) };
  });
}

export function wordList(written: Corpus, limit = MAX_ALPHABET): WordList {
  const corpus = { ...written, words: written.words.map(toJamo) };
  const alphabet = rankLetters(corpus);
  const letters = alphabet.slice(0, limit);
  const numbers = new Map(letters.map((letter, n) => [letter, n]));
  const entries = corpus.words.map((word, n) => {
    const spelled = Array.from(word, (letter) => numbers.get(letter) ?? -1);
    return { word, spelled, count: corpus.counts[n], hash: hashOf(spelled) };
  });
  const known = entries.filter(({ spelled }) => !spelled.includes(-1));
  if (known.length < SPELLED_SHARE * entries.length) {
    throw new InputError(
      `${corpus.name} has ${alphabet.length} different letters, and the limit is ${limit} ` +
        "for nine words in ten. Write a script of ideographs in letters first.",
    );
  }
  const kept = known
    .filter(({ spelled }) => spelled.length > 0 && spelled.length <= MAX_EDIT_LETTERS)
    .sort((a, b) => b.count - a.count || a.hash - b.hash)
    .slice(0, MAX_WORDS);
  if (kept.length === 0) {
    throw new InputError(`${corpus.name} holds no word of 1 to ${MAX_EDIT_LETTERS} letters.`);
  }
  return { letters, words: kept.map(({ word }) => word), spelled: kept.map((e) => e.spelled) };
}

export function filterWords(list: WordList, keep: (word: number[]) => boolean): WordList {
  const kept = [...list.spelled.keys()].filter((n) => keep(list.spelled[n]));
  return {
    letters: list.letters,
    words: kept.map((n) => list.words[n]),
    spelled: kept.map((n) => list.spelled[n]),
  };
}

/** The commonest of the words that start with the same `length` letters. */
export function stems(list: WordList, length: number): WordList {
  const seen = new Set<string>();
  return filterWords(list, (word) => {
    const start = String.fromCharCode(...word.slice(0, length));
    return !seen.has(start) && Boolean(seen.add(start));
  });
}

/** For showing a result. Nothing is decided after it. */
export function inAlphabeticalOrder<T extends LabelledMatrix>(matrix: T): T {
  const [rows, columns] = [matrix.rows.toSorted(), matrix.columns.toSorted()];
  const values = rows.map((row) => {
    const scores = matrix.values[matrix.rows.indexOf(row)];
    return columns.map((column) => scores[matrix.columns.indexOf(column)]);
  });
  return { ...matrix, rows, columns, values };
}

export function truncated({ letters, spelled }: WordList, length: number): WordList {
  return spellOut(
    letters,
    spelled.map((word) => word.slice(0, length)),
  );
}

export function spellOut(letters: string[], spelled: number[][]): WordList {
  return { letters, spelled, words: spelled.map((word) => word.map((n) => letters[n]).join("")) };
}
