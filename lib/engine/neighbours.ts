import * as tf from "@tensorflow/tfjs";
import type { TaskOptions } from "../core/host";
import type { FloatMatrix } from "../core/matrix";
import { runTask } from "../core/task";
import { sliceRows, takeRows, toTensor, usedWidths, zeroMatrix } from "./algebra";
import { startEngine } from "./backend";
import { Leaders } from "./leaders";

/** Scores exist only a tile at a time: this many queries by TILE_TARGETS, which stays in cache. */
export const TILE_QUERIES = 1024;
const TILE_TARGETS = 4096;
/** The engine hands over one maximum for each group of scores, then the few groups that matter. */
const GROUP = 32;

interface Tile {
  /** The target behind each column. */
  targets: Int32Array;
  /** width × columns, padded with zero columns to whole groups. */
  vectors: tf.Tensor2D;
}

/**
 * Exact search for the largest dot products with a fixed set of targets, held on the engine.
 * Await `startEngine()` first, and call `dispose()` when done.
 */
export class NeighbourIndex {
  private readonly tiles: Tile[] = [];
  private readonly count: number;

  constructor(targets: FloatMatrix) {
    this.count = targets.rows;
    // Letter counts end in a long run of zeros for all but a few words. With the targets in order
    // of their used width, most tiles can leave those columns out.
    const widths = usedWidths(targets);
    const order = widths.map((_, row) => row).sort((a, b) => widths[a] - widths[b] || a - b);
    for (let start = 0; start < order.length; start += TILE_TARGETS) {
      const rows = order.subarray(start, start + TILE_TARGETS);
      const width = widths[rows[rows.length - 1]];
      const padded = zeroMatrix(Math.ceil(rows.length / GROUP) * GROUP, width);
      padded.data.set(takeRows(targets, rows, width).data);
      // Kept, as an index may outlive the `tidy` of a caller.
      const vectors = tf.tidy(() => tf.keep(tf.transpose(toTensor(padded))));
      this.tiles.push({ targets: rows, vectors });
    }
  }

  /** The best `k` targets of each query, or all of them if there are fewer. */
  search(queries: FloatMatrix, k: number): Leaders {
    const best = new Leaders(queries.rows, Math.min(k, this.count));
    for (let start = 0; start < queries.rows; start += TILE_QUERIES) {
      const block = sliceRows(queries, start, start + TILE_QUERIES);
      // The k-th best group maximum is a score that the k-th best target is sure to reach.
      const bestGroups = new Leaders(block.rows, best.k);
      tf.tidy(() => {
        const tensor = toTensor(block);
        for (const tile of this.tiles)
          tf.tidy(() => scanTile(tensor, tile, bestGroups, best, start));
      });
    }
    return best;
  }

  dispose(): void {
    for (const { vectors } of this.tiles) vectors.dispose();
  }
}

function scanTile(
  queries: tf.Tensor2D,
  { targets, vectors }: Tile,
  bestGroups: Leaders,
  best: Leaders,
  firstRow: number,
): void {
  const [width, columns] = vectors.shape;
  const groups = columns / GROUP;
  const used = width < queries.shape[1] ? tf.slice(queries, [0, 0], [-1, width]) : queries;
  const scores = tf.reshape(tf.matMul(used, vectors), [-1, GROUP]); // (queries · groups) × GROUP
  const maxima = tf.max(scores, 1).dataSync<"float32">();
  const wanted = promisingGroups(maxima, groups, Math.floor(targets.length / GROUP), bestGroups);
  if (wanted.length === 0) return;
  const values = tf.gather(scores, tf.tensor1d(wanted, "int32")).dataSync<"float32">();
  for (let place = 0; place < wanted.length; place++) {
    const row = Math.floor(wanted[place] / groups);
    const firstColumn = (wanted[place] % groups) * GROUP;
    const size = Math.min(GROUP, targets.length - firstColumn);
    const floor = bestGroups.floor(row);
    for (let member = 0; member < size; member++) {
      const score = values[place * GROUP + member];
      if (score >= floor) best.offer(firstRow + row, targets[firstColumn + member], score);
    }
  }
}

/** The places in `maxima` (queries × groups) of the groups that may hold one of the best. */
function promisingGroups(
  maxima: Float32Array,
  groups: number,
  wholeGroups: number,
  bestGroups: Leaders,
): Int32Array {
  const wanted = new Int32Array(maxima.length);
  let count = 0;
  for (let row = 0; row < bestGroups.rows; row++) {
    const first = row * groups;
    let floor = bestGroups.floor(row);
    // A padded group's maximum may be that of its padding, so it must not raise the floor.
    for (let place = first; place < first + wholeGroups; place++) {
      if (maxima[place] > floor) {
        bestGroups.offer(row, 0, maxima[place]);
        floor = bestGroups.floor(row);
      }
    }
    for (let place = first; place < first + groups; place++) {
      if (maxima[place] >= floor) wanted[count++] = place;
    }
  }
  return wanted.subarray(0, count);
}

/** One search, start to end. Await `startEngine()` first. */
export function searchOnce(queries: FloatMatrix, targets: FloatMatrix, k: number): Leaders {
  const index = new NeighbourIndex(targets);
  try {
    return index.search(queries, k);
  } finally {
    index.dispose();
  }
}

/** The `k` rows of `targets` with the largest dot product for each query, under a progress bar. */
export async function nearestNeighbours(
  queries: FloatMatrix,
  targets: FloatMatrix,
  options: TaskOptions & { k: number; label?: string },
): Promise<Leaders> {
  await startEngine();
  const { k, label = "Finding neighbours" } = options;
  const best = new Leaders(queries.rows, Math.min(k, targets.rows));
  const index = new NeighbourIndex(targets);
  return runTask({ label, total: queries.rows }, options, async (advance) => {
    for (let start = 0; start < queries.rows; start += TILE_QUERIES) {
      await advance(start);
      const found = index.search(sliceRows(queries, start, start + TILE_QUERIES), k);
      best.indices.set(found.indices, start * best.k);
      best.scores.set(found.scores, start * best.k);
    }
    return best;
  }).finally(() => index.dispose());
}
