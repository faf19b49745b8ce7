import { resultCache, type Resumable } from "../../lib/core/cache";
import { checkVectors, commonest } from "../../lib/core/embeddings";
import { InputError } from "../../lib/core/errors";
import { notify, warn, type TaskOptions } from "../../lib/core/host";
import type { Embeddings, WordPair } from "../../lib/core/language-data";
import { provenanceOf } from "../../lib/core/provenance";
import { engineBuild, startEngine } from "../../lib/engine/backend";
import { listedPairs } from "./mapping/corrections";
import { meanConfidence } from "./mapping/evaluation";
import { wrapMapping, type Mapping } from "./mapping/mapping";
import type { Health, Training } from "./mapping/training";
import type { Retrieval } from "./mapping/retrieval";
import { collapseMessage, diagnose } from "../../lib/words/mapping/collapse";
import { rowPairs } from "../../lib/words/mapping/seeds";
import { applyTransform } from "../../lib/words/mapping/transform";
import { learnForms } from "./base-form-preference";
import { untranslatedRows } from "./candidates";
import { fitLogit } from "./conditional-logit";
import { findHubs, hubness, type Pairs } from "./csls-matching";
import { fitEndings, type Endings } from "./endings";
import { firstPairs } from "./first-pairs";
import { parseSettings, type InduceLexiconOptions, type Problem } from "./induction-options";
import { COMMON_WORDS, initialDictionary, zip, type Start } from "./initial-dictionary";
import { FIRM, fitMaps, padding, preprocessing, type Maps } from "./linear-maps";
import { refine, type Refinement } from "./refinement";
import { healthPenalty, LEAST_EXCESS, weighted, type Reranker, type Weights } from "./reranker";
import { buildReranker } from "./reranking";
import { spellingPenalty } from "./spelling-bias";
import { examples, FEW_WORDS, type Example } from "./tuning";

/** What `induceLexicon` gives: a mapping that is sure to have its training record. */
export type InducedMapping = Mapping & { training: Training };

const HELD_OUT_EVERY = 4;
/** Keeps a fitted weight finite, and its sign, where the built-in features tell nothing. */
const LEAST_SCALE = 0.1;
const ADVICE =
  "Its confidences are lowered to match. Try a seed dictionary, more words or vectors from more " +
  "text, and check that each file lists its commonest words first.";

type Learned = { maps: Maps; retrieval: Retrieval; health: Health } & Pick<
  Training,
  "start" | "seeds" | "history" | "converged" | "collapsed" | "estimatedAccuracy"
>;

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
  const backward = await findHubs([x, z], maps, task);
  if (!settings.rerank) return { maps, retrieval: { kind: "csls", hubness: hubness(backward) } };
  const reranker = await buildReranker(problem, pairs, backward);
  return { maps, retrieval: { ...reranker, untranslated: untranslatedRows(x.words, z.words) } };
}

/** Fits the weights of `names` beside the total of the others, whose own weights stay. */
function fitBeside(found: Example[], weights: Weights, names: string[]): Weights {
  // Under a built-in name, which none of the user's can have.
  const choices = found.map(({ options, right }) => ({
    options: options.map((option): Weights => ({
      ...(option as Weights),
      cosine: weighted(weights, option),
    })),
    right,
  }));
  const start: Record<string, number> = Object.fromEntries(names.map((name) => [name, 0]));
  const { cosine: scale, ...fitted } = fitLogit(choices, Object.assign(start, { cosine: 1 }));
  // The total gets a scale too, since a dictionary's generosity moves all weights together.
  const entries = names.map((name) => [name, fitted[name] / Math.max(LEAST_SCALE, scale)]);
  return { ...weights, ...Object.fromEntries(entries) };
}

/** Weights fitted to a part of the pairs, under a map and an edit model that never saw it. */
async function heldOutWeights(problem: Problem, pairs: Pairs, task: TaskOptions): Promise<Weights> {
  const { x, z, given, settings } = problem;
  const heldOut = (settings.fitsWeights ? pairs : given).filter(
    ([source]) => source % HELD_OUT_EVERY === 0,
  );
  const rest = pairs.filter(([source]) => source % HELD_OUT_EVERY !== 0);
  if (heldOut.length === 0 || rest.length === 0) return settings.weights;
  const { maps, retrieval } = await finalFit(problem, rest, task);
  const mapping = wrapMapping({ source: x, target: z, transforms: maps, retrieval });
  const dictionary = heldOut.map(([from, to]): WordPair => [x.words[from], z.words[to]]);
  const found = examples(mapping, dictionary);
  if (settings.fitsWeights) return fitLogit(found, settings.weights);
  return fitBeside(found, settings.weights, settings.unweighted!);
}

/** Nothing from a list of mostly identical strings, which is no one's choice of forms. */
function givenEndings({ x, z, given, settings }: Problem, mapping: Mapping): Endings | undefined {
  const dictionary = given.map(([from, to]): WordPair => [x.words[from], z.words[to]]);
  if (2 * dictionary.filter(([a, b]) => a === b).length >= dictionary.length) return undefined;
  return fitEndings(
    examples(mapping, dictionary).map(({ source, options, right }) => ({
      source,
      options: options.map(({ word, ...features }, at) => {
        return { word, score: weighted(settings.weights, features), right: right[at] };
      }),
    })),
  );
}

async function learn(
  problem: Problem,
  starts: Start[],
  checkpoint: Resumable<Refinement>,
  task: TaskOptions,
): Promise<Learned> {
  const { x, z, settings } = problem;
  const resumed = await checkpoint.read();
  if (resumed) notify(`Resuming after round ${resumed.history.length}.`);
  const first = resumed ?? {
    ...(await firstPairs(problem, starts, task)),
    ...{ next: { stage: 0, rounds: 0 }, history: [], converged: false },
  };
  const { pairs, start, seeds, history, converged } = await refine(
    problem,
    first,
    checkpoint,
    task,
  );
  if (settings.fitsWeights || settings.unweighted) {
    problem.settings = { ...settings, weights: await heldOutWeights(problem, pairs, task) };
  }
  const { maps, retrieval } = await finalFit(problem, pairs, task);
  const { linksKept, chance, excess } = diagnose({ source: x, target: z, transforms: maps });
  const health = { linksKept, chance, excess };
  const leastExcess = LEAST_EXCESS[settings.selfLearning ? "selfLearning" : "singleFit"];
  const collapsed = health.excess < leastExcess;
  const learned = { maps, retrieval, start, seeds, history, converged, health, collapsed };
  if (retrieval.kind !== "rerank") return learned;
  const penalty = healthPenalty(health, leastExcess) + spellingPenalty([x, z]);
  const bias = retrieval.calibration.bias - penalty;
  retrieval.calibration = { ...retrieval.calibration, bias };
  const mapping = (): Mapping => wrapMapping({ source: x, target: z, transforms: maps, retrieval });
  retrieval.forms = learnForms(mapping(), [x, z]);
  const endings = givenEndings(problem, mapping());
  if (endings) retrieval.endings = endings;
  const estimatedAccuracy = meanConfidence(mapping());
  // The cache holds no functions.
  delete retrieval.features;
  return { ...learned, estimatedAccuracy };
}

/**
 * The method to pick for real work. It needs no dictionary, and uses one if given: self-learning on
 * stems and then on the commonest words, with CSLS (Conneau et al. 2018) and whitening (Artetxe et
 * al. 2018), then a reranker that adds spelling and frequency. The two widths may differ.
 *
 * Each kind of round goes on until the pairs settle, up to a cap. `training.converged` says whether the
 * last induced again over 90% of the pairs that it was fitted to, given pairs aside. A single fit says
 * true. A wrong map can converge too: see `training.collapsed` and `training.estimatedAccuracy`. A run
 * that was stopped or killed goes on from its last round on words, and ends as an unbroken one would.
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
  for (const side of [source, target]) checkVectors(side);
  const engine = await startEngine();
  const { corrections } = options;
  const [accepted, rejected] = [corrections?.accepted, corrections?.rejected].map((pairs) =>
    zip(rowPairs(source, target, listedPairs(pairs, [source, target]))),
  );
  const { starts, given } = await initialDictionary(source, target, options, {
    accepted,
    rejected,
  });
  // Induced pairs will not do: they were chosen without the feature, so they find no use for it.
  if (settings.unweighted && new Map(given).size < FEW_WORDS) {
    const [name] = settings.unweighted;
    throw new InputError(
      `induceLexicon: the feature "${name}" needs a weight. Give one, as in weights: { ${name}: 1 }. To have ` +
        `it fitted, give "seeds" of ${FEW_WORDS} words or more in the vocabularies, or add it afterwards ` +
        "with tuneReranker(mapping, development, { features }).",
    );
  }
  // Centred over a long tail of rare words, the common ones would sit far off centre.
  const prepared = [source, target].map((side) => [
    ...preprocessing(commonest(side, COMMON_WORDS)),
    ...padding(side.width, Math.max(source.width, target.width)),
  ]);

  const inputs = { engine: await engineBuild(), source, target, starts, given, rejected, settings };
  const checkpoint = cached.checkpoint<Refinement>(inputs, options);
  function compute(): Promise<Learned> {
    const [x, z] = [source, target].map((side, at) => applyTransform(side, prepared[at]));
    const problem = { x, z, given, rejected, settings, signal: task.signal };
    return learn(problem, starts, checkpoint, task);
  }
  const call = { name: "induceLexicon", data: [source, target] };
  const { maps, retrieval: plain, ...learned } = await cached(inputs, options, compute, call);
  await checkpoint.remove();
  const { features, unweighted = [] } = settings;
  const retrieval = features ? { ...plain, features } : plain;
  for (const name of unweighted) {
    notify(
      `The fitted weight of "${name}" is ${(plain as Reranker).weights[name].toPrecision(3)}.`,
    );
  }

  const transforms = {
    source: [...prepared[0], ...maps.source],
    target: [...prepared[1], ...maps.target],
  };
  if (learned.collapsed && options.warnings !== false)
    warn(collapseMessage(learned.health, ADVICE));
  const objective = learned.history.at(-1)!.objective;
  const provenance = provenanceOf({ ...options, ...settings }, [source, target], engine);
  const training = { ...learned, objective, provenance };
  const parts = { source, target, transforms, retrieval, training, corrections };
  return wrapMapping(parts) as InducedMapping;
}
