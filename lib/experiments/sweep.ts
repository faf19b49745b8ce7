import { totalmem } from "node:os";
import { z } from "zod";
import { InputError } from "../core/errors";
import type { TaskOptions } from "../core/host";
import { parseOptions, taskOptions } from "../core/options";
import { isInPool, ownCores, withProcesses } from "../core/processes";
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

/** Options of `sweep`. */
export interface SweepOptions extends TaskOptions {
  /** How many runs to have going at once. Default: one for each core and 3 GB, but on two cores only from 8 runs. */
  jobs?: number;
}

const BYTES_PER_JOB = 3 * 2 ** 30;
const schema = taskOptions.extend({ jobs: z.int().min(1).optional() });

function defaultJobs(runs: number): number {
  const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  // One run nearly fills two cores, so a short sweep would lose more while its last run ends.
  const gains = ownCores() > 2 || runs >= 8;
  const hasRoom = gains && process.env.ORTHOLAB_ENGINE !== "webgpu" && !isInPool();
  return hasRoom ? Math.max(1, Math.min(ownCores(), Math.floor(memory / BYTES_PER_JOB))) : 1;
}

/**
 * Calls `run` on every combination of the grid's values, and gives a row for each: its options, the
 * numbers, strings and booleans of its result, and any provenance. A run that gives a bare number gets
 * the column `value`.
 *
 * Every trainer caches its result, so a sweep that is stopped or widened repeats no finished run. With
 * several `jobs`, trainers such as `trainCharBert` and `selfLearn` work in processes of their own. One
 * that is given a function of yours, or `cache: false`, trains here, one at a time.
 */
export async function sweep<Options extends object, Result>(
  run: (options: Options) => Result | Promise<Result>,
  grid: Grid<Options>,
  options: SweepOptions = {},
): Promise<SweepRow<Result>[]> {
  const points = gridPoints(grid);
  const wanted = parseOptions("sweep", schema, options).jobs ?? defaultJobs(points.length);
  const jobs = Math.min(wanted, points.length);
  return runTask({ label: "Sweep", total: points.length }, options, async (advance) => {
    const [rows, queue] = [[] as SweepRow<Result>[], [...points.entries()]];
    let done = 0;
    async function work(): Promise<void> {
      for (let next; (next = queue.shift()); done++) {
        const [place, { options, labels }] = next;
        const named = Object.entries(labels).map((pair) => pair.join(" "));
        await advance(done, { note: named.join(", ") });
        const result = await run(options as Options);
        const row = { ...labels, ...columnsOf(result), ...labels };
        rows[place] = Object.defineProperty(row, "result", { value: result }) as SweepRow<Result>;
      }
    }
    // After a failure no run starts, and those under way end first, so that their results are kept.
    const workAll = (): Promise<PromiseSettledResult<void>[]> =>
      Promise.allSettled(Array.from({ length: jobs }, () => work().finally(() => queue.splice(0))));
    for (const ended of await (jobs > 1 ? withProcesses(jobs, options, workAll) : workAll())) {
      if (ended.status === "rejected") throw ended.reason;
    }
    await advance(done, { note: `${done} runs` });
    return rows;
  });
}
