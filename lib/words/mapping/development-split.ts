import { z } from "zod";
import { parseOptions } from "../../core/options";
import { createRandom } from "../../core/random";
import type { Dictionary } from "../../core/language-data";

const schema = z.strictObject({ size: z.int().min(1).default(1000), seed: z.int().default(0) });

/** The paper's footnote 2: all the pairs of `size` (1,000) randomly chosen target words. */
export function developmentSplit(
  dictionary: Dictionary,
  options: { size?: number; seed?: number } = {},
): { development: Dictionary; rest: Dictionary } {
  const { size, seed } = parseOptions("developmentSplit", schema, options);
  const targets = [...new Set(dictionary.map(([, target]) => target))].sort();
  const chosen = new Set(createRandom(seed).shuffle(targets).slice(0, size));
  return {
    development: dictionary.filter(([, target]) => chosen.has(target)),
    rest: dictionary.filter(([, target]) => !chosen.has(target)),
  };
}
