import { crossProduct } from "../../engine/algebra";
import { nearestOrthogonal } from "../../engine/svd";
import type { Run } from "./rounds";
import { allRows } from "./scanner";

/** The paper's loop as it stands: every round scores every pair of words. */
export async function solveExactly(run: Run): Promise<boolean> {
  const { x, z } = run.scanner.problem;
  const sources = allRows(x.rows);
  const targets = new Int32Array(x.rows);
  for (let w = run.start; ; w = nearestOrthogonal(crossProduct(x, z, sources, targets))) {
    const isLast = run.mustEnd();
    const previous = run.history.at(-1)?.objective ?? -Infinity;
    let sum = 0;
    for (const { rows, best } of run.scanner.scan(sources, w, 1)) {
      targets.set(best.indices, rows[0]);
      for (const score of best.scores) sum += score;
      await run.pause(rows.length);
    }
    await run.record(w, "full", sum / x.rows);
    if (sum / x.rows - previous < run.threshold) return true;
    if (isLast) return false;
  }
}
