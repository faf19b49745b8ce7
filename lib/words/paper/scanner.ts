import type { FloatMatrix } from "../../core/matrix";
import { dotRows, multiply, takeRows, usedWidths } from "../../engine/algebra";
import { Leaders } from "../../engine/leaders";
import { scanIndex, TILE_QUERIES, type ScanIndex } from "../../engine/neighbours";
import type { Adjustment } from "./adjustment";

/** The paper's X, Z and S′. */
export interface Problem {
  x: FloatMatrix;
  z: FloatMatrix;
  adjustment?: Adjustment;
}

/** The best targets of some source rows, and the part of each score that is adjustment. */
export interface Scanned {
  rows: Int32Array;
  best: Leaders;
  bonuses: Float32Array;
}

/** Awaited between blocks of work, with the rows just scanned. It throws if the run is to stop. */
export type Pause = (scannedRows?: number) => Promise<void>;

export const allRows = (count: number): Int32Array => new Int32Array(count).map((_, row) => row);

/** Scores source rows against every target, by X W Zᵀ + S′. Call `dispose()` when done. */
export class Scanner {
  private readonly index: ScanIndex;
  private readonly widths: Int32Array;
  /** The adjustment of each target for the row in hand, or -1. */
  private readonly bonusOf: Float32Array;

  constructor(readonly problem: Problem) {
    this.index = scanIndex(problem.z);
    this.widths = usedWidths(problem.z);
    this.bonusOf = new Float32Array(problem.z.rows).fill(-1);
  }

  /** The given rows of X W. */
  map(rows: Int32Array, w: FloatMatrix): FloatMatrix {
    return multiply(takeRows(this.problem.x, rows), w);
  }

  /** Row `place` of `mapped` times a target. */
  dot(mapped: FloatMatrix, place: number, target: number): number {
    return dotRows(mapped, place, this.problem.z, target, this.widths[target]);
  }

  /** The `k` best targets of the given rows, a block of rows at a time. */
  async *scan(wanted: Int32Array, w: FloatMatrix, k: number): AsyncGenerator<Scanned> {
    for (let start = 0; start < wanted.length; start += TILE_QUERIES) {
      const rows = wanted.subarray(start, start + TILE_QUERIES);
      const mapped = this.map(rows, w);
      yield this.adjust(rows, mapped, await this.index.search(mapped, k));
    }
  }

  /** The same, gathered. */
  async best(wanted: Int32Array, w: FloatMatrix, k: number, pause: Pause): Promise<Leaders> {
    const all = new Leaders(wanted.length, k);
    let filled = 0;
    for await (const { rows, best } of this.scan(wanted, w, k)) {
      all.indices.set(best.indices, filled);
      all.scores.set(best.scores, filled);
      filled += best.scores.length;
      await pause(rows.length);
    }
    return all;
  }

  dispose(): void {
    this.index.dispose();
  }

  /** No adjustment is negative, so the best lie among the best dot products and the adjusted. */
  private adjust(rows: Int32Array, mapped: FloatMatrix, nearest: Leaders): Scanned {
    const { k } = nearest;
    const bonuses = new Float32Array(rows.length * k);
    if (!this.problem.adjustment) return { rows, best: nearest, bonuses };
    const { offsets, targets, values } = this.problem.adjustment;
    const { bonusOf } = this;
    const best = new Leaders(rows.length, k);
    rows.forEach((row, place) => {
      for (let pair = offsets[row]; pair < offsets[row + 1]; pair++) {
        bonusOf[targets[pair]] = values[pair];
        best.offer(place, targets[pair], this.dot(mapped, place, targets[pair]) + values[pair]);
      }
      for (let slot = place * k; slot < (place + 1) * k; slot++) {
        const target = nearest.indices[slot];
        if (bonusOf[target] < 0) best.offer(place, target, nearest.scores[slot]);
      }
      for (let slot = place * k; slot < (place + 1) * k; slot++) {
        bonuses[slot] = Math.max(0, bonusOf[best.indices[slot]]);
      }
      for (let pair = offsets[row]; pair < offsets[row + 1]; pair++) bonusOf[targets[pair]] = -1;
    });
    return { rows, best, bonuses };
  }
}
