import type { FloatMatrix } from "../core/matrix";
import { ownCores } from "../core/processes";
import { addon, isReadable, type IndexHandle } from "./addon";
import type { TopK } from "./top-k";

/** Beyond this a sum of 8-bit products could overflow 32 bits. */
const MOST_COLUMNS = 60_000;

export function suitsInt8(targets: FloatMatrix): boolean {
  const fits = targets.data.length > 0 && targets.columns <= MOST_COLUMNS;
  return !!addon()?.instructionSets.length && fits && isReadable(targets);
}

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

  fill(best: TopK, queries: FloatMatrix): void {
    const { data, columns } = this.targets;
    if (!this.handle || !isReadable(this.targets))
      throw new Error("These targets have been freed.");
    if (queries.columns !== columns || queries.data.length !== best.rows * columns) {
      throw new RangeError(
        `Expected ${best.rows} queries of ${columns} numbers, got ${queries.rows} of ${queries.columns}.`,
      );
    }
    const { k, indices, scores } = best;
    const asked = isReadable(queries) ? queries.data : Float32Array.from(queries.data);
    addon()!.search(this.handle, data, asked, columns, k, ownCores(), indices, scores);
  }

  dispose(): void {
    if (this.handle) addon()!.freeIndex(this.handle);
    this.handle = undefined;
  }
}
