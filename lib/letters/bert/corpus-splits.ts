import { createRandom, type Random } from "../../core/random";
import type { Corpus } from "../../core/language-data";

const LARGEST_EXACT_DRAW = 1000;

/** How many of `trials` succeed, each with probability `p`. */
export function binomial(trials: number, p: number, random: Random): number {
  if (trials > LARGEST_EXACT_DRAW) {
    const drawn = trials * p + random.normal() * Math.sqrt(trials * p * (1 - p));
    return Math.min(trials, Math.max(0, Math.round(drawn)));
  }
  let drawn = 0;
  for (let trial = 0; trial < trials; trial++) if (random.uniform() < p) drawn++;
  return drawn;
}

function corpusOf(name: string, words: string[], counts: number[]): Corpus {
  const kept = [...words.keys()].filter((at) => counts[at] > 0);
  kept.sort((a, b) => counts[b] - counts[a]);
  return { name, words: kept.map((at) => words[at]), counts: kept.map((at) => counts[at]) };
}

/** Deals the running words of a corpus at random into two halves (§3.3). Default `seed`: 1. */
export function halves(corpus: Corpus, { seed = 1 }: { seed?: number } = {}): [Corpus, Corpus] {
  const { name, words, counts } = corpus;
  const random = createRandom(seed);
  const first = counts.map((count) => binomial(count, 0.5, random));
  const second = counts.map((count, index) => count - first[index]);
  return [corpusOf(name, words, first), corpusOf(name, words, second)];
}

/** Counts each distinct word once, so that training reads types in place of running words. */
export function wordTypes<Words extends Corpus>(corpus: Words): Words {
  return { ...corpus, counts: corpus.counts.map(() => 1) };
}

/** Cuts each word into overlapping trigrams, an example each (§5). Shorter words stay whole. */
export function trigrams({ name, words, counts }: Corpus): Corpus {
  const totals = new Map<string, number>();
  words.forEach((word, index) => {
    const letters = [...word];
    for (let start = 0; start <= Math.max(0, letters.length - 3); start++) {
      const trigram = letters.slice(start, start + 3).join("");
      totals.set(trigram, (totals.get(trigram) ?? 0) + counts[index]);
    }
  });
  return corpusOf(`${name} trigrams`, [...totals.keys()], [...totals.values()]);
}
