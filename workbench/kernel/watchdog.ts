// A thread that hears the stop button and sees the client die, however busy the main thread is.
//
// Node can break into a running script on SIGINT. But as such a script starts and ends, it hands the
// signal from one handler to another, and a signal in between is lost or ends the process. So this
// thread sits in such a script for ever. A signal goes to the script that started last: a cell's,
// if one is running, and else this one.
import { once } from "node:events";
import { runInNewContext } from "node:vm";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";

const MS_BETWEEN_CHECKS = 250;

export const isSigint = (error: unknown): boolean =>
  (error as NodeJS.ErrnoException)?.code === "ERR_SCRIPT_EXECUTION_INTERRUPTED";

/** Runs `work`, which SIGINT ends at any point, with an error that `isSigint` knows. */
export function untilSigint<T>(work: () => T): T {
  return runInNewContext("work()", { work }, { breakOnSigint: true, displayErrors: false });
}

/** From now on no SIGINT is lost, and this process ends when `parent` does. */
export async function startWatchdog(parent: number): Promise<void> {
  // Or Node would give up the signal whenever it sets the listeners aside to run a script.
  process.removeAllListeners("removeListener");
  const worker = new Worker(__filename, { workerData: parent, execArgv: [] });
  await once(worker, "message");
  worker.on("message", () => process.emit("SIGINT", "SIGINT"));
}

/** Reports that it listens: at first, and again after each signal. */
function listen(): never {
  parentPort!.postMessage("listening");
  const nothing = new Int32Array(new SharedArrayBuffer(4));
  for (;;) {
    // A client that is killed cannot say goodbye, and its kernel would hold its memory for ever.
    if (process.ppid !== workerData) process.kill(process.pid, "SIGKILL");
    Atomics.wait(nothing, 0, 0, MS_BETWEEN_CHECKS);
  }
}

function repeatAfterSigint(work: () => never): never {
  for (;;) {
    try {
      untilSigint(work);
    } catch (error) {
      if (!isSigint(error)) throw error;
    }
  }
}

// The outer scripts hold the signal while an inner one starts again.
if (!isMainThread) repeatAfterSigint(() => repeatAfterSigint(() => repeatAfterSigint(listen)));
