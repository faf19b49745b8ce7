import { readFile, rm } from "node:fs/promises";
import { deserialize, serialize } from "node:v8";
import { resultCache } from "../core/cache";
import { cachePath } from "../core/cache-folder";
import { writeAtomically } from "../core/files";
import { codeFingerprint, fingerprint } from "../core/fingerprint";
import { warn, type TaskOptions } from "../core/host";
import type { FloatMatrix } from "../core/matrix";
import { runTask } from "../core/task";
import { crossProduct } from "../engine/algebra";
import { startEngine } from "../engine/backend";
import { nearestOrthogonal } from "../engine/svd";
import { solveExactly } from "./paper/loop";
import type { Round } from "./mapping/mapping";
import { Scanner, type Problem } from "./paper/scanner";
import type { RowPairs } from "./mapping/seeds";
import { solveByShortlist } from "./shortlist/shortlist";

export interface Settings {
  solver: "exact" | "shortlist";
  threshold: number;
  maxRounds?: number;
  maxSeconds?: number;
  seed: number;
}

export interface Solution {
  w: FloatMatrix;
  history: Round[];
  converged: boolean;
}

/** The W of the round after `history`. */
interface Checkpoint {
  w: FloatMatrix;
  history: Round[];
}

const SOLVERS = { exact: solveExactly, shortlist: solveByShortlist };
const SECONDS_BETWEEN_CHECKPOINTS = 20;

const cached = resultCache("self-learning", module);
const code = codeFingerprint(module);

async function readCheckpoint(path: string): Promise<Checkpoint | undefined> {
  try {
    const { checkpoint, checksum } = deserialize(await readFile(path));
    return fingerprint(checkpoint) === checksum ? checkpoint : undefined;
  } catch {
    return undefined;
  }
}

async function writeCheckpoint(path: string, checkpoint: Checkpoint): Promise<void> {
  await writeAtomically(path, serialize({ checkpoint, checksum: fingerprint(checkpoint) })).catch(
    (error: Error) => warn(`This run cannot be resumed if it stops: ${error.message}`),
  );
}

async function iterate(
  problem: Problem,
  from: Checkpoint,
  { solver, threshold, seed, maxRounds = Infinity, maxSeconds = Infinity }: Settings,
  options: TaskOptions,
  save: (checkpoint: Checkpoint) => Promise<void>,
): Promise<Solution> {
  const history = [...from.history];
  const started = performance.now() / 1000 - (history.at(-1)?.seconds ?? 0);
  const seconds = (): number => performance.now() / 1000 - started;
  const scanner = new Scanner(problem);
  let latest = from;
  let savedAt = seconds();
  let scanned = 0;

  return runTask({ label: "Self-learning" }, options, async (advance) => {
    let curve = { name: "objective", xLabel: "round", x: [] as number[], y: [] as number[] };
    const pause = (rows = 0): Promise<void> => {
      scanned += rows;
      const objective = history.length ? `, objective ${history.at(-1)!.objective.toFixed(5)}` : "";
      const share = scanned ? `, scanned ${Math.round((100 * scanned) / problem.x.rows)}%` : "";
      const round = history.length + (scanned || !history.length ? 1 : 0);
      return advance(history.length, { note: `round ${round}${objective}${share}`, curve });
    };
    const converged = await SOLVERS[solver]({
      scanner,
      start: from.w,
      history,
      threshold,
      seed,
      pause,
      mustEnd: () => history.length + 1 >= maxRounds || seconds() >= maxSeconds,
      async record(w, kind, objective) {
        latest = { w, history: [...history] };
        history.push({ kind, objective, scanned, seconds: seconds() });
        scanned = 0;
        curve = {
          ...curve,
          x: history.map((_, at) => at + 1),
          y: history.map((round) => round.objective),
        };
        if (seconds() - savedAt >= SECONDS_BETWEEN_CHECKPOINTS) {
          await save(latest);
          savedAt = seconds();
        }
        await pause();
      },
    });
    return { w: latest.w, history, converged };
  })
    .catch(async (error: unknown) => {
      await save(latest);
      throw error;
    })
    .finally(() => scanner.dispose());
}

/**
 * Self-learning on prepared vectors. The result is cached, and a stopped run goes on from its last
 * round. Both are keyed on the numbers, so they also hold for a user's own features or similarity.
 */
export async function solve(
  problem: Problem,
  seeds: RowPairs,
  settings: Settings,
  options: TaskOptions & { cache?: boolean },
): Promise<Solution> {
  const engine = await startEngine();
  const { cache = true } = options;
  const key = cache ? fingerprint({ problem, seeds, settings, engine, code }) : "";
  const path = cachePath(`self-learning-${key}.stopped`);
  const solution = await cached({ key }, options, async () => {
    const from = (cache && (await readCheckpoint(path))) || {
      w: nearestOrthogonal(
        crossProduct(problem.x, problem.z, seeds.sources, seeds.targets),
        settings.seed,
      ),
      history: [],
    };
    const save = async (checkpoint: Checkpoint): Promise<void> => {
      if (cache) await writeCheckpoint(path, checkpoint);
    };
    return iterate(problem, from, settings, options, save);
  });
  if (cache) await rm(path, { force: true }).catch(() => {});
  return solution;
}
