// Exact search in plain tfjs, for where the addon has none.
import * as tf from "@tensorflow/tfjs";
import type { FloatMatrix } from "../core/matrix";
import { sliceRows, takeRows, toTensor, zeroMatrix } from "./algebra";
import { TopK } from "./top-k";

/** Scores exist only a tile at a time: this many queries by TILE_TARGETS, which stays in cache. */
export const TILE_QUERIES = 1024;
const TILE_TARGETS = 4096;
/** The engine hands over one maximum for each group of scores, then the few groups that matter. */
const GROUP = 32;

interface Tile {
  /** The target behind each column. */
  targets: Int32Array;
  /** width × columns, padded with zero columns to whole groups. */
  vectors: tf.Tensor;
}

/** One block of queries, part-way through the tiles. */
interface Search {
  queries: tf.Tensor2D;
  /** The k-th best group maximum is a score that the k-th best target is sure to reach. */
  bestGroups: TopK;
  offer(row: number, target: number, score: number): void;
}

export class TiledSearch {
  private readonly tiles: Tile[] = [];

  /** `order` lists the targets by their `widths`. */
  constructor(targets: FloatMatrix, { order, widths }: { order: Int32Array; widths: Int32Array }) {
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

  fill(best: TopK, queries: FloatMatrix): void {
    for (let start = 0; start < queries.rows; start += TILE_QUERIES) {
      const block = sliceRows(queries, start, start + TILE_QUERIES);
      const offer: Search["offer"] = (row, target, score) => best.offer(start + row, target, score);
      const bestGroups = new TopK(block.rows, best.k);
      tf.tidy(() => {
        const search = { queries: toTensor(block), bestGroups, offer };
        for (const tile of this.tiles) tf.tidy(() => scanTile(search, tile));
      });
    }
  }

  dispose(): void {
    for (const { vectors } of this.tiles.splice(0)) vectors.dispose();
  }
}

function scanTile(search: Search, { targets, vectors }: Tile): void {
  const { queries, bestGroups, offer } = search;
  const [width] = vectors.shape;
  const groups = Math.ceil(targets.length / GROUP);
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
      if (score >= floor) offer(row, targets[firstColumn + member], score);
    }
  }
}

/** The places in `maxima` (queries × groups) of the groups that may hold one of the best. */
function promisingGroups(
  maxima: Float32Array,
  groups: number,
  wholeGroups: number,
  bestGroups: TopK,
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
