// The two halves of a round, for readers who write the loop themselves.
import { InputError } from "../core/errors";
import type { TaskOptions } from "../core/host";
import type { FloatMatrix } from "../core/matrix";
import { runTask } from "../core/task";
import { crossProduct } from "../engine/algebra";
import { startEngine } from "../engine/backend";
import { nearestOrthogonal } from "../engine/svd";
import type { Dictionary, Embeddings } from "../core/language-data";
import type { Adjustment } from "./paper/adjustment";
import { allRows, Scanner } from "./paper/scanner";
import { rowPairs } from "./mapping/seeds";
import { asMatrix, checkSpaces } from "../core/embeddings";

export interface Induction {
  /** Each source word with its best target, in the order of the vocabulary. */
  dictionary: Dictionary;
  scores: Float32Array;
  /** The mean of the scores. */
  objective: number;
}

/** §2: the orthogonal W = U Vᵀ, where U Σ Vᵀ = Xᵀ D Z. Pairs out of vocabulary are left out. */
export async function procrustes(
  source: Embeddings,
  target: Embeddings,
  dictionary: Dictionary,
): Promise<FloatMatrix> {
  checkSpaces(source, target);
  const { sources, targets } = rowPairs(source, target, dictionary);
  if (sources.length === 0) {
    throw new InputError(`None of the ${dictionary.length} pairs is in both vocabularies.`);
  }
  await startEngine();
  return nearestOrthogonal(crossProduct(asMatrix(source), asMatrix(target), sources, targets));
}

/** §2 and §4: gives each source word the target that scores highest in X W Zᵀ + S′. */
export async function induce(
  source: Embeddings,
  target: Embeddings,
  w: FloatMatrix,
  options: TaskOptions & { adjustment?: Adjustment } = {},
): Promise<Induction> {
  checkSpaces(source, target);
  await startEngine();
  const { adjustment } = options;
  const total = source.words.length;
  const scanner = new Scanner({ x: asMatrix(source), z: asMatrix(target), adjustment });
  return runTask({ label: "Inducing a dictionary", total }, options, async (advance) => {
    const dictionary: Dictionary = [];
    const scores = new Float32Array(total);
    for (const { rows, best } of scanner.scan(allRows(total), w, 1)) {
      scores.set(best.scores, rows[0]);
      rows.forEach((row, at) =>
        dictionary.push([source.words[row], target.words[best.indices[at]]]),
      );
      await advance(dictionary.length);
    }
    return { dictionary, scores, objective: scores.reduce((sum, score) => sum + score) / total };
  }).finally(() => scanner.dispose());
}
