import { InputError } from "../../core/errors";
import type { Random } from "../../core/random";

/** What the model reads in place of a token that it must predict. */
export type Corruption = "mask" | "keep" | "random";

/** For each token of a word: its corruption, or undefined if it is not to be predicted. */
export type MaskingRule = (tokens: string[], random: Random) => (Corruption | undefined)[];

/** The shares of BERT's masking rule. */
export interface MaskingSplit {
  /** The share of tokens to predict. Default: 0.15. */
  rate?: number;
  /** Of those, the shares that become [MASK], stay, or become a random token. They sum to 1. */
  mask: number;
  keep: number;
  random: number;
}

export const BERT_MASKING = { rate: 0.15, mask: 0.8, keep: 0.1, random: 0.1 };

/** BERT's rule, to call or wrap: each token is chosen on its own. Default: 15%, split 80/10/10. */
export function maskingRule(split: MaskingSplit = BERT_MASKING): MaskingRule {
  const { rate = BERT_MASKING.rate, mask, keep, random: swap } = split;
  if (!(Math.min(mask, keep, swap) >= 0 && Math.abs(mask + keep + swap - 1) < 1e-6)) {
    throw new InputError(
      `masking: mask, keep and random must be shares that sum to 1, got ${mask}, ${keep} and ${swap}.`,
    );
  }
  if (!(rate > 0 && rate <= 1)) {
    throw new InputError(`masking: rate must be above 0 and at most 1, got ${rate}.`);
  }
  return (tokens, random) =>
    tokens.map(() => {
      const drawn = random.uniform() / rate;
      if (drawn >= 1) return undefined;
      return drawn < mask ? "mask" : drawn < mask + keep ? "keep" : "random";
    });
}
