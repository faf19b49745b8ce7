import { z } from "zod";
import { InputError } from "../../lib/core/errors";
import { warn, type TaskOptions } from "../../lib/core/host";
import type { WordPair } from "../../lib/core/language-data";
import { parseOptions, taskOptions } from "../../lib/core/options";
import { casingLanguageOf, lowerCased } from "../text/casing";
import { ordinarySpelling } from "../text/normalisation";
import { SIDES, TRANSLITERATION_ORDER } from "./edit-context";
import type { EditModel } from "./edit-model";
import { trainEditModel, type EditModelOptions } from "./edit-training";
import { flatPrior, romanisationPrior } from "./priors";
import { toJamo } from "./scripts";

/** Options of `trainTransliterator`. */
export interface TransliteratorOptions extends TaskOptions {
  /** Use no romanisation, and read capitals as letters of their own. Default: false. */
  blind?: boolean;
  /** As in `trainEditModel`. Add "target" for the best results in reverse. Default: ["source"]. */
  networks?: EditModelOptions["networks"];
}

const schema = taskOptions.extend({
  blind: z.boolean().default(false),
  networks: z.array(z.enum(SIDES)).default(["source"]),
});

/**
 * `trainEditModel` as it suits `transliterations`: in lower case, from a romanisation, with a context
 * of 7 and a network. Pairs that are not spelled alike, such as translations, are left out.
 */
export async function trainTransliterator(
  wordPairs: readonly WordPair[],
  options: TransliteratorOptions = {},
): Promise<EditModel> {
  const { blind, networks } = parseOptions("trainTransliterator", schema, options);
  if (wordPairs.length === 0)
    throw new InputError("trainTransliterator: expected pairs, got none.");
  // The model writes these letters too, so apostrophes and joiners stay as the pairs have them.
  const [sources, targets] = [0, 1].map((side) => {
    const words = wordPairs.map((pair) => ordinarySpelling(pair[side]));
    const language = casingLanguageOf(words);
    return words.map((word) => toJamo(blind ? word : lowerCased(word, language)));
  });
  const pairs = sources.map((source, n): WordPair => [source, targets[n]]);
  const prior = blind ? flatPrior([sources, targets]) : romanisationPrior(sources, targets);
  const model = await trainEditModel(pairs, {
    signal: options.signal,
    onProgress: options.onProgress,
    prior,
    context: TRANSLITERATION_ORDER,
    networks,
  });
  if (model.relatedShare < 0.5) {
    warn(
      `Only about ${Math.round(100 * model.relatedShare)}% of the pairs are spelled alike, and the rest were left out.`,
    );
  }
  return model;
}
