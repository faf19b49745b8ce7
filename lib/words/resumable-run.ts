// What surrounds either solver: progress, caps, the cache, and going on from an earlier run.
import { resultCache, type CacheOptions } from "../core/cache";
import { notify, type TaskOptions } from "../core/host";
import type { FloatMatrix } from "../core/matrix";
import { runTask } from "../core/task";
import { startEngine } from "../engine/backend";
import { fitBy, stepsWith, type Hooks } from "./hooks";
import type { Round } from "./mapping/mapping";
import type { RowPairs } from "./mapping/seeds";
import { fitRotation, solveExactly, type Run } from "./paper/loop";
import { Scanner, type Problem } from "./paper/scanner";
import { solveByShortlist } from "./shortlist/shortlist";

/** All that decides a run's course. Caps only decide where it ends. */
export interface Plan {
  problem: Problem;
  /** The seeds, or the first W itself. */
  start: RowPairs | FloatMatrix;
  hooks: Hooks;
  solver: "exact" | "shortlist";
  threshold: number;
  seed: number;
}

export interface Caps {
  maxRounds: number;
  maxSeconds: number;
}

export interface Solution {
  /** That of the last round. */
  w: FloatMatrix;
  history: Round[];
  converged: boolean;
}

const SECONDS_BETWEEN_CHECKPOINTS = 20;

const cached = resultCache("self-learning", module);

async function firstW({ problem, start, hooks: { fit }, seed }: Plan): Promise<FloatMatrix> {
  if ("data" in start) return start;
  return fit ? fitBy(fit, problem, start) : fitRotation(problem, start, seed);
}

/** Begins with the last round of `from`, whose dictionary was not kept. */
async function iterate(
  { problem, hooks, solver, threshold, seed }: Plan,
  { maxRounds, maxSeconds }: Caps,
  from: Solution,
  options: TaskOptions,
  save: (state: Solution) => Promise<void>,
): Promise<Solution> {
  const history = from.history.slice(0, -1);
  const started = performance.now() / 1000 - (history.at(-1)?.seconds ?? 0);
  const seconds = (): number => performance.now() / 1000 - started;
  const scanner = new Scanner(problem);
  let latest = from;
  let savedAt = seconds();
  let scanned = 0;

  try {
    return await runTask({ label: "Self-learning" }, options, async (advance) => {
      let curve = { name: "objective", xLabel: "round", x: [] as number[], y: [] as number[] };
      const run: Run = {
        scanner,
        start: from.w,
        history,
        threshold,
        seed,
        mustEnd: () => history.length + 1 >= maxRounds || seconds() >= maxSeconds,
        pause(rows = 0) {
          scanned += rows;
          const last = history.at(-1);
          const objective = last ? `, objective ${last.objective.toFixed(5)}` : "";
          const share = scanned ? `, scanned ${Math.round((100 * scanned) / problem.x.rows)}%` : "";
          const round = history.length + (scanned || !last ? 1 : 0);
          return advance(history.length, { note: `round ${round}${objective}${share}`, curve });
        },
        async record(w, kind, objective) {
          history.push({ kind, objective, scanned, seconds: seconds() });
          latest = { w, history, converged: false };
          scanned = 0;
          const y = history.map((round) => round.objective);
          curve = { ...curve, x: y.map((_, at) => at + 1), y };
          if (seconds() - savedAt >= SECONDS_BETWEEN_CHECKPOINTS) {
            await save(latest);
            savedAt = seconds();
          }
          await run.pause();
        },
      };
      const converged = await (solver === "exact"
        ? solveExactly(run, stepsWith(hooks, run))
        : solveByShortlist(run));
      return (latest = { ...latest, converged });
    });
  } finally {
    scanner.dispose();
    await save(latest);
  }
}

/** Whether a run under these caps would have come as far. */
function isWithin({ history }: Solution, { maxRounds, maxSeconds }: Caps): boolean {
  return history.length <= maxRounds && (history.at(-2)?.seconds ?? 0) < maxSeconds;
}

/**
 * Self-learning on prepared vectors, keyed on their numbers. The furthest state of a plan is kept
 * apart from its results, so that a stopped run, or one with a higher cap, goes on from there.
 */
export async function solve(
  plan: Plan,
  caps: Caps,
  options: TaskOptions & CacheOptions,
): Promise<Solution> {
  const engine = await startEngine();
  const key = options.cache === false ? undefined : cached.key({ plan, engine }, options).hash;
  const cache = key !== undefined;
  const checkpoint = cached.checkpoint<Solution>({ key }, { cache });
  async function compute(): Promise<Solution> {
    const earlier = await checkpoint.read();
    if (earlier && isWithin(earlier, caps)) {
      const { length } = earlier.history;
      if (length > 1) notify(`From the cache: the first ${length} rounds of self-learning`);
      return earlier.converged ? earlier : iterate(plan, caps, earlier, options, checkpoint.write);
    }
    const fresh = { w: await firstW(plan), history: [], converged: false };
    return iterate(plan, caps, fresh, options, earlier ? async () => {} : checkpoint.write);
  }
  const { signal, cacheKey } = options;
  const call = { name: "solve", data: [plan, caps] };
  const solution = await cached({ key, caps }, { cache, cacheKey, signal }, compute, call);
  // No cap is left to raise.
  if (caps.maxRounds === Infinity && caps.maxSeconds === Infinity) await checkpoint.remove();
  return solution;
}
