import { randomUUID } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import { currentHost, type Progress, type TaskOptions } from "./host";

const SECONDS_BETWEEN_YIELDS = 0.05;

type Details = Pick<Progress, "total" | "note" | "curve">;

/**
 * Reports progress, lets the stop button through, and throws once it was pressed.
 * It is cheap between reports, so await it in every pass of a loop.
 */
export type Advance = (done: number, details?: Details) => Promise<void>;

export interface TaskPlan {
  label: string;
  total?: number;
  /** Work that an earlier run did, which must not count toward the pace of this one. */
  alreadyDone?: number;
}

/** Runs `work` under a progress bar and an abort signal: the caller's, or else the host's. */
export async function runTask<T>(
  { label, total, alreadyDone = 0 }: TaskPlan,
  options: TaskOptions,
  work: (advance: Advance) => Promise<T>,
): Promise<T> {
  const { signal = currentHost().signal, onProgress = currentHost().onProgress } = options;
  signal?.throwIfAborted();
  const started = performance.now();
  const elapsed = (): number => (performance.now() - started) / 1000;
  const state: Progress = { id: randomUUID(), label, done: alreadyDone, total, elapsedSeconds: 0 };
  let lastYield = -Infinity;

  function report(): void {
    const elapsedSeconds = elapsed();
    const pace = elapsedSeconds / (state.done - alreadyDone);
    const secondsLeft =
      state.total !== undefined && Number.isFinite(pace) && !state.ended
        ? pace * (state.total - state.done)
        : undefined;
    onProgress?.({ ...state, elapsedSeconds, secondsLeft });
  }

  const advance: Advance = async (done, details) => {
    Object.assign(state, details, { done });
    if (elapsed() - lastYield >= SECONDS_BETWEEN_YIELDS) {
      report();
      // A signal handler runs only when the event loop turns; a microtask is not enough.
      await setImmediate();
      lastYield = elapsed();
    }
    signal?.throwIfAborted();
  };

  try {
    const result = await work(advance);
    Object.assign(state, { ended: "completed", done: state.total ?? state.done });
    return result;
  } finally {
    state.ended ??= "stopped";
    report();
  }
}
