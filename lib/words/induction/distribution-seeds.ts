import type { TaskOptions } from "../../core/host";
import type { FloatMatrix } from "../../core/matrix";
import { createRandom } from "../../core/random";
import { runTask } from "../../core/task";
import {
  crossProduct,
  multiply,
  sliceRows,
  takeRows,
  transpose,
  zeroMatrix,
} from "../../engine/algebra";
import type { Leaders } from "../../engine/leaders";
import { svd } from "../../engine/svd";
import type { Embeddings } from "../../core/language-data";
import type { RowPairs } from "../mapping/seeds";
import { applyTransform } from "../mapping/transform";
import { asMatrix, commonest } from "../../core/embeddings";
import { orthogonalMaps, power } from "./fit";
import { looseMatch, match, NEIGHBOURS, quietSearch } from "./matching";
import { preparation } from "./preparation";

const COMMON_WORDS = 4000;
/** A sorted row is smooth, so this many of its values say all that it does. */
const QUANTILES = 500;
/** The rounds use only the strongest directions, where a poor dictionary has less to overfit. */
const DIRECTIONS = 50;
const ROUNDS = 30;
/** The share of a word's neighbours that it may choose among. */
const SHOWN = 0.15;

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
  return asMatrix(applyTransform(described, preparation(described)));
}

function principalPart(embeddings: Embeddings): Embeddings {
  const x = asMatrix(embeddings);
  const { u } = svd(crossProduct(x, x));
  const matrix = takeRows(u, [...new Array(u.rows).keys()], Math.min(DIRECTIONS, u.columns));
  return applyTransform(embeddings, [{ kind: "linear", matrix }, { kind: "unit" }]);
}

/**
 * A first dictionary from the shape of the two spaces alone (Artetxe et al. 2018). Matching the
 * profiles gets only a few words right, and rounds in which most neighbours are hidden build on them.
 */
export async function distributionSeeds(
  sides: Embeddings[],
  options: TaskOptions & { seed: number },
): Promise<RowPairs> {
  const size = Math.min(COMMON_WORDS, ...sides.map(({ words }) => words.length));
  const common = sides
    .map((side) => commonest(side, size))
    .map((side) => applyTransform(side, preparation(side)));
  const random = createRandom(options.seed);
  const search = quietSearch(options.signal);
  const bothWays = async (a: FloatMatrix, b: FloatMatrix): Promise<[Leaders, Leaders]> => [
    await search(a, b, NEIGHBOURS),
    await search(b, a, NEIGHBOURS),
  ];
  return runTask(
    { label: "Matching the spaces' shapes", total: ROUNDS },
    options,
    async (advance) => {
      const [a, b] = common.map(profiles);
      let pairs = match(...(await bothWays(a, b)), { csls: true, mutual: false });
      const [x, z] = common.map(principalPart);
      for (let round = 1; round <= ROUNDS; round++) {
        await advance(round - 1);
        const turned = applyTransform(x, orthogonalMaps(asMatrix(x), asMatrix(z), pairs).source);
        const neighbours = await bothWays(asMatrix(turned), asMatrix(z));
        pairs =
          round < ROUNDS
            ? looseMatch(...neighbours, () => random.uniform() < SHOWN)
            : match(...neighbours, { csls: true, mutual: true });
      }
      return pairs;
    },
  );
}
