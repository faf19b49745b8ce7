import { SingleBar } from "cli-progress";
import { setHost, type Progress } from "../core/host";

const SAME_PRESS_MS = 1000;

const bars = new Map<string, SingleBar>();

function showProgress({ id, label, done, total, secondsLeft, note, ended }: Progress): void {
  const left = secondsLeft === undefined ? "" : `${Math.ceil(secondsLeft)} s left`;
  const payload = { label, status: [left, note].filter(Boolean).join(", ") };
  let bar = bars.get(id);
  if (!bar) {
    if (ended) return;
    bar = new SingleBar({
      format: total === undefined ? "{label}: {status}" : "{label} {bar} {percentage}% {status}",
      barsize: 24,
      stream: process.stderr,
      // Otherwise it turns the terminal's wrapping off, and a kill would leave it so.
      linewrap: true,
      noTTYOutput: true,
      notTTYSchedule: 10_000,
    });
    bars.set(id, bar);
    bar.start(total ?? Infinity, done, payload);
  }
  bar.setTotal(total ?? Infinity);
  bar.update(done, payload);
  if (ended) {
    bar.stop();
    bars.delete(id);
  }
}

/** A bar would draw over the warning. Its next report starts a new one below. */
function showWarning(message: string): void {
  for (const bar of bars.values()) bar.stop();
  bars.clear();
  console.error(message);
}

/** Sends progress and warnings to standard error, and makes Ctrl-C stop the running call. */
export function useTerminal(): AbortSignal {
  const stop = new AbortController();
  let firstPress = Infinity;
  process.on("SIGINT", () => {
    // One Ctrl-C arrives several times, since npm and our launcher each pass it on.
    if (performance.now() - firstPress > SAME_PRESS_MS) process.exit(130);
    firstPress = Math.min(firstPress, performance.now());
    stop.abort();
  });
  setHost({ signal: stop.signal, onProgress: showProgress, onWarning: showWarning });
  return stop.signal;
}
