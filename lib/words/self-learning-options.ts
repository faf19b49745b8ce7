import { z } from "zod";
import type { CacheOptions } from "../core/cache";
import { InputError } from "../core/errors";
import { warn, type TaskOptions } from "../core/host";
import type { Embeddings } from "../core/language-data";
import { anyValue, parseOptions, taskOptions } from "../core/options";
import type { MatrixLike } from "../engine/conversions";
import type { FitRule, InductionRule } from "./hooks";
import type { WordFeatures } from "./mapping/features";
import type { Solver } from "./mapping/mapping";
import type { RetrievalRule } from "./mapping/retrieval";
import type { Seeds } from "./mapping/seeds";
import { candidatePairs, type StringSimilarity } from "./paper/adjustment";
import type { CandidatePairs } from "./paper/own-candidates";

/** The options of `selfLearn`. The first two scales are at most a million. */
export interface SelfLearnOptions extends TaskOptions, CacheOptions {
  /** c_e of §3, for which the paper chose 1/8. Default: 0, no extension. */
  extension?: number;
  /** c_s of §4, for which the paper chose 1. Default: 0, no adjustment. */
  similarity?: number;
  /** The first dictionary. Default: the numerals that both vocabularies hold. */
  seeds?: Seeds;
  /**
   * The first W, in place of `seeds`: a matrix, or a function of the prepared vectors X and Z that
   * gives one. It is as wide as they are with any extension, and orthogonal unless there is a `fit`.
   */
  start?: MatrixLike | ((X: Embeddings, Z: Embeddings) => MatrixLike | Promise<MatrixLike>);
  /** Your own step from a dictionary to W, used for the seeds too. Default: Procrustes. */
  fit?: FitRule;
  /** Your own step from W to a dictionary. Default: each source word takes its best target. */
  induction?: InductionRule;
  /** Your own ranking of translations. Learning does not use it. Default: the dot product. */
  retrieval?: RetrievalRule;
  /** What the extension appends. It needs an `extension`. Default: `letterCounts`. */
  features?: WordFeatures;
  /** Scores each candidate pair, given a `similarity`. Default: `orthographicSimilarity`. */
  stringSimilarity?: StringSimilarity;
  /** The pairs that a `similarity` adjusts, in place of those that symmetric delete finds. */
  candidates?: CandidatePairs;
  /** More such pairs, beside those that it finds. `maxLength` does not apply to these. */
  extraCandidates?: CandidatePairs;
  /** Deletions that symmetric delete allows from each word, 1 to 3. Default: 1. */
  k?: number;
  /** Longer source words get no adjustment. Default: 30. */
  maxLength?: number;
  /** False takes the vectors as they are, for those who prepare their own. Default: true. */
  normalise?: boolean;
  /**
   * "exact" is the paper's loop. "shortlist" meets the same stopping rule sooner. "sample" is sooner
   * still and only comes near it: each round takes up to 5,000 random source words, until their
   * objective stops rising, so it has no `threshold` and no full round. Only "exact" can run a `fit`
   * or an `induction`. Default: "exact" with either of those, or else "shortlist".
   */
  solver?: Solver;
  /**
   * The run ends when a full round gains less than this. Under a `fit` or an `induction` the
   * objective may fall, so the run ends when it moves by less than this either way, or when five
   * rounds in a row have not beaten the best by this much. W is the last round's. Default: 1e-6.
   */
  threshold?: number;
  /** The sample solver makes at least this many rounds, since its noise can hide a slow rise. Default: 9. */
  minRounds?: number;
  /** A cap on rounds of every kind. A capped run ends on a full round, if its solver has any. Default: none. */
  maxRounds?: number;
  /** After this long, the run makes one more full round and ends. Default: no cap. */
  maxSeconds?: number;
  /** Picks the first W where the seeds allow many, and a solver's samples. Default: 0. */
  seed?: number;
  /** False keeps quiet about few seeds, a collapse or a cap: see `training`. Default: true. */
  warnings?: boolean;
}

/** The options that have a default. */
type Defaulted =
  "extension" | "similarity" | "normalise" | "warnings" | "solver" | "threshold" | "seed";

/** Far above any useful one. A scale that overflows float32 would keep a run from ever ending. */
const scale = z.number().min(0).max(1e6).default(0);
const rule = z.custom((value) => typeof value === "function", "expected a function").optional();
const schema = taskOptions.extend({
  extension: scale,
  similarity: scale,
  normalise: z.boolean().default(true),
  warnings: z.boolean().default(true),
  solver: z.enum(["exact", "shortlist", "sample"]).optional(),
  threshold: z.number().positive().default(1e-6),
  minRounds: z.int().min(1).optional(),
  maxRounds: z.int().min(1).optional(),
  maxSeconds: z.number().positive().optional(),
  seed: z.int().default(0),
  k: z.int().min(1).max(3).optional(),
  maxLength: z.int().min(1).optional(),
  cache: z.boolean().optional(),
  cacheKey: z.string().optional(),
  features: rule,
  stringSimilarity: rule,
  candidates: candidatePairs,
  extraCandidates: candidatePairs,
  fit: rule,
  induction: rule,
  retrieval: rule,
  seeds: anyValue,
  start: anyValue,
});

/** No option is passed over in silence. */
function checkEffects(options: SelfLearnOptions): void {
  const has = (name: keyof SelfLearnOptions): boolean => options[name] !== undefined;
  const needs = (name: string, needed: string, example: string): string =>
    `selfLearn: "${name}" has no effect without "${needed}", such as ${example}.`;
  if (has("features") && !has("extension"))
    throw new InputError(needs("features", "extension", "1/8"));
  if (!has("similarity")) {
    const own = (["stringSimilarity", "candidates", "extraCandidates"] as const).find(has);
    if (own) throw new InputError(needs(own, "similarity", "1"));
    for (const name of (["k", "maxLength"] as const).filter(has))
      warn(needs(name, "similarity", "1"));
  }
  if (has("threshold") && options.solver === "sample" && options.warnings !== false) {
    warn('selfLearn: "threshold" has no effect on the sample solver, which has its own rule.');
  }
  if (has("minRounds") && options.solver !== "sample") {
    throw new InputError('selfLearn: "minRounds" is only for solver: "sample".');
  }
  if (has("start") && has("seeds")) {
    throw new InputError(
      'selfLearn: "start" takes the place of "seeds", so give only one of them.',
    );
  }
  if (has("solver") && options.solver !== "exact" && (has("fit") || has("induction"))) {
    throw new InputError(
      `selfLearn: the ${options.solver} solver cannot run your own "fit" or "induction". Use solver: "exact".`,
    );
  }
}

export function withDefaults(
  options: SelfLearnOptions,
): Required<Pick<SelfLearnOptions, Defaulted>> {
  const parsed = parseOptions("selfLearn", schema, options);
  checkEffects(options);
  return {
    ...parsed,
    solver: parsed.solver ?? (parsed.fit || parsed.induction ? "exact" : "shortlist"),
  };
}
