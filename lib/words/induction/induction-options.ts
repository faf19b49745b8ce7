import { z } from "zod";
import type { TaskOptions } from "../../core/host";
import { anyValue, parseOptions, taskOptions } from "../../core/options";
import type { Seeds } from "../mapping/seeds";
import { DEFAULT_WEIGHTS, type PairFeatures } from "./reranker";

export interface InduceLexiconOptions extends TaskOptions {
  /**
   * What to start from. "unsupervised" reads the shape of the two spaces and no string. A dictionary
   * is also kept in every round. Default: identical strings, or "unsupervised" if there are few.
   */
  seeds?: Seeds | "unsupervised";
  /** Adds the cognates of `alignLetters` to the seeds. Default: if seeds are few, or scripts differ. */
  letters?: boolean;
  /** False fits once, to the seeds alone: with a dictionary, a plain supervised fit. Default: true. */
  selfLearning?: boolean;
  /** Rounds pair off only this many of the commonest words. Infinity takes all. Default: 20,000. */
  cutoff?: number;
  /** False ranks neighbours by cosine, with no penalty for hubs. Default: true. */
  csls?: boolean;
  /** False learns from every source word's best target, mutual or not. Default: true. */
  mutual?: boolean;
  /** False keeps the map orthogonal, with no whitening or re-weighting. Default: true. */
  whiten?: boolean;
  /** False leaves out spelling and frequency at retrieval, and with them confidence. Default: true. */
  rerank?: boolean;
  /** False reranks only the nearest vectors. Default: true. */
  spellingCandidates?: boolean;
  /** False keeps reranked pairs out of the last rounds. Default: true. */
  feedback?: boolean;
  /** Replaces some of the reranker's weights, or fits them all to held-out "induced" pairs. */
  weights?: Partial<PairFeatures> | "induced";
  /** For the learned letters and the unsupervised start. Default: 0. */
  seed?: number;
  /** False computes the result again and stores nothing. Default: true. */
  cache?: boolean;
  /** False keeps quiet about few seeds, and about a collapse, which `training` reports anyway. Default: true. */
  warnings?: boolean;
}

const on = z.boolean().default(true);
const names = Object.keys(DEFAULT_WEIGHTS);
const weights = z.strictObject(
  Object.fromEntries(names.map((name) => [name, z.number().optional()])),
);

const schema = taskOptions.extend({
  letters: z.boolean().optional(),
  selfLearning: on,
  cutoff: z.literal(Infinity).or(z.int().min(1)).default(20_000),
  csls: on,
  mutual: on,
  whiten: on,
  rerank: on,
  spellingCandidates: on,
  feedback: on,
  weights: z.preprocess((value) => (value === "induced" ? {} : value), weights).default({}),
  seed: z.int().default(0),
  cache: on,
  warnings: on,
  seeds: anyValue,
});

type Step =
  "selfLearning" | "csls" | "mutual" | "whiten" | "rerank" | "spellingCandidates" | "feedback";

/** All that the result depends on, once the seeds are chosen. */
export interface Settings extends Record<Step, boolean> {
  cutoff: number;
  weights: PairFeatures;
  fitsWeights: boolean;
  seed: number;
}

export function parseSettings(options: InduceLexiconOptions): Settings {
  const { selfLearning, csls, mutual, whiten, rerank, spellingCandidates, feedback, ...rest } =
    parseOptions("induceLexicon", schema, options);
  const chosen = Object.entries(rest.weights).filter(([, weight]) => weight !== undefined);
  return {
    ...{ selfLearning, csls, mutual, whiten, rerank, spellingCandidates, feedback },
    cutoff: rest.cutoff,
    weights: {
      ...DEFAULT_WEIGHTS,
      ...(csls ? {} : { hubness: 0, rival: 0 }),
      ...Object.fromEntries(chosen),
    },
    fitsWeights: rerank && options.weights === "induced",
    seed: rest.seed,
  };
}
