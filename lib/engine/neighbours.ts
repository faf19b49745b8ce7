import type { TaskOptions } from "../core/host";
import type { FloatMatrix } from "../core/matrix";
import { runTask } from "../core/task";
import { allRows, sliceRows, usedWidths, type Rows } from "./algebra";
import { startEngine } from "./backend";
import { gpuName } from "./gpu";
import { GpuNeighbourIndex } from "./gpu-neighbours";
import { Int8Search, suitsInt8 } from "./int8-neighbours";
import { TopK } from "./top-k";
import { TILE_QUERIES, TiledSearch } from "./tiled-neighbours";

export { TILE_QUERIES };

/**
 * Letter counts end in a long run of zeros for all but a few words. With the targets in order of their
 * used width, most of a search can leave those columns out.
 */
export function byWidth(targets: Rows): { order: Int32Array; widths: Int32Array } {
  const widths = usedWidths(targets);
  const order = allRows(targets.rows).sort((a, b) => widths[a] - widths[b] || a - b);
  return { order, widths };
}

/**
 * Exact search for the largest dot products with a set of targets, which must not change.
 * Await `startEngine()` first, and call `dispose()` when done.
 */
export class NeighbourIndex {
  private readonly method: Int8Search | TiledSearch;
  private readonly count: number;

  constructor(targets: FloatMatrix) {
    this.count = targets.rows;
    this.method = new (suitsInt8(targets) ? Int8Search : TiledSearch)(targets, byWidth(targets));
  }

  /** The best `k` targets of each query, or all of them if there are fewer. */
  search(queries: FloatMatrix, k: number): TopK {
    const best = new TopK(queries.rows, Math.min(k, this.count));
    if (best.indices.length > 0) this.method.fill(best, queries);
    return best;
  }

  dispose(): void {
    this.method.dispose();
  }
}

/** One search, start to end. Await `startEngine()` first. */
export function searchOnce(queries: FloatMatrix, targets: FloatMatrix, k: number): TopK {
  const index = new NeighbourIndex(targets);
  try {
    return index.search(queries, k);
  } finally {
    index.dispose();
  }
}

/** An index for long scans, whose searches are awaited, a block of TILE_QUERIES at a time. */
export type ScanIndex = NeighbourIndex | GpuNeighbourIndex;

export function scanIndex(targets: FloatMatrix): ScanIndex {
  return gpuName() ? new GpuNeighbourIndex(targets) : new NeighbourIndex(targets);
}

/** The `k` rows of `targets` with the largest dot product for each query, under a progress bar. */
export async function nearestNeighbours(
  queries: FloatMatrix,
  targets: FloatMatrix,
  options: TaskOptions & { k: number; label?: string },
): Promise<TopK> {
  await startEngine();
  const { k, label = "Finding neighbours" } = options;
  const best = new TopK(queries.rows, Math.min(k, targets.rows));
  const index = scanIndex(targets);
  return runTask({ label, total: queries.rows }, options, async (advance) => {
    for (let start = 0; start < queries.rows; start += TILE_QUERIES) {
      await advance(start);
      const found = await index.search(sliceRows(queries, start, start + TILE_QUERIES), k);
      best.indices.set(found.indices, start * best.k);
      best.scores.set(found.scores, start * best.k);
    }
    return best;
  }).finally(() => index.dispose());
}
