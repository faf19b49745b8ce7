import type { FloatMatrix } from "../../core/matrix";
import { crossProduct, takeRows } from "../../engine/algebra";
import type { Problem } from "../paper/scanner";

const BLOCK_ROWS = 4096;

/** The dictionary D with Xᵀ D Z, which is brought up to date from the changed rows alone. */
export class RunningCrossProduct {
  /** The target of each source row, or -1. */
  readonly targets: Int32Array;
  private readonly bonuses: Float32Array;
  /** The targets that `sum` stands for. */
  private readonly counted: Int32Array;
  private readonly sum: Float64Array;

  constructor(private readonly problem: Problem) {
    const { x, z } = problem;
    this.targets = new Int32Array(x.rows).fill(-1);
    this.counted = this.targets.slice();
    this.bonuses = new Float32Array(x.rows);
    this.sum = new Float64Array(x.columns * z.columns);
  }

  /** Every field that changes from round to round. They are not copied. */
  state(): object {
    const { targets, bonuses, counted, sum } = this;
    return { targets, bonuses, counted, sum };
  }

  assign(row: number, target: number, bonus: number): void {
    this.targets[row] = target;
    this.bonuses[row] = bonus;
  }

  /** Xᵀ D Z */
  product(): FloatMatrix {
    this.catchUp();
    const { x, z } = this.problem;
    return { rows: x.columns, columns: z.columns, data: new Float32Array(this.sum) };
  }

  /** The mean score of D's pairs under `w`: Tr(X W Zᵀ Dᵀ) needs no pass over the vectors. */
  objective(w: FloatMatrix): number {
    this.catchUp();
    let total = 0;
    for (let index = 0; index < this.sum.length; index++) total += this.sum[index] * w.data[index];
    for (const bonus of this.bonuses) total += bonus;
    return total / this.targets.length;
  }

  private catchUp(): void {
    const { targets, counted, sum } = this;
    const { x, z } = this.problem;
    const changed: number[] = [];
    for (let row = 0; row < targets.length; row++)
      if (targets[row] !== counted[row]) changed.push(row);
    for (let start = 0; start < changed.length; start += BLOCK_ROWS) {
      const rows = changed.slice(start, start + BLOCK_ROWS);
      const moves = takeRows(
        z,
        rows.map((row) => targets[row]),
      );
      rows.forEach((row, place) => {
        const [from, to] = [counted[row] * z.columns, place * z.columns];
        if (counted[row] >= 0) {
          for (let column = 0; column < z.columns; column++)
            moves.data[to + column] -= z.data[from + column];
        }
        counted[row] = targets[row];
      });
      const { data } = crossProduct(takeRows(x, rows), moves);
      for (let index = 0; index < sum.length; index++) sum[index] += data[index];
    }
  }
}
