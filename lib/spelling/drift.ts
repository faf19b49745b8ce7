import { InputError } from "../core/errors";
import type { Corpus } from "../core/language-data";
import { createRandom } from "../core/random";
import { letterFrequencies } from "./alphabet";

/**
 * A made-up relative of a language, by regular changes of spelling. Each pair of neighbouring letters
 * has the chance `share` of a rule, which rewrites its second letter wherever the pair occurs. New
 * letters are drawn by their frequency. Default `seed`: 1.
 */
export function drifted(
  corpus: Corpus,
  share: number,
  { seed = 1 }: { seed?: number } = {},
): Corpus {
  if (!(share >= 0 && share <= 1)) {
    throw new InputError(`drifted: expected a share from 0 to 1, got ${share}.`);
  }
  const random = createRandom(seed);
  const frequencies = [...letterFrequencies(corpus)];
  const letters = frequencies.map(([letter]) => letter);
  const rules = new Map<string, string>();
  for (const before of [" ", ...letters]) {
    for (const letter of letters) {
      const applies = random.uniform() < share;
      let left = random.uniform();
      const drawn = frequencies.find(([, frequency]) => (left -= frequency) < 0) ?? frequencies[0];
      if (applies) rules.set(before + letter, drawn[0]);
    }
  }
  const totals = new Map<string, number>();
  corpus.words.forEach((word, index) => {
    const spelt = [...word].map(
      (letter, at, all) => rules.get((all[at - 1] ?? " ") + letter) ?? letter,
    );
    totals.set(spelt.join(""), (totals.get(spelt.join("")) ?? 0) + corpus.counts[index]);
  });
  const words = [...totals.keys()].sort((a, b) => totals.get(b)! - totals.get(a)!);
  return { name: `drifted ${corpus.name}`, words, counts: words.map((word) => totals.get(word)!) };
}
