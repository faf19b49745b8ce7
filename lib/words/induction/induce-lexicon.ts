import { resultCache } from "../../core/cache";
import { warn, type TaskOptions } from "../../core/host";
import { runTask } from "../../core/task";
import { startEngine } from "../../engine/backend";
import { nearestNeighbours } from "../../engine/neighbours";
import type { Embeddings } from "../../core/language-data";
import { diagnose } from "../mapping/collapse";
import { Mapping, type Training } from "../mapping/mapping";
import type { Retrieval } from "../mapping/retrieval";
import type { RowPairs } from "../mapping/seeds";
import { applyTransform } from "../mapping/transform";
import { asMatrix, checkSpaces, commonest } from "../../core/embeddings";
import { distributionSeeds } from "./distribution-seeds";
import { FIRM, type Maps } from "./fit";
import { fitMaps, learnPairs, makeReranker, type Problem } from "./learner";
import { fitLogit } from "./logit";
import { hubness, NEIGHBOURS, pairList, toRowPairs } from "./matching";
import { preparation } from "./preparation";
import type { PairFeatures } from "./reranker";
import { openWithReranking } from "./reranking";
import { schedule } from "./schedule";
import { parseSettings, type InduceLexiconOptions, type Settings } from "./induction-options";
import { chooseStart, COMMON_WORDS } from "./start";
import { strayRows } from "./loanwords";
import { examples } from "./tuning";

/** What `induceLexicon` gives: a mapping that is sure to have its training record. */
export type InducedMapping = Mapping & { training: Training };

/** Hubs are judged by this many source words, so that the cost grows with one vocabulary only. */
const HUB_JUDGES = 10_000;
const HELD_OUT_EVERY = 4;
/** Above the bar of `diagnose`, as a whitened map keeps more neighbours even when it is wrong. */
const LEAST_KEPT = 0.04;

const cached = resultCache("best", module);

/** The last fit, and the retrieval that goes with it. */
async function finish(
  problem: Problem,
  pairs: RowPairs,
  settings: Settings,
  options: TaskOptions,
): Promise<{ maps: Maps; retrieval: Retrieval }> {
  const maps = fitMaps(problem, pairs, settings.whiten ? FIRM : undefined);
  if (!settings.rerank && !settings.csls) return { maps, retrieval: { kind: "dot" } };
  const backward = await nearestNeighbours(
    asMatrix(applyTransform(problem.z, maps.target)),
    asMatrix(applyTransform(commonest(problem.x, HUB_JUDGES), maps.source)),
    { ...options, k: NEIGHBOURS, label: "Finding hubs" },
  );
  if (!settings.rerank) return { maps, retrieval: { kind: "csls", hubness: hubness(backward) } };
  const reranker = await makeReranker(problem, pairs, backward, settings, options.signal);
  return { maps, retrieval: { ...reranker, strays: strayRows(problem.x.words, problem.z.words) } };
}

/** Weights fitted to a part of the induced pairs, under a map and an edit model that never saw it. */
async function inducedWeights(
  problem: Problem,
  pairs: RowPairs,
  settings: Settings,
  options: TaskOptions,
): Promise<PairFeatures> {
  const { x, z } = problem;
  const held = pairList(pairs).filter(([source]) => source % HELD_OUT_EVERY === 0);
  const rest = pairList(pairs).filter(([source]) => source % HELD_OUT_EVERY !== 0);
  if (held.length === 0 || rest.length === 0) return settings.weights;
  const { maps, retrieval } = await finish(problem, toRowPairs(rest), settings, options);
  const mapping = new Mapping({ source: x, target: z, transforms: maps, retrieval });
  return fitLogit(
    examples(
      mapping,
      held.map(([from, to]) => [x.words[from], z.words[to]]),
    ),
    settings.weights,
  );
}

/**
 * The best lexicon that this library can induce. It needs no dictionary, and uses one if given:
 * self-learning on the commonest words, then a reranker that adds spelling and frequency.
 */
export async function induceLexicon(
  source: Embeddings,
  target: Embeddings,
  options: InduceLexiconOptions = {},
): Promise<InducedMapping> {
  const settings = parseSettings(options);
  const { seed, fitsWeights } = settings;
  const { signal, onProgress } = options;
  checkSpaces(source, target);
  const engine = await startEngine();
  const start = await chooseStart(source, target, options);
  // Centred over a long tail of rare words, the common ones would sit far off centre.
  const prepared = [source, target].map((side) => preparation(commonest(side, COMMON_WORDS)));

  const inputs = { engine, source, target, start, settings };
  const { maps, retrieval, history, seeds } = await cached(inputs, options, async () => {
    const [x, z] = [source, target].map((side, at) => applyTransform(side, prepared[at]));
    const first = start.seeds ?? (await distributionSeeds([x, z], { seed, signal, onProgress }));
    const problem = { x, z, seeds: first, given: start.given };
    const stages = schedule(settings);
    const { pairs, history } = await runTask(
      { label: "Inducing a lexicon", total: stages.length },
      options,
      (advance) => learnPairs(problem, stages, settings, { advance, signal }),
    );
    const last = fitsWeights
      ? {
          ...settings,
          weights: await inducedWeights(problem, pairs, settings, { signal, onProgress }),
        }
      : settings;
    return {
      ...(await finish(problem, pairs, last, { signal, onProgress })),
      history,
      seeds: first.sources.length,
    };
  });

  const transforms = {
    source: [...prepared[0], ...maps.source],
    target: [...prepared[1], ...maps.target],
  };
  const diagnosis = diagnose(new Mapping({ source, target, transforms }));
  // A dictionary of that size holds the map in place, and the usual bar will do.
  const isAnchored = start.given.sources.length >= source.width;
  const collapsed = isAnchored ? diagnosis.collapsed : diagnosis.linksKept < LEAST_KEPT;
  if (collapsed && options.warnings !== false) {
    warn(
      "The mapping has probably collapsed: its translations keep few of common words' neighbours, " +
        "and their confidences mean little. " +
        "Try a seed dictionary, and check that each file lists its commonest words first.",
    );
  }
  const training = {
    seeds,
    objective: history.at(-1)!.objective,
    history,
    converged: true,
    collapsed,
  };
  return Object.assign(
    new Mapping({ source, target, transforms, retrieval, training }, openWithReranking),
    {
      training,
    },
  );
}
