import { z } from "zod";
import type { CacheOptions } from "../../lib/core/cache";
import { InputError } from "../../lib/core/errors";
import type { TaskOptions } from "../../lib/core/host";
import type { Embeddings } from "../../lib/core/language-data";
import { anyValue, parseOptions, taskOptions } from "../../lib/core/options";
import { correctionsSchema, type Corrections } from "./mapping/corrections";
import type { Seeds } from "../../lib/words/mapping/seeds";
import type { MatchRule, Pairs } from "./csls-matching";
import type { WhitenedFit } from "./linear-maps";
import { checkFeatures, featuresSchema, zeroWeights } from "./own-features";
import { DEFAULT_WEIGHTS, type OwnFeatures, type Weights } from "./reranker";

/** Options of `induceLexicon`. */
export interface InduceLexiconOptions extends TaskOptions, CacheOptions {
  /**
   * What to start from. "unsupervised" matches similarity distributions (Artetxe et al. 2018) and reads
   * no string across the two. A dictionary is also kept in every round. Default: identical strings, or
   * "unsupervised", with a warning, if under 25 seeds are found. Where a dictionary or the default fails,
   * the other starts are tried too, and `training.start` names the one that won.
   */
  seeds?: Seeds | "unsupervised";
  /** Pairs that you have checked. They steer the fit, and the mapping never overrules them. */
  corrections?: Corrections;
  /** False leaves out the first rounds, which pair off stems, each the mean of a word's forms. Default: true. */
  stems?: boolean;
  /**
   * Adds the cognates of `alignLetters` to the seeds. Default: if the scripts differ or the seeds are
   * under 1,000, but not for a single fit or an unsupervised start.
   */
  letters?: boolean;
  /** False fits once, to the seeds alone: with a dictionary, a plain supervised fit. Default: true. */
  selfLearning?: boolean;
  /** Rounds pair off only this many of the commonest words. Infinity takes all. Default: 20,000. */
  cutoff?: number;
  /** False ranks neighbours by cosine, with no penalty for hubs. Default: true. */
  csls?: boolean;
  /** False learns from every source word's best target, mutual or not. Default: true. */
  mutual?: boolean;
  /** Your own rule for pairing words off, in the rounds where the reranker does not choose. */
  match?: MatchRule;
  /** Your own fit, in the rounds that whiten and at the end. */
  whitenedFit?: WhitenedFit;
  /** False keeps the map orthogonal, with no whitening or re-weighting. Default: true. */
  whiten?: boolean;
  /** False leaves out spelling and frequency at retrieval, and with them confidence. Default: true. */
  rerank?: boolean;
  /** False reranks only the nearest vectors. Default: true. */
  spellingCandidates?: boolean;
  /** False keeps reranked pairs out of the last rounds. Default: true. */
  feedback?: boolean;
  /**
   * Replaces some of the reranker's weights, or fits them all to held-out "induced" pairs.
   * Default: one set for all languages, fitted on development words.
   */
  weights?: Partial<Weights> | "induced";
  /**
   * Your own features of the reranker, by name. One with a number in `weights` also steers the last
   * rounds. Any other has its weight fitted after them, which takes `seeds` of 200 words or more.
   */
  features?: OwnFeatures;
  /** For the learned letters and the unsupervised start. Default: 0. */
  seed?: number;
  /** False keeps quiet about few seeds, and about a collapse, which `training` reports anyway. Default: true. */
  warnings?: boolean;
}

const on = z.boolean().default(true);
const weights = z.record(z.string(), z.number().optional());

const hook = <T>(): z.ZodType<T | undefined> =>
  z.custom<T>((value) => typeof value === "function", "expected a function").optional();

const settingsSchema = z.object({
  selfLearning: on,
  stems: on,
  cutoff: z.literal(Infinity).or(z.int().min(1)).default(20_000),
  csls: on,
  mutual: on,
  whiten: on,
  rerank: on,
  spellingCandidates: on,
  feedback: on,
  seed: z.int().default(0),
  match: hook<MatchRule>(),
  whitenedFit: hook<WhitenedFit>(),
  features: featuresSchema.optional(),
});
const schema = taskOptions.extend({
  ...settingsSchema.shape,
  weights: z.preprocess((value) => (value === "induced" ? {} : value), weights).default({}),
  seeds: anyValue,
  corrections: correctionsSchema.optional(),
  letters: z.boolean().optional(),
  cache: on,
  cacheKey: z.string().optional(),
  warnings: on,
});

/** All that the result depends on, once the seeds are chosen. */
export type Settings = z.infer<typeof settingsSchema> & {
  weights: Weights;
  fitsWeights: boolean;
  /** The user's features whose weights are to be fitted to the given pairs. */
  unweighted?: string[];
};

/** What stays the same in every round. */
export interface Problem {
  /** The source and the target, normalised. */
  x: Embeddings;
  z: Embeddings;
  /** The user's own pairs. */
  given: Pairs;
  rejected: Pairs;
  settings: Settings;
  signal?: AbortSignal;
}

export function parseSettings(options: InduceLexiconOptions): Settings {
  const parsed = parseOptions("induceLexicon", schema, options);
  if (parsed.whitenedFit && !parsed.whiten) {
    throw new InputError(
      'induceLexicon: "whitenedFit" would never be called, as "whiten" is false.',
    );
  }
  if (parsed.match && !parsed.selfLearning) {
    throw new InputError(
      'induceLexicon: "match" would have no effect, as "selfLearning" is false.',
    );
  }
  if (parsed.features && !parsed.rerank) {
    throw new InputError('induceLexicon: "features" would never be called, as "rerank" is false.');
  }
  const chosen = Object.entries(parsed.weights).filter(([, weight]) => weight !== undefined);
  const withoutCsls = parsed.csls ? {} : { hubness: 0, rival: 0 };
  const own = zeroWeights(parsed.features);
  const unweighted = Object.keys(own).filter((name) => parsed.weights[name] === undefined);
  const fitsWeights = parsed.rerank && options.weights === "induced";
  const settings = {
    ...settingsSchema.parse(parsed),
    weights: {
      ...DEFAULT_WEIGHTS,
      ...withoutCsls,
      ...own,
      ...Object.fromEntries(chosen),
    } as Weights,
    fitsWeights,
    ...(unweighted.length > 0 && !fitsWeights && { unweighted }),
  };
  checkFeatures(settings);
  return settings;
}
