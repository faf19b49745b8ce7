import { asMatrix, checkSpaces } from "../core/embeddings";
import { InputError } from "../core/errors";
import { warn } from "../core/host";
import type { Embeddings } from "../core/language-data";
import type { FloatMatrix } from "../core/matrix";
import { provenanceOf } from "../core/provenance";
import { trim } from "../engine/algebra";
import { startEngine } from "../engine/backend";
import { checkedW, isOrthogonal } from "./hooks";
import { collapseMessage, diagnose } from "./mapping/collapse";
import { Mapping, type Training } from "./mapping/mapping";
import { normalisation } from "./mapping/normalisation";
import { identicalWords, seedRows } from "./mapping/seeds";
import { applyTransform } from "./mapping/transform";
import { similarityAdjustment } from "./paper/adjustment";
import { extension } from "./paper/extension";
import { solve } from "./resumable-run";
import { withDefaults, type SelfLearnOptions } from "./self-learning-options";

export type { SelfLearnOptions };

/** What `selfLearn` gives. Its `w` is also the last step of `transforms.source`. */
export type LearnedMapping = Mapping & { training: Training; w: FloatMatrix };

async function givenStart(
  x: Embeddings,
  z: Embeddings,
  options: SelfLearnOptions,
): Promise<FloatMatrix> {
  const { start, fit } = options;
  await startEngine();
  const given = typeof start === "function" ? await start(x, z) : start!;
  const w = checkedW(given, x.width, 'selfLearn: "start"');
  if (fit || isOrthogonal(w)) return w;
  throw new InputError(
    'selfLearn: "start" should be orthogonal, like every W that follows it. ' +
      'Pass the U Vᵀ of its singular value decomposition, or a "fit" of your own.',
  );
}

function adviceFor({ seeds, extension = 0 }: SelfLearnOptions): string {
  const remedies = [
    seeds !== "identical" && seeds !== identicalWords && 'seeds: "identical" (--seeds identical)',
    extension > 0 && "a smaller extension",
    "a seed dictionary",
    "another number of words (--limit)",
  ];
  return `Try ${remedies.filter(Boolean).join(", or ")}.`;
}

/** Empties the vectors now. Left to the collector, gigabytes would outlast the evaluation that follows. */
function release(vectors: Float32Array): void {
  structuredClone(vectors.buffer, { transfer: [vectors.buffer as ArrayBuffer] });
}

/**
 * Riley and Gildea (2018): self-learning (§2), with the extension (§3) and the adjustment (§4).
 *
 * The result is cached, keyed on the prepared numbers and on any `fit` or `induction` with all that
 * it reads. A run that was stopped or killed goes on from its last checkpoint when it is called
 * again, and so does one whose cap is raised. Either ends exactly as a fresh run would.
 */
export async function selfLearn(
  source: Embeddings,
  target: Embeddings,
  options: SelfLearnOptions = {},
): Promise<LearnedMapping> {
  const settings = withDefaults(options);
  const { solver, threshold, seed, warnings, ...method } = settings;
  const {
    features,
    stringSimilarity,
    candidates,
    extraCandidates,
    k,
    maxLength,
    signal,
    onProgress,
  } = options;
  const { fit, induction, retrieval, maxRounds = Infinity, maxSeconds = Infinity } = options;
  checkSpaces(source, target);
  const seeds =
    options.start === undefined
      ? seedRows(source, target, options.seeds ?? "numerals", warnings)
      : undefined;

  // §2 and §3: X and Z.
  const transforms = {
    source: method.normalise ? normalisation(source) : [],
    target: method.normalise ? normalisation(target) : [],
  };
  if (method.extension > 0) {
    const steps = extension(source, target, { features, scale: method.extension });
    transforms.source.push(...steps.source);
    transforms.target.push(...steps.target);
  }
  const x = applyTransform(source, transforms.source);
  // A `start` function is given X and Z, and may keep them. An `induction` needs X whole in each round.
  const isLent = typeof options.start === "function";
  const trimmed = isLent || induction ? undefined : trim(asMatrix(x));
  if (trimmed) release(x.vectors);
  const z = applyTransform(target, transforms.target);

  // §4: S′.
  const search = { candidates, extraCandidates, k, maxLength, signal, onProgress };
  const bonus = { scale: method.similarity, stringSimilarity, ...search };
  const adjustment =
    bonus.scale > 0 ? await similarityAdjustment(source, target, bonus) : undefined;

  // §2: the loop.
  const problem = { x: trimmed ?? asMatrix(x), z: asMatrix(z), adjustment };
  const start = seeds ?? (await givenStart(x, z, options));
  const hooks = { fit, induction, words: { source: x.words, target: z.words } };
  const plan = { problem, start, hooks, solver, threshold, seed, minRounds: options.minRounds };
  const { w, history, converged } = await solve(plan, { maxRounds, maxSeconds }, options);
  if (!isLent) [trimmed?.values ?? x.vectors, z.vectors].forEach(release);
  transforms.source.push({ kind: "linear", matrix: w });

  const diagnosis = diagnose({ source, target, transforms });
  const { collapsed } = diagnosis;
  if (warnings && collapsed) warn(collapseMessage(diagnosis, adviceFor(options)));
  if (warnings && !converged) {
    warn(`Self-learning reached its cap after ${history.length} rounds, before it converged.`);
  }
  const { objective } = history.at(-1)!;
  const training = {
    seeds: seeds?.sources.length ?? 0,
    solver,
    objective,
    history,
    converged,
    collapsed,
    provenance: provenanceOf(
      { ...settings, ...(seeds ? { seeds: options.seeds ?? "numerals" } : { start }) },
      [source, target],
      await startEngine(),
    ),
  };
  const mapping = new Mapping({ source, target, transforms, retrieval, training });
  return Object.assign(mapping, { training, w });
}
