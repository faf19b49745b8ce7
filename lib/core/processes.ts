// A sweep's function is a closure, which no other process could run. But nearly all of its time goes
// to calls of trainers on plain data. So another process makes each such call, into the shared cache.
import { AsyncLocalStorage } from "node:async_hooks";
import { fork, type ChildProcess } from "node:child_process";
import { on } from "node:events";
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { currentHost, type TaskOptions } from "./host";

/** A call of a function that a module exports, on `data` and then its options. */
export interface Call {
  name: string;
  data: unknown[];
}

interface Pool extends TaskOptions {
  threads: number;
  /** Processes that wait for another call, since starting the engine takes seconds. */
  idle: ChildProcess[];
  /** The end of the last call that had to stay in this process. */
  queue: Promise<unknown>;
  /** The end of the last call for each entry of the cache. */
  entries: Map<string, Promise<unknown>>;
}

const pools = new AsyncLocalStorage<Pool>();

/** The cores that this process may use. */
export const ownCores = (): number =>
  Number(process.env.TF_NUM_INTRAOP_THREADS) || availableParallelism();

export const isInPool = (): boolean => pools.getStore() !== undefined;

/** Lets the trainers that `work` calls run in other processes, of which it will want `jobs` at once. */
export function withProcesses<T>(
  jobs: number,
  { signal }: TaskOptions,
  work: () => Promise<T>,
): Promise<T> {
  const threads = Math.max(1, Math.floor(ownCores() / jobs));
  const pool: Pool = { threads, signal, idle: [], queue: Promise.resolve(), entries: new Map() };
  return pools.run(pool, work).finally(() => pool.idle.forEach((child) => child.kill()));
}

function startProcess(threads: number): ChildProcess {
  return fork(__filename, {
    env: { ...process.env, TF_NUM_INTRAOP_THREADS: `${threads}` },
    // Only a loader, as the other flags may name a script or a debugger's port.
    execArgv: process.execArgv.filter((_, at, all) => [all[at], all[at - 1]].includes("--import")),
    serialization: "advanced",
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  }).on("error", () => {});
}

/** Within `withProcesses`, makes the call elsewhere if it can. A failure shows when it is made again here. */
export async function tryElsewhere(
  file: string,
  { name, data }: Call,
  options: TaskOptions,
): Promise<void> {
  const pool = pools.getStore();
  if (!pool) return;
  const signal = options.signal ?? pool.signal ?? currentHost().signal;
  signal?.throwIfAborted();
  pool.idle = pool.idle.filter(({ connected }) => connected);
  const child = pool.idle.pop() ?? startProcess(pool.threads);
  const args = [...data, { ...options, signal: undefined, onProgress: undefined }];
  try {
    child.send({ file, name, args });
  } catch {
    // There is a function among the options.
    return void pool.idle.push(child);
  }
  const answer = on(child, "message", { signal, close: ["exit"] });
  const { done } = await answer.next().catch(() => ({ done: true }));
  await answer.return!();
  if (done) child.kill();
  else pool.idle.push(child);
  signal?.throwIfAborted();
}

/** Within `withProcesses`, work in this process takes turns, or each would hold its memory for no gain. */
export function inTurn<T>(compute: () => Promise<T>): Promise<T> {
  const pool = pools.getStore();
  if (!pool) return compute();
  const result = pool.queue.then(() => pools.exit(compute));
  pool.queue = result.catch(() => {});
  return result;
}

/** Within `withProcesses`, calls for one entry take turns, so that all but the first find it cached. */
export function oncePerEntry<T>(entry: string, work: () => Promise<T>): Promise<T> {
  const pool = pools.getStore();
  if (!pool) return work();
  const result = Promise.resolve(pool.entries.get(entry)).then(work);
  const ignore = (): void => {};
  pool.entries.set(entry, result.then(ignore, ignore));
  return result;
}

if (require.main === module) {
  process.on("disconnect", () => process.exit());
  process.on("message", ({ file, name, args }: { file: string; name: string; args: unknown[] }) => {
    // Not as an import of this module, or it would count in the cache key of the next trainer.
    const trainer = createRequire(__filename)(file)[name];
    trainer(...args).then(
      () => process.send!("done"),
      () => process.exit(),
    );
  });
}
