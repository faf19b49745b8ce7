import { InputError } from "../../core/errors";
import type { FloatMatrix } from "../../core/matrix";
import {
  dotPairs,
  multiply,
  sliceRows,
  takeRows,
  usedWidths,
  type Rows,
} from "../../engine/algebra";
import { TopK } from "../../engine/top-k";
import { byWidth, scanIndex, TILE_QUERIES, type ScanIndex } from "../../engine/neighbours";
import type { Adjustment } from "./adjustment";

/** The paper's X, Z and S′. */
export interface Problem {
  x: Rows;
  z: FloatMatrix;
  adjustment?: Adjustment;
}

/** The best targets of some source rows, and the part of each score that is adjustment. */
export interface Scanned {
  rows: Int32Array;
  best: TopK;
  bonuses: Float32Array;
}

/** Awaited between blocks of work, with the rows just scanned. It throws if the run is to stop. */
export type Pause = (scannedRows?: number) => Promise<void>;

/** Scores source rows against every target, by X W Zᵀ + S′. Call `dispose()` when done. */
export class Scanner {
  private readonly index: ScanIndex;
  private readonly sourceWidths: Int32Array;
  private readonly targetWidths: Int32Array;
  /** Every source row, those with rare letters last. Blocks in this order are the cheapest to map. */
  readonly sourceOrder: Int32Array;
  /** The adjustment of each target for the row in hand, or -1. */
  private readonly bonusOf: Float32Array;

  constructor(readonly problem: Problem) {
    this.index = scanIndex(problem.z);
    ({ order: this.sourceOrder, widths: this.sourceWidths } = byWidth(problem.x));
    this.targetWidths = usedWidths(problem.z);
    this.bonusOf = new Float32Array(problem.z.rows).fill(-1);
  }

  /** The given rows of X W. */
  map(rows: Int32Array, w: FloatMatrix): FloatMatrix {
    const width = rows.reduce((most, row) => Math.max(most, this.sourceWidths[row]), 1);
    return multiply(takeRows(this.problem.x, rows, width), sliceRows(w, 0, width));
  }

  /** Each of the rows `places` of `mapped`, times its target. */
  dots(mapped: FloatMatrix, places: Int32Array, targets: Int32Array): Float32Array {
    return dotPairs(mapped, places, this.problem.z, targets, this.targetWidths);
  }

  /** The `k` best targets of the given rows, a block of rows at a time. */
  async *scan(wanted: Int32Array, w: FloatMatrix, k: number): AsyncGenerator<Scanned> {
    for (let start = 0; start < wanted.length; start += TILE_QUERIES) {
      const rows = wanted.subarray(start, start + TILE_QUERIES);
      const mapped = this.map(rows, w);
      const nearest = await this.index.search(mapped, k);
      if (nearest.indices.includes(-1))
        throw new InputError(
          "Some scores are not numbers. Normalise the vectors, or scale them down.",
        );
      yield this.adjust(rows, mapped, nearest);
    }
  }

  /** The same, gathered. */
  async best(wanted: Int32Array, w: FloatMatrix, k: number, pause: Pause): Promise<TopK> {
    const all = new TopK(wanted.length, k);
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
  private adjust(rows: Int32Array, mapped: FloatMatrix, nearest: TopK): Scanned {
    const { k } = nearest;
    const bonuses = new Float32Array(rows.length * k);
    if (!this.problem.adjustment) return { rows, best: nearest, bonuses };
    const { offsets, targets, values } = this.problem.adjustment;
    const { bonusOf } = this;
    const [places, adjusted]: number[][] = [[], []];
    rows.forEach((row, place) => {
      for (let pair = offsets[row]; pair < offsets[row + 1]; pair++) {
        places.push(place);
        adjusted.push(targets[pair]);
      }
    });
    const products = this.dots(mapped, new Int32Array(places), new Int32Array(adjusted));
    const best = new TopK(rows.length, k);
    let next = 0;
    rows.forEach((row, place) => {
      for (let pair = offsets[row]; pair < offsets[row + 1]; pair++) {
        bonusOf[targets[pair]] = values[pair];
        best.offer(place, targets[pair], products[next++] + values[pair]);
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
