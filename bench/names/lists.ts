// Two lists that share only some of their names, made from pairs of single words.
import type { WordPair } from "../../lib/core/language-data";
import type { Random } from "../../lib/core/random";
import type { WordMatch } from "../../extras/names/answers";

export interface Overlapping {
  sources: string[];
  targets: string[];
  /** The target of each source that has one. */
  gold: Map<string, string>;
}

type Person = Record<"given" | "middle" | "surname", WordPair>;

const initialOf = (word: string): string => `${[...word][0]}.`;

/** How the two lists write one person. */
export const FORMS: Record<string, (person: Person) => WordPair> = {
  words: ({ surname }) => surname,
  full: ({ given, surname }) => [`${given[0]} ${surname[0]}`, `${given[1]} ${surname[1]}`],
  reordered: ({ given, surname }) => [`${given[0]} ${surname[0]}`, `${surname[1]}, ${given[1]}`],
  initials: ({ given, surname }) => [
    `${initialOf(given[0])} ${surname[0]}`,
    `${given[1]} ${surname[1]}`,
  ],
  middle: ({ given, middle, surname }) => [
    `${given[0]} ${middle[0]} ${surname[0]}`,
    `${given[1]}・${surname[1]}`,
  ],
  unspaced: ({ given, surname }) => [`${given[0]} ${surname[0]}`, surname[1] + given[1]],
};

/** One given name serves this many names of a list. */
const NAMES_PER_GIVEN_NAME = 10;

/** The pairs that repeat no word of an earlier one, so that a word has one right answer. */
export function oneToOne(pairs: WordPair[]): WordPair[] {
  const seen = [new Set<string>(), new Set<string>()];
  return pairs.filter(
    ([a, b]) => !seen[0].has(a) && !seen[1].has(b) && seen[0].add(a) && seen[1].add(b),
  );
}

/**
 * Lists of `size` names, of which `share` are in both. Given names are drawn by Zipf's law. Each person has
 * a surname of their own, unless there are only so many `surnames`.
 */
export function overlapping(
  pairs: WordPair[],
  { size, share, form, surnames }: { size: number; share: number; form: string; surnames?: number },
  random: Random,
): Overlapping {
  const words = random.shuffle(oneToOne(pairs));
  const givenNames = words.splice(0, Math.ceil(size / NAMES_PER_GIVEN_NAME));
  const givenName = (): WordPair =>
    givenNames[Math.floor((givenNames.length + 1) ** random.uniform()) - 1];
  const drawn = Array.from({ length: surnames ? 20 * size : words.length }, (_, n) =>
    FORMS[form]({
      given: givenName(),
      middle: givenName(),
      surname: words[surnames ? random.integer(surnames) : n],
    }),
  );
  const shared = Math.round(share * size);
  const people = oneToOne(drawn).slice(0, 2 * size - shared);
  const [sources, targets] = [0, 1].map((side) =>
    random.shuffle(people.filter((_, n) => n < shared || n % 2 === side).map((pair) => pair[side])),
  );
  return { sources, targets, gold: new Map(people.slice(0, shared)) };
}

/** The share of the true pairs that were found, and the shares of the list that are false, and sure too. */
export function errorsOf(
  matches: WordMatch[],
  { gold }: Overlapping,
): Record<"found" | "wrong" | "surelyWrong", number> {
  const matched = matches.filter(({ target }) => target !== null);
  const wrong = matched.filter(({ source, target }) => gold.get(source) !== target);
  return {
    found: gold.size > 0 ? (matched.length - wrong.length) / gold.size : 1,
    wrong: wrong.length / matches.length,
    surelyWrong: wrong.filter(({ score }) => score >= 0.9).length / matches.length,
  };
}
