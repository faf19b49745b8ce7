import type { FloatMatrix } from "../core/matrix";
import { ownCores } from "../core/processes";
import { addon, type IndexHandle } from "./addon";
import type { Leaders } from "./leaders";

/** Beyond this a sum of 8-bit products could overflow 32 bits. */
const MOST_COLUMNS = 60_000;

export const suitsInt8 = ({ rows, columns }: FloatMatrix): boolean =>
  !!addon()?.instructionSets.length && rows > 0 && columns > 0 && columns <= MOST_COLUMNS;

/** The exact search of cpp/search.h. It reads `targets` again at each search, so leave them as they are. */
export class Int8Search {
  private handle?: IndexHandle;

  /** `order` lists the targets by their `widths`. */
  constructor(
    private readonly targets: FloatMatrix,
    { order, widths }: { order: Int32Array; widths: Int32Array },
    instructionSet: number = 0,
  ) {
    const { data, columns } = targets;
    this.handle = addon()!.createIndex(instructionSet, data, columns, order, widths, ownCores());
  }

  fill(best: Leaders, queries: FloatMatrix): void {
    const { data, rows, columns } = this.targets;
    if (!this.handle || data.length < rows * columns)
      throw new Error("These targets have been freed.");
    if (queries.columns !== columns || queries.data.length !== best.rows * columns) {
      throw new RangeError(
        `Expected ${best.rows} queries of ${columns} numbers, got ${queries.rows} of ${queries.columns}.`,
      );
    }
    const { k, indices, scores } = best;
    addon()!.search(this.handle, data, queries.data, columns, k, ownCores(), indices, scores);
  }

  dispose(): void {
    if (this.handle) addon()!.freeIndex(this.handle);
    this.handle = undefined;
  }
}
