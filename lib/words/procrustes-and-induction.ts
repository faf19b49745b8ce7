// The two steps of a round, on words, for readers who write the loop themselves.
import { asMatrix, checkSpaces } from "../core/embeddings";
import type { TaskOptions } from "../core/host";
import type { Dictionary, Embeddings } from "../core/language-data";
import type { FloatMatrix } from "../core/matrix";
import { runTask } from "../core/task";
import { startEngine } from "../engine/backend";
import type { MatrixLike } from "../engine/conversions";
import { checkedW, stepsWith, type InductionRule } from "./hooks";
import { seedRows } from "./mapping/seeds";
import { checkAdjustment, type Adjustment } from "./paper/adjustment";
import { fitRotation, objectiveOf } from "./paper/loop";
import { Scanner } from "./paper/scanner";

/** What `induce` gives. */
export interface Induction {
  /** Each source word with its best target, in the order of the vocabulary, or a rule's pairs. */
  dictionary: Dictionary;
  /** The entry of X W Zᵀ + S′ at each pair. */
  scores: Float32Array;
  /** The total of the scores, per source word. */
  objective: number;
}

/** The options of `induce`. */
export interface InduceOptions extends TaskOptions {
  /** S′, from `similarityAdjustment` of the same two vocabularies. Default: none. */
  adjustment?: Adjustment;
  /** Your own choice of pairs, as in `selfLearn`. Default: each source word's best target. */
  induction?: InductionRule;
}

/** §2: the orthogonal W = U Vᵀ, where U Σ Vᵀ = Xᵀ D Z. Pairs out of vocabulary are left out. */
export async function procrustes(
  source: Embeddings,
  target: Embeddings,
  dictionary: Dictionary,
): Promise<FloatMatrix> {
  checkSpaces(source, target);
  const pairs = seedRows(source, target, dictionary, false);
  await startEngine();
  const w = fitRotation({ x: asMatrix(source), z: asMatrix(target) }, pairs);
  return checkedW(w, source.width, "The vectors are too large: their W");
}

/** §2 and §4: gives each source word the target that scores highest in X W Zᵀ + S′. */
export async function induce(
  source: Embeddings,
  target: Embeddings,
  w: MatrixLike,
  options: InduceOptions = {},
): Promise<Induction> {
  const { adjustment, induction } = options;
  checkSpaces(source, target);
  if (adjustment) checkAdjustment(adjustment, source, target);
  const matrix = checkedW(w, source.width, "induce: W");
  await startEngine();
  const total = source.words.length;
  const words = { source: source.words, target: target.words };
  const scanner = new Scanner({ x: asMatrix(source), z: asMatrix(target), adjustment });
  const pairs = await runTask({ label: "Inducing a dictionary", total }, options, (advance) => {
    let done = 0;
    const pause = (rows = 0): Promise<void> => advance(Math.min(total, (done += rows)));
    return stepsWith({ induction, words }, { scanner, pause }).induce(matrix);
  }).finally(() => scanner.dispose());
  return {
    dictionary: Array.from(pairs.sources, (row, at) => [
      words.source[row],
      words.target[pairs.targets[at]],
    ]),
    scores: pairs.scores,
    objective: objectiveOf(pairs, total),
  };
}
