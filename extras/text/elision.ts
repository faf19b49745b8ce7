// French and Italian join a shortened word to the next, as in l'eau. English don't is one word.

const JOINED = /^(\p{sc=Latin}{1,7}['’ʼ´`])([aeiouyhà-æè-ïò-öù-üœ].*)$/iu;
/** In a language that elides, these are shortened words even if the sample lacks them. */
const SHORTENED = /^(\p{L}{1,2}|.*(qu|ll)).$/iu;
/** The article and the conjunction of the Romance languages, which need no further evidence. */
const TELLING = ["l", "qu"];

/** The shortened words among these, which come before several words that also stand alone. */
function shortenedWords(words: Set<string>): Set<string> {
  const followers = new Map<string, string[]>();
  for (const word of words) {
    const [, first, rest] = JOINED.exec(word) ?? [];
    if (!first) continue;
    const stem = first.slice(0, -1);
    (followers.get(stem) ?? followers.set(stem, []).get(stem)!).push(rest);
  }
  const shortened = [...followers].filter(([stem, rests]) => {
    const whole = rests.filter((rest) => TELLING.includes(stem) || (rest[1] && words.has(rest)));
    return whole.length >= Math.max(2, rests.length / 4);
  });
  return new Set(shortened.map(([stem]) => stem));
}

/** Gives a function that parts l'eau into l' and eau, if the sample's words, in lower case, show elision. */
export function elisionSplitter(sample: Iterable<string>): (word: string) => string[] {
  const shortened = shortenedWords(new Set(sample));
  return function split(word): string[] {
    const match = shortened.size > 0 && JOINED.exec(word);
    if (!match) return [word];
    const [, first, rest] = match;
    const isShortened = SHORTENED.test(first) || shortened.has(first.slice(0, -1).toLowerCase());
    return isShortened ? [first, ...split(rest)] : [word];
  };
}
