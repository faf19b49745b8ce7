// Which word goes with which, when most have one counterpart at most: loopy belief propagation over
// the candidate pairs (Williams and Lau 2014).

/** A target that a source word may go with. */
export interface Link {
  index: number;
  /** Of the pair being related, against the two words being strangers. */
  odds: number;
  /** Set by `assign`. What a word's links leave of 1 is the probability that it has none. */
  probability?: number;
}

/** How many of the words with a counterpart share it with another, as two spellings of a name do. */
const SHARING = 0.03;
/** The share with a counterpart is kept this far from 0 and 1, where no evidence could move it. */
const MARGIN = 0.02;

/**
 * Sets each link's probability, given the `share` of source words that have a counterpart among
 * `targets` words. It gives the share that results, and the mean log evidence of a source word.
 */
export function assign(
  links: Link[][],
  { targets, share, rounds }: { targets: number; share: number; rounds: number },
): { share: number; evidence: number } {
  const bounded = Math.min(1 - MARGIN, Math.max(MARGIN / links.length, share));
  const perTarget = bounded / (1 - bounded) / targets;
  const freeShare = Math.max(MARGIN, 1 - (bounded * links.length) / targets);
  // At most 1, so that two leftovers are not matched unless their spelling speaks for it.
  const [alone, shared] = [Math.min(1, perTarget / freeShare), perTarget * SHARING];

  // By link: its prior weight, which falls as other words claim its target, and its own claim.
  const weights = new Float64Array(links.reduce((sum, { length }) => sum + length, 0)).fill(
    perTarget,
  );
  const claims = weights.slice();
  const result = { share, evidence: 0 };
  for (let round = 0; round <= rounds; round++) {
    const claimed = new Float64Array(targets);
    [result.share, result.evidence] = [0, 0];
    let first = 0;
    for (const row of links) {
      const total = row.reduce((sum, { odds }, n) => sum + odds * weights[first + n], 1);
      for (const link of row) {
        const weight = link.odds * weights[first];
        link.probability = weight / total;
        claims[first] = (link.odds * alone) / Math.max(1, total - weight);
        claimed[link.index] += claims[first++];
      }
      result.share += (1 - 1 / total) / links.length;
      result.evidence += Math.log(total * (1 - bounded)) / links.length;
    }
    first = 0;
    for (const row of links) {
      for (const { index } of row) {
        weights[first] = shared + alone / (1 + Math.max(0, claimed[index] - claims[first]));
        first++;
      }
    }
  }
  return result;
}
