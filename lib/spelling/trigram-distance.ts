import { InputError } from "../core/errors";
import type { Corpus } from "../core/language-data";

function trigramShares({ name, words, counts }: Corpus): Map<string, number> {
  const totals = new Map<string, number>();
  let total = 0;
  words.forEach((word, index) => {
    const letters = [" ", ...word, " "];
    for (let at = 2; at < letters.length; at++) {
      const trigram = letters[at - 2] + letters[at - 1] + letters[at];
      totals.set(trigram, (totals.get(trigram) ?? 0) + counts[index]);
      total += counts[index];
    }
  });
  if (!(total > 0)) throw new InputError(`trigramDistance: expected words in ${name}, got none.`);
  return new Map([...totals].map(([trigram, count]) => [trigram, count / total]));
}

/**
 * How unlike two languages of one script look: the Jensen–Shannon divergence, in bits, between the
 * letter trigrams of their running words, with each word's two ends. It runs from 0 for the same
 * shares to 1 for no trigram in common.
 */
export function trigramDistance(first: Corpus, second: Corpus): number {
  const [P, Q] = [first, second].map(trigramShares);
  const fromMixture = (own: typeof P, other: typeof P): number =>
    [...own].reduce((sum, [trigram, p]) => {
      return p ? sum + p * Math.log2((2 * p) / (p + (other.get(trigram) ?? 0))) : sum;
    }, 0);
  return (fromMixture(P, Q) + fromMixture(Q, P)) / 2;
}
