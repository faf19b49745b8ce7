import { InputError } from "../core/errors";
import type { TaskOptions } from "../core/host";
import type { Provenance } from "../core/provenance";
import { runTask } from "../core/task";

/**
 * The values to try for each option. Give an object in place of a list to name them, as in
 * `{ induction: { paper: undefined, mutual } }`: the run gets the value, and its row the name.
 */
export type Grid<Options> = {
  [Name in keyof Options]?: readonly Options[Name][] | Record<string, Options[Name]>;
};

/** One run of a sweep. `result` is all that the run gave, and is not enumerable, so danfo leaves it out. */
export type SweepRow<Result> = { [column: string]: number | string | boolean } & { result: Result };

type Point = { options: Record<string, unknown>; labels: Record<string, unknown> };

const isScalar = (value: unknown): boolean =>
  ["number", "string", "boolean"].includes(typeof value);

function labelOf(value: unknown): unknown {
  if (isScalar(value)) return value;
  if (typeof value === "function") return value.name || String(value);
  return JSON.stringify(value) ?? "default";
}

/** Every combination, with the last option changing fastest. */
export function gridPoints(grid: object): Point[] {
  let points: Point[] = [{ options: {}, labels: {} }];
  for (const [name, values] of Object.entries(grid)) {
    const named = Array.isArray(values)
      ? values.map((value) => [labelOf(value), value])
      : Object.entries(typeof values === "object" ? (values ?? {}) : {});
    if (named.length === 0) {
      throw new InputError(`sweep: expected a list of values for "${name}", such as [1, 2, 3].`);
    }
    points = points.flatMap(({ options, labels }) =>
      named.map(([label, value]) => ({
        options: { ...options, [name]: value },
        labels: { ...labels, [name]: label },
      })),
    );
  }
  return points;
}

function columnsOf(result: unknown): object {
  if (isScalar(result)) return { value: result };
  const { provenance } = Object(result) as { provenance?: Provenance };
  const fields = Object.entries({ ...(result as object), ...provenance });
  return Object.fromEntries(fields.filter(([, value]) => isScalar(value)));
}

/**
 * Calls `run` on every combination of the grid's values, one at a time, and gives a row for each:
 * its options, the numbers, strings and booleans of its result, and any provenance. A run that gives
 * a bare number gets the column `value`.
 *
 * Every trainer caches its result, so a sweep that is stopped or widened repeats no finished run.
 */
export async function sweep<Options extends object, Result>(
  run: (options: Options) => Result | Promise<Result>,
  grid: Grid<Options>,
  task: TaskOptions = {},
): Promise<SweepRow<Result>[]> {
  const points = gridPoints(grid);
  return runTask({ label: "Sweep", total: points.length }, task, async (advance) => {
    const rows: SweepRow<Result>[] = [];
    for (const { options, labels } of points) {
      const named = Object.entries(labels).map((pair) => pair.join(" "));
      await advance(rows.length, { note: named.join(", ") });
      const result = await run(options as Options);
      const row = { ...labels, ...columnsOf(result), ...labels };
      rows.push(Object.defineProperty(row, "result", { value: result }) as SweepRow<Result>);
    }
    await advance(rows.length, { note: `${rows.length} runs` });
    return rows;
  });
}
