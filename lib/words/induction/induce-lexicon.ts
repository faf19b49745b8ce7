import { resultCache } from "../../core/cache";
import { asMatrix, checkSpaces, commonest } from "../../core/embeddings";
import { notify, warn, type TaskOptions } from "../../core/host";
import type { Embeddings, WordPair } from "../../core/language-data";
import { provenanceOf } from "../../core/provenance";
import { startEngine } from "../../engine/backend";
import { nearestNeighbours } from "../../engine/neighbours";
import { diagnose } from "../mapping/collapse";
import { Mapping, type Training } from "../mapping/mapping";
import type { Retrieval } from "../mapping/retrieval";
import { applyTransform } from "../mapping/transform";
import { untranslatedRows } from "./candidates";
import { fitLogit } from "./conditional-logit";
import { hubness, NEIGHBOURS, type Pairs } from "./csls-matching";
import { parseSettings, type InduceLexiconOptions, type Problem } from "./induction-options";
import { COMMON_WORDS, initialDictionary } from "./initial-dictionary";
import { FIRM, fitMaps, preprocessing, type Maps } from "./linear-maps";
import { refine, type Refinement } from "./refinement";
import type { PairFeatures } from "./reranker";
import { buildReranker, openWithReranking } from "./reranking";
import { examples } from "./tuning";
import { unsupervisedSeeds } from "./unsupervised-seeds";

/** What `induceLexicon` gives: a mapping that is sure to have its training record. */
export type InducedMapping = Mapping & { training: Training };

/** Hubness is measured against this many source words, so that the cost grows with one vocabulary only. */
const HUBNESS_SOURCES = 10_000;
const HELD_OUT_EVERY = 4;
/** Above the bar of `diagnose`, as a whitened map keeps more neighbours even when it is wrong. */
const LEAST_KEPT = 0.04;

const cached = resultCache("best", module);

/** The last fit, and the retrieval that goes with it. */
async function finalFit(
  problem: Problem,
  pairs: Pairs,
  task: TaskOptions,
): Promise<{ maps: Maps; retrieval: Retrieval }> {
  const { x, z, settings } = problem;
  const maps = fitMaps(x, z, pairs, settings.whiten ? FIRM : undefined, settings.whitenedFit);
  if (!settings.rerank && !settings.csls) return { maps, retrieval: { kind: "dot" } };
  const backward = await nearestNeighbours(
    asMatrix(applyTransform(z, maps.target)),
    asMatrix(applyTransform(commonest(x, HUBNESS_SOURCES), maps.source)),
    { ...task, k: NEIGHBOURS, label: "Finding hubs" },
  );
  if (!settings.rerank) return { maps, retrieval: { kind: "csls", hubness: hubness(backward) } };
  const reranker = await buildReranker(problem, pairs, backward);
  return { maps, retrieval: { ...reranker, strays: untranslatedRows(x.words, z.words) } };
}

/** Weights fitted to a part of the induced pairs, under a map and an edit model that never saw it. */
async function inducedWeights(
  problem: Problem,
  pairs: Pairs,
  task: TaskOptions,
): Promise<PairFeatures> {
  const { x, z, settings } = problem;
  const heldOut = pairs.filter(([source]) => source % HELD_OUT_EVERY === 0);
  const rest = pairs.filter(([source]) => source % HELD_OUT_EVERY !== 0);
  if (heldOut.length === 0 || rest.length === 0) return settings.weights;
  const { maps, retrieval } = await finalFit(problem, rest, task);
  const mapping = new Mapping({ source: x, target: z, transforms: maps, retrieval });
  const dictionary = heldOut.map(([from, to]): WordPair => [x.words[from], z.words[to]]);
  return fitLogit(examples(mapping, dictionary), settings.weights);
}

/**
 * The method to pick for real work. It needs no dictionary, and uses one if given: nine rounds of
 * self-learning on the commonest words, with CSLS (Conneau et al. 2018) and whitening (Artetxe et
 * al. 2018), then a reranker that adds spelling and frequency.
 *
 * The schedule is fixed. `training.converged` says whether its last round induced again over 90% of
 * the pairs that it was fitted to, given pairs aside. A single fit says true. A wrong map can converge
 * too: see `training.collapsed`. A run that was stopped or killed goes on from its last round when it
 * is called again, and ends as an unbroken one would.
 *
 * A word is translated only when asked for. `lexicon()` asks for all, and its time grows with the
 * product of the two vocabularies. A translation's `score` is its `confidence`, except for a word that
 * the identity rule moves to the top: that has a confidence only if it was among the `k` found.
 */
export async function induceLexicon(
  source: Embeddings,
  target: Embeddings,
  options: InduceLexiconOptions = {},
): Promise<InducedMapping> {
  const settings = parseSettings(options);
  const task = { signal: options.signal, onProgress: options.onProgress };
  checkSpaces(source, target);
  const engine = await startEngine();
  const { seeds, given } = await initialDictionary(source, target, options);
  // Centred over a long tail of rare words, the common ones would sit far off centre.
  const prepared = [source, target].map((side) => preprocessing(commonest(side, COMMON_WORDS)));

  const inputs = { engine, source, target, seeds, given, settings };
  const checkpoint = cached.checkpoint<Refinement>(inputs, options);
  const { maps, retrieval, ...learned } = await cached(inputs, options, async () => {
    const [x, z] = [source, target].map((side, at) => applyTransform(side, prepared[at]));
    const problem = { x, z, given, settings, signal: task.signal };
    const resumed = await checkpoint.read();
    if (resumed) notify(`Resuming after round ${resumed.history.length}.`);
    const first =
      resumed?.pairs ??
      seeds ??
      (await unsupervisedSeeds([x, z], { ...task, seed: settings.seed }));
    const start = resumed ?? { seeds: first.length, pairs: first, history: [], converged: false };
    const { pairs, ...record } = await refine(problem, start, checkpoint, task);
    if (settings.fitsWeights) {
      problem.settings = { ...settings, weights: await inducedWeights(problem, pairs, task) };
    }
    return { ...(await finalFit(problem, pairs, task)), ...record };
  });
  await checkpoint.remove();

  const transforms = {
    source: [...prepared[0], ...maps.source],
    target: [...prepared[1], ...maps.target],
  };
  const diagnosis = diagnose(new Mapping({ source, target, transforms }));
  // A dictionary of that size holds the map in place, and the usual bar will do.
  const isAnchored = given.length >= source.width;
  const collapsed = isAnchored ? diagnosis.collapsed : diagnosis.linksKept < LEAST_KEPT;
  if (collapsed && options.warnings !== false) {
    warn(
      "The mapping has probably collapsed: its translations keep few of common words' neighbours, " +
        "and their confidences mean little. " +
        "Try a seed dictionary, and check that each file lists its commonest words first.",
    );
  }
  const objective = learned.history.at(-1)!.objective;
  const used = { ...options, ...settings };
  const provenance = provenanceOf(used, [source, target], engine);
  const training = { ...learned, objective, collapsed, provenance };
  const parts = { source, target, transforms, retrieval, training };
  return new Mapping(parts, openWithReranking) as InducedMapping;
}
