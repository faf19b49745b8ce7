import { z } from "zod";
import { InputError } from "../core/errors";
import { warn, type TaskOptions } from "../core/host";
import type { FloatMatrix } from "../core/matrix";
import { anyValue, parseOptions, taskOptions } from "../core/options";
import type { Embeddings } from "../core/language-data";
import { similarityAdjustment, type StringSimilarity } from "./paper/adjustment";
import { collapseMessage, diagnose } from "./mapping/collapse";
import { extension } from "./paper/extension";
import type { WordFeatures } from "./mapping/features";
import { Mapping, type Training } from "./mapping/mapping";
import { normalisation } from "./mapping/normalisation";
import { seedRows, type Seeds } from "./mapping/seeds";
import { solve } from "./solve";
import { applyTransform } from "./mapping/transform";
import { asMatrix, checkSpaces } from "../core/embeddings";

export interface SelfLearnOptions extends TaskOptions {
  /** Default: the numerals that both vocabularies hold. */
  seeds?: Seeds;
  /** c_e of §3, for which the paper chose 1/8. Default: 0, no extension. */
  extension?: number;
  /** What the extension appends. Default: `letterCounts`. */
  features?: WordFeatures;
  /** c_s of §4, for which the paper chose 1. Default: 0, no adjustment. */
  similarity?: number;
  /** Scores the pairs that symmetric delete finds. Default: `orthographicSimilarity`. */
  stringSimilarity?: StringSimilarity;
  /** Deletions allowed from each word of such a pair, 1 to 3. Default: 1. */
  k?: number;
  /** Longer source words get no adjustment. Default: 30. */
  maxLength?: number;
  /** False takes the vectors as they are, for those who prepare their own. Default: true. */
  normalise?: boolean;
  /** "exact" is the paper's loop. "shortlist", the default, meets the same stopping rule sooner. */
  solver?: "exact" | "shortlist";
  /** The run ends when a full round gains less than this. Default: 1e-6. */
  threshold?: number;
  /** A cap on rounds of every kind. Default: none. */
  maxRounds?: number;
  /** After this long, the run makes one more full round and ends. Default: no cap. */
  maxSeconds?: number;
  /** Picks the first W where the seeds allow many, and the shortlist solver's samples. Default: 0. */
  seed?: number;
  /** False computes the result again, stores nothing, and cannot be resumed. Default: true. */
  cache?: boolean;
  /** False keeps quiet about few seeds, a collapse or a cap: see `training`. Default: true. */
  warnings?: boolean;
}

/** What `selfLearn` gives: a mapping that is sure to have its training record and its W. */
export type LearnedMapping = Mapping & { training: Training; w: FloatMatrix };

/** Far above any useful one. A scale that overflows float32 would keep a run from ever ending. */
const scale = z.number().min(0).max(1e6).default(0);
const schema = taskOptions.extend({
  extension: scale,
  similarity: scale,
  normalise: z.boolean().default(true),
  warnings: z.boolean().default(true),
  solver: z.enum(["exact", "shortlist"]).default("shortlist"),
  threshold: z.number().positive().default(1e-6),
  maxRounds: z.int().min(1).optional(),
  maxSeconds: z.number().positive().optional(),
  seed: z.int().default(0),
  k: z.int().min(1).max(3).optional(),
  maxLength: z.int().min(1).optional(),
  cache: z.boolean().optional(),
  features: z.function().optional(),
  stringSimilarity: z.function().optional(),
  seeds: anyValue,
});

/** Both methods are off by default, so a function for one would be passed over in silence. */
function checkFunctions(options: SelfLearnOptions): void {
  if (options.features && options.extension === undefined) {
    throw new InputError('selfLearn: "features" has no effect without "extension", such as 1/8.');
  }
  if (options.stringSimilarity && options.similarity === undefined) {
    throw new InputError(
      'selfLearn: "stringSimilarity" has no effect without "similarity", such as 1.',
    );
  }
}

/** Empties a matrix now. Left to the collector, gigabytes would outlast the evaluation that follows. */
function release({ data }: FloatMatrix): void {
  structuredClone(data.buffer, { transfer: [data.buffer as ArrayBuffer] });
}

/** Riley and Gildea (2018): self-learning (§2), with the extension (§3) and the adjustment (§4). */
export async function selfLearn(
  source: Embeddings,
  target: Embeddings,
  options: SelfLearnOptions = {},
): Promise<LearnedMapping> {
  const parsed = parseOptions("selfLearn", schema, options);
  const { solver, threshold, maxRounds, maxSeconds, seed } = parsed;
  const { features, stringSimilarity, k, maxLength, signal, onProgress } = options;
  const search = { stringSimilarity, k, maxLength, signal, onProgress };
  checkFunctions(options);
  checkSpaces(source, target);
  const seeds = seedRows(source, target, options.seeds ?? "numerals", parsed.warnings);

  const transforms = {
    source: parsed.normalise ? normalisation(source) : [],
    target: parsed.normalise ? normalisation(target) : [],
  };
  if (parsed.extension > 0) {
    const steps = extension(source, target, { features, scale: parsed.extension });
    transforms.source.push(...steps.source);
    transforms.target.push(...steps.target);
  }
  const problem = {
    x: asMatrix(applyTransform(source, transforms.source)),
    z: asMatrix(applyTransform(target, transforms.target)),
    adjustment:
      parsed.similarity > 0
        ? await similarityAdjustment(source, target, { ...search, scale: parsed.similarity })
        : undefined,
  };
  const settings = { solver, threshold, maxRounds, maxSeconds, seed };
  const { w, history, converged } = await solve(problem, seeds, settings, options).finally(() =>
    [problem.x, problem.z].forEach(release),
  );
  transforms.source.push({ kind: "linear", matrix: w });

  const diagnosis = diagnose(new Mapping({ source, target, transforms }));
  const { collapsed } = diagnosis;
  if (parsed.warnings && collapsed) warn(collapseMessage(diagnosis, options));
  if (parsed.warnings && !converged) {
    warn(`Self-learning reached its cap after ${history.length} rounds, before it converged.`);
  }
  const { objective } = history.at(-1)!;
  const training = { seeds: seeds.sources.length, objective, history, converged, collapsed };
  return Object.assign(new Mapping({ source, target, transforms, training }), { training, w });
}
