// What surrounds every solver: progress, caps, the cache, and going on from an earlier run.
import { resultCache, type CacheOptions, type Resumable } from "../core/cache";
import { notify, type TaskOptions } from "../core/host";
import type { FloatMatrix } from "../core/matrix";
import { runTask } from "../core/task";
import { engineBuild } from "../engine/backend";
import { fitBy, stepsWith, type Hooks } from "./hooks";
import type { Round, Solver } from "./mapping/mapping";
import type { RowPairs } from "./mapping/seeds";
import { fitRotation, solveExactly, type Run } from "./paper/loop";
import { Scanner, type Problem } from "./paper/scanner";
import { solveBySamples } from "./shortlist/sampling";
import { solveByShortlist, type ShortlistState } from "./shortlist/shortlist";

/** All that decides a run's course. Caps only decide where and how it ends. */
export interface Plan {
  problem: Problem;
  /** The seeds, or the first W itself. */
  start: RowPairs | FloatMatrix;
  hooks: Hooks;
  solver: Solver;
  threshold: number;
  seed: number;
  minRounds?: number;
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

/** A place between two rounds of an uncapped run, with all that its solver needs to go on. */
interface Checkpoint {
  history: Round[];
  state: unknown;
}

const SECONDS_BETWEEN_CHECKPOINTS = 20;

const cached = resultCache("self-learning", module);

async function firstW({ problem, start, hooks: { fit }, seed }: Plan): Promise<FloatMatrix> {
  if ("data" in start) return start;
  return fit ? fitBy(fit, problem, start) : fitRotation(problem, start, seed);
}

async function iterate(
  plan: Plan,
  { maxRounds, maxSeconds }: Caps,
  options: TaskOptions,
  from?: Checkpoint,
  store?: Resumable<Checkpoint>,
): Promise<Solution> {
  const { problem, hooks, solver, threshold, seed } = plan;
  const history = from?.history ?? [];
  const started = performance.now() / 1000 - (history.at(-1)?.seconds ?? 0);
  const seconds = (): number => performance.now() / 1000 - started;
  let w = await firstW(plan);
  const scanner = new Scanner(problem);
  let unsaved: Checkpoint | undefined;
  let savedAt = seconds();
  let scanned = 0;
  let isCapped = false;

  async function flush(): Promise<void> {
    if (unsaved) await store?.write(unsaved);
    [unsaved, savedAt] = [undefined, seconds()];
  }

  try {
    return await runTask({ label: "Self-learning" }, options, async (advance) => {
      let curve = { name: "objective", xLabel: "round", x: [] as number[], y: [] as number[] };
      const run: Run = {
        scanner,
        start: w,
        history,
        threshold,
        seed,
        mustEnd: () => (isCapped ||= history.length + 1 >= maxRounds || seconds() >= maxSeconds),
        pause(rows = 0) {
          scanned += rows;
          const last = history.at(-1);
          const objective = last ? `, objective ${last.objective.toFixed(5)}` : "";
          const share = scanned ? `, scanned ${Math.round((100 * scanned) / problem.x.rows)}%` : "";
          const round = history.length + (scanned || !last ? 1 : 0);
          return advance(history.length, { note: `round ${round}${objective}${share}`, curve });
        },
        async record(latest, kind, objective) {
          history.push({ kind, objective, scanned, seconds: seconds() });
          [w, scanned] = [latest, 0];
          const y = history.map((round) => round.objective);
          curve = { ...curve, x: y.map((_, at) => at + 1), y };
          await run.pause();
        },
        async checkpoint(state) {
          // Once a cap has steered the run, it is off the course that an uncapped one takes.
          if (!store || isCapped) return;
          unsaved = structuredClone({ history, state });
          if (seconds() - savedAt >= SECONDS_BETWEEN_CHECKPOINTS) await flush();
        },
      };
      const converged = await {
        exact: () => solveExactly(run, stepsWith(hooks, run), from?.state as FloatMatrix),
        shortlist: () => solveByShortlist(run, from?.state as ShortlistState),
        sample: () => solveBySamples(run, plan.minRounds, from?.state as ShortlistState),
      }[solver]();
      if (!isCapped) {
        unsaved = undefined;
        await store?.remove();
      }
      return { w, history, converged };
    });
  } finally {
    scanner.dispose();
    await flush();
  }
}

/** Whether a run would have come as far before these caps steered it. */
function isWithin({ history }: Checkpoint, { maxRounds, maxSeconds }: Caps): boolean {
  return history.length < maxRounds && history.at(-1)!.seconds < maxSeconds;
}

/**
 * Self-learning on prepared vectors, keyed on their numbers. The furthest checkpoint of a plan is
 * kept apart from its results, so that a stopped run, or one with a higher cap, goes on from there.
 */
export async function solve(
  plan: Plan,
  caps: Caps,
  options: TaskOptions & CacheOptions,
): Promise<Solution> {
  const engine = await engineBuild();
  async function compute(): Promise<Solution> {
    if (options.cache === false) return iterate(plan, caps, options);
    const store = cached.checkpoint<Checkpoint>({ plan, engine }, options);
    const earlier = await store.read();
    if (earlier && !isWithin(earlier, caps)) return iterate(plan, caps, options);
    if (earlier) notify(`From the cache: self-learning up to round ${earlier.history.length}`);
    return iterate(plan, caps, options, earlier, store);
  }
  const { signal, cache, cacheKey } = options;
  const call = { name: "solve", data: [plan, caps] };
  return cached({ plan, caps, engine }, { cache, cacheKey, signal }, compute, call);
}
