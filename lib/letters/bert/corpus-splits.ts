import { createRandom, type Random } from "../../core/random";
import type { Corpus } from "../../core/language-data";

const LARGEST_EXACT_DRAW = 1000;

/** How many of `lines` lines fall in a random part that takes each with probability `share`. */
export function drawLines(lines: number, share: number, random: Random): number {
  if (lines > LARGEST_EXACT_DRAW) {
    const drawn = lines * share + random.normal() * Math.sqrt(lines * share * (1 - share));
    return Math.min(lines, Math.max(0, Math.round(drawn)));
  }
  let drawn = 0;
  for (let line = 0; line < lines; line++) if (random.uniform() < share) drawn++;
  return drawn;
}

function corpusOf(name: string, entries: [word: string, count: number][]): Corpus {
  const kept = entries.filter(([, count]) => count > 0).sort((a, b) => b[1] - a[1]);
  return { name, words: kept.map(([word]) => word), counts: kept.map(([, count]) => count) };
}

/** Deals the lines of a corpus, a word a line, at random into two disjoint halves (§3.3). */
export function halves(corpus: Corpus, { seed = 1 }: { seed?: number } = {}): [Corpus, Corpus] {
  const { name, words, counts } = corpus;
  const random = createRandom(seed);
  const first = counts.map((count) => drawLines(count, 0.5, random));
  const second = counts.map((count, index) => count - first[index]);
  const half = (share: number[]): Corpus =>
    corpusOf(
      name,
      words.map((word, index) => [word, share[index]]),
    );
  return [half(first), half(second)];
}

/** Cuts each word into overlapping trigrams, a line each (§5). Shorter words stay whole. */
export function trigrams({ name, words, counts }: Corpus): Corpus {
  const tally = new Map<string, number>();
  words.forEach((word, index) => {
    const letters = [...word];
    for (let start = 0; start <= Math.max(0, letters.length - 3); start++) {
      const trigram = letters.slice(start, start + 3).join("");
      tally.set(trigram, (tally.get(trigram) ?? 0) + counts[index]);
    }
  });
  return corpusOf(`${name} trigrams`, [...tally]);
}
