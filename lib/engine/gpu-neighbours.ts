import * as tf from "@tensorflow/tfjs";
import type { FloatMatrix } from "../core/matrix";
import { sliceRows, toTensor } from "./algebra";
import { onGpu, readBack } from "./gpu";
import { TopK } from "./top-k";

/** With 1,024 queries a tile's scores take 64 MB, half of what every adapter must allow a buffer. */
const TILE_TARGETS = 16_384;

/** Exact search on the GPU, which picks each tile's best too, so that little is read back. */
export class GpuNeighbourIndex {
  private readonly tiles: tf.Tensor2D[] = [];
  private readonly count: number;

  constructor(targets: FloatMatrix) {
    this.count = targets.rows;
    for (let start = 0; start < targets.rows; start += TILE_TARGETS) {
      const tile = sliceRows(targets, start, start + TILE_TARGETS);
      this.tiles.push(onGpu(() => tf.tidy(() => toTensor(tile).transpose<tf.Tensor2D>())));
    }
  }

  /** The best `k` targets of each of a block of queries, or all of them if there are fewer. */
  async search(queries: FloatMatrix, k: number): Promise<TopK> {
    const best = new TopK(queries.rows, Math.min(k, this.count));
    if (best.indices.length === 0) return best;
    const found = onGpu(() => tf.tidy(() => this.bestOfEachTile(toTensor(queries), k)));
    try {
      const [scores, targets] = [await readBack(found[0]), await readBack<"int32">(found[1])];
      const perQuery = scores.length / queries.rows;
      scores.forEach((score, at) => best.offer(Math.floor(at / perQuery), targets[at], score));
      return best;
    } finally {
      tf.dispose(found);
    }
  }

  dispose(): void {
    tf.dispose(this.tiles.splice(0));
  }

  /** Scores and their targets, each queries × (tiles · k). */
  private bestOfEachTile(queries: tf.Tensor2D, k: number): tf.Tensor[] {
    const parts = this.tiles.map((tile, at) =>
      tf.tidy(() => {
        const { values, indices } = tf.topk(queries.matMul(tile), Math.min(k, tile.shape[1]));
        return [values, indices.add(tf.scalar(at * TILE_TARGETS, "int32"))];
      }),
    );
    return [0, 1].map((which) =>
      tf.concat(
        parts.map((part) => part[which]),
        1,
      ),
    );
  }
}
