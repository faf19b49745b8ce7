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
  /**
   * True chooses as the original BERT does: `rate` times a word's tokens, with its start and end,
   * rounded, and at least one. False chooses each token on its own, as Hugging Face does, so that
   * about half of all words predict nothing. Default: true.
   */
  atLeastOne?: boolean;
  /** Of those, the shares that become [MASK], stay, or become a random token. They sum to 1. */
  mask: number;
  keep: number;
  random: number;
}

export const BERT_MASKING = { rate: 0.15, atLeastOne: true, mask: 0.8, keep: 0.1, random: 0.1 };

/** BERT's rule, to call or wrap. Default: 15% of a word's tokens and at least one, split 80/10/10. */
export function maskingRule(split: MaskingSplit = BERT_MASKING): MaskingRule {
  const { rate = BERT_MASKING.rate, atLeastOne = true, mask, keep, random: swap } = split;
  if (!(Math.min(mask, keep, swap) >= 0 && Math.abs(mask + keep + swap - 1) < 1e-6)) {
    throw new InputError(
      `masking: mask, keep and random must be shares that sum to 1, got ${mask}, ${keep} and ${swap}.`,
    );
  }
  if (!(rate > 0 && rate <= 1)) {
    throw new InputError(`masking: rate must be above 0 and at most 1, got ${rate}.`);
  }
  const corruption = (drawn: number): Corruption | undefined =>
    drawn >= 1 ? undefined : drawn < mask ? "mask" : drawn < mask + keep ? "keep" : "random";
  if (!atLeastOne) return (tokens, random) => tokens.map(() => corruption(random.uniform() / rate));
  return (tokens, random) => {
    const count = Math.max(1, Math.round(rate * (tokens.length + 2)));
    const chosen = random.shuffle([...tokens.keys()]).slice(0, count);
    return tokens.map((_, at) => (chosen.includes(at) ? corruption(random.uniform()) : undefined));
  };
}
