import type { TaskOptions } from "../../lib/core/host";
import type { FloatMatrix } from "../../lib/core/matrix";
import { createRandom } from "../../lib/core/random";
import { runTask } from "../../lib/core/task";
import {
  allRows,
  crossProduct,
  multiply,
  sliceRows,
  takeRows,
  transpose,
  zeroMatrix,
} from "../../lib/engine/algebra";
import { svd } from "../../lib/engine/svd";
import type { Embeddings } from "../../lib/core/language-data";
import { applyTransform } from "../../lib/words/mapping/transform";
import { asMatrix, commonest } from "../../lib/core/embeddings";
import { matchNeighbours, matchStochastically, neighbours, type Pairs } from "./csls-matching";
import { runLoop } from "./induction-loop";
import { power, preprocessing } from "./linear-maps";

const COMMON_WORDS = 4000;
/** A sorted row is smooth, so this many of its values say all that it does. */
const QUANTILES = 500;
/** The rounds use only the strongest directions, where a poor dictionary has less to overfit. */
const DIRECTIONS = 50;
const ROUNDS = 30;
/** The share of a word's neighbours that it may choose among. */
const KEEP_PROBABILITY = 0.15;

/** Each word's similarities to the others of its language, sorted, which no rotation can change. */
function profiles(embeddings: Embeddings): FloatMatrix {
  const x = asMatrix(embeddings);
  // X (XᵀX)^(-1/2) Xᵀ is the square root of X Xᵀ.
  const spread = svd(crossProduct(x, x));
  const floor = 1e-6 * spread.values[0] || 1;
  const root = power({ ...spread, values: spread.values.map((value) => value + floor) }, -0.5);
  const similarities = multiply(multiply(x, root), transpose(x));
  const kept = zeroMatrix(x.rows, Math.min(QUANTILES, x.rows));
  for (let row = 0; row < x.rows; row++) {
    const sorted = sliceRows(similarities, row, row + 1).data.sort();
    sorted.forEach(
      (value, at) =>
        (kept.data[row * kept.columns + Math.floor((at * kept.columns) / x.rows)] += value),
    );
  }
  const described = { ...embeddings, width: kept.columns, vectors: kept.data };
  return asMatrix(applyTransform(described, preprocessing(described)));
}

function principalPart(embeddings: Embeddings): Embeddings {
  const x = asMatrix(embeddings);
  const { u } = svd(crossProduct(x, x));
  const matrix = takeRows(u, allRows(u.rows), Math.min(DIRECTIONS, u.columns));
  return applyTransform(embeddings, [{ kind: "linear", matrix }, { kind: "unit" }]);
}

/**
 * A first dictionary from the two similarity distributions alone (Artetxe et al. 2018). Matching the
 * profiles gets only a few words right, and rounds of stochastic induction build on them.
 */
export async function unsupervisedSeeds(
  sides: Embeddings[],
  options: TaskOptions & { seed: number },
): Promise<Pairs> {
  const size = Math.min(COMMON_WORDS, ...sides.map(({ words }) => words.length));
  const common = sides
    .map((side) => commonest(side, size))
    .map((side) => applyTransform(side, preprocessing(side)));
  const random = createRandom(options.seed);
  const plan = { label: "Matching similarity distributions", total: ROUNDS };
  return runTask(plan, options, async (advance) => {
    const [x, z] = common.map(profiles);
    const byProfile = matchNeighbours(
      await neighbours(x, z, options.signal),
      await neighbours(z, x, options.signal),
      { csls: true, mutual: false },
    );
    const keep = (): boolean => random.uniform() < KEEP_PROBABILITY;
    const { pairs } = await runLoop(common.map(principalPart), byProfile, {
      words: size,
      maxRounds: ROUNDS,
      signal: options.signal,
      beforeRound: advance,
      async pairOff(space, _, round) {
        const [forward, backward] = [await space.forward(), await space.backward()];
        const pairs =
          round < ROUNDS - 1
            ? matchStochastically(forward, backward, keep)
            : matchNeighbours(forward, backward, { csls: true, mutual: true });
        return { pairs, objective: 0, converged: false };
      },
    });
    return pairs;
  });
}
