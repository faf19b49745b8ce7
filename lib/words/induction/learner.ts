import type { Advance } from "../../core/task";
import type { Leaders } from "../../engine/leaders";
import type { Embeddings } from "../../core/language-data";
import type { Round } from "../mapping/mapping";
import type { RowPairs } from "../mapping/seeds";
import { applyTransform } from "../mapping/transform";
import { asMatrix, commonest } from "../../core/embeddings";
import { learnSpelling, rerankedPairs } from "./feedback";
import { orthogonalMaps, whitenedMaps, type Maps, type Whitening } from "./fit";
import { hubness, joinPairs, match, NEIGHBOURS, quietSearch } from "./matching";
import { DEFAULT_CALIBRATION, type Reranker } from "./reranker";
import type { Stage } from "./schedule";
import type { Settings } from "./induction-options";

/** Normalised vectors, and what is known before the first round. */
export interface Problem {
  x: Embeddings;
  z: Embeddings;
  seeds: RowPairs;
  /** The user's own pairs, which stay in every round. */
  given: RowPairs;
}

export function fitMaps({ x, z }: Problem, pairs: RowPairs, whitening?: Whitening): Maps {
  const [a, b] = [asMatrix(x), asMatrix(z)];
  return whitening ? whitenedMaps(a, b, pairs, whitening) : orthogonalMaps(a, b, pairs);
}

/** `backward` holds each target's nearest source words. */
export async function makeReranker(
  { x, z }: Problem,
  pairs: RowPairs,
  backward: Leaders,
  { weights, spellingCandidates }: Settings,
  signal?: AbortSignal,
): Promise<Reranker> {
  return {
    kind: "rerank",
    weights,
    calibration: DEFAULT_CALIBRATION,
    hubness: hubness(backward),
    rival: backward.scores.filter((_, at) => at % backward.k === 0),
    editModel: await learnSpelling([x, z], pairs, signal),
    spellingCandidates,
  };
}

/** Self-learning through `stages`. Gives the last pairs. */
export async function learnPairs(
  problem: Problem,
  stages: Stage[],
  settings: Settings,
  { advance, signal }: { advance: Advance; signal?: AbortSignal },
): Promise<{ pairs: RowPairs; history: Round[] }> {
  const search = quietSearch(signal);
  const started = performance.now();
  const history: Round[] = [];
  let pairs = problem.seeds;
  for (const { words, whitening, reranked } of stages) {
    const breathe = (): Promise<void> =>
      advance(history.length, { note: `${pairs.sources.length} pairs` });
    await breathe();
    const maps = fitMaps(problem, pairs, whitening);
    const source = applyTransform(commonest(problem.x, words), maps.source);
    const target = applyTransform(commonest(problem.z, words), maps.target);
    const backward = await search(asMatrix(target), asMatrix(source), NEIGHBOURS);
    let found: { pairs: RowPairs; objective: number };
    if (reranked) {
      const reranker = await makeReranker(problem, pairs, backward, settings, signal);
      found = await rerankedPairs([source, target], reranker, { mutual: settings.mutual, breathe });
    } else {
      const forward = await search(asMatrix(source), asMatrix(target), NEIGHBOURS);
      const best = forward.scores.filter((_, at) => at % forward.k === 0);
      found = {
        pairs: match(forward, backward, settings),
        objective: best.reduce((sum, score) => sum + score) / best.length,
      };
    }
    if (settings.selfLearning) pairs = joinPairs(problem.given, found.pairs);
    const seconds = (performance.now() - started) / 1000;
    history.push({
      kind: "frequent",
      objective: found.objective,
      scanned: source.words.length,
      seconds,
    });
  }
  return { pairs, history };
}
