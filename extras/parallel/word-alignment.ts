// One pass of EM for a word aligner. It is IBM Model 2 with a pull to the diagonal (Dyer et al. 2013),
// run in both directions at once, and it counts a link as far as the two agree on it (Liang et al. 2006).
import { LIMITS } from "../readers/limits";
import type { PairTable } from "./pair-table";
import type { ParallelText } from "./parallel-text";

/** How fast a link's prior falls with its distance from the diagonal. */
const TENSION = 4;
/** The weight of leaving a word with no partner. */
const UNLINKED = 0.002;
/** Added to each pair's links, and to each word's count. */
const [PAIR_SMOOTHING, WORD_SMOOTHING] = [0.002, 1];
/** What a link gains from a sure one that continues it, since phrases translate as phrases. */
const NEIGHBOUR = 4;
/** A pair that is not in the table enters it with this much of a link. */
const WORTH_KEEPING = 0.01;
export const IDENTICAL_BONUS = 10;

export interface Pass {
  /** The first pass knows no translations, and counts by position alone. */
  isFirst: boolean;
  /** By source word, the target word that is spelled the same, or -1. */
  twins: Int32Array;
  advance(sentence: number): Promise<void>;
}

/** Adds each sentence's expected links to the table's `fresh` counts. It gives their total. */
export async function countLinks(
  { source, target }: ParallelText,
  table: PairTable,
  { isFirst, twins, advance }: Pass,
): Promise<number> {
  const most = LIMITS.sentenceWords;
  const slots = new Int32Array(most ** 2);
  const [weights, links] = [0, 1].map(() => new Float64Array(most ** 2));
  const [rowSums, columnSums, ofSource, ofTarget, decays] = [0, 1, 2, 3, 4].map(
    () => new Float64Array(most),
  );

  /** Each word chooses among the other sentence's. A link is the product of its two words' choices. */
  function agree(n: number, m: number): void {
    rowSums.fill(UNLINKED, 0, n);
    columnSums.fill(UNLINKED, 0, m);
    for (let i = 0, cell = 0; i < n; i++) {
      for (let j = 0; j < m; j++, cell++) {
        rowSums[i] += weights[cell] * ofTarget[j];
        columnSums[j] += weights[cell] * ofSource[i];
      }
    }
    for (let j = 0; j < m; j++) columnSums[j] = ofTarget[j] / columnSums[j];
    for (let i = 0, cell = 0; i < n; i++) {
      const row = ofSource[i] / rowSums[i];
      for (let j = 0; j < m; j++, cell++)
        links[cell] = weights[cell] * weights[cell] * row * columnSums[j];
    }
  }

  function weigh(a: Int32Array, b: Int32Array): void {
    const { sources, counts, bonuses } = table;
    const [n, m] = [a.length, b.length];
    for (let j = 0; j < m; j++) {
      ofTarget[j] = isFirst ? 1 : 1 / (target.counts[b[j]] + WORD_SMOOTHING);
      decays[j] = Math.exp((TENSION * (j + 0.5)) / m);
    }
    for (let i = 0, cell = 0; i < n; i++) {
      ofSource[i] = isFirst ? 1 : 1 / (source.counts[a[i]] + WORD_SMOOTHING);
      const own = Math.exp((TENSION * (i + 0.5)) / n);
      for (let j = 0; j < m; j++, cell++) {
        const slot = table.find(a[i], b[j]);
        let weight = own < decays[j] ? own / decays[j] : decays[j] / own;
        if (twins[a[i]] === b[j]) weight *= IDENTICAL_BONUS;
        if (sources[slot] < 0) {
          slots[cell] = -1;
          weights[cell] = isFirst ? weight : weight * PAIR_SMOOTHING;
        } else {
          slots[cell] = slot;
          weights[cell] =
            weight * (isFirst ? 1 : counts[slot] + PAIR_SMOOTHING) * (1 + bonuses[slot]);
        }
      }
    }
  }

  function favourPhrases(n: number, m: number): void {
    for (let i = 1; i < n; i++) {
      for (let cell = i * m + 1; cell < (i + 1) * m; cell++) {
        weights[cell] *= 1 + NEIGHBOUR * links[cell - m - 1];
        weights[cell - m - 1] *= 1 + NEIGHBOUR * links[cell];
      }
    }
  }

  function count(a: Int32Array, b: Int32Array): number {
    const { fresh } = table;
    let sum = 0;
    for (let i = 0, cell = 0; i < a.length; i++) {
      for (let j = 0; j < b.length; j++, cell++) {
        const link = isFirst ? Math.sqrt(links[cell]) : links[cell];
        if (slots[cell] >= 0) fresh[slots[cell]] += link;
        else if (link > WORTH_KEEPING) fresh[table.insert(a[i], b[j])] += link;
        sum += link;
      }
    }
    return sum;
  }

  let total = 0;
  for (let line = 0; line + 1 < source.starts.length; line++) {
    if (line % 256 === 0) await advance(line);
    const a = source.tokens.subarray(source.starts[line], source.starts[line + 1]);
    const b = target.tokens.subarray(target.starts[line], target.starts[line + 1]);
    table.reserve(a.length * b.length);
    weigh(a, b);
    agree(a.length, b.length);
    if (!isFirst) {
      favourPhrases(a.length, b.length);
      agree(a.length, b.length);
    }
    total += count(a, b);
  }
  return total;
}
