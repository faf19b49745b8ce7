import { SingleBar } from "cli-progress";
import { setHost, type Progress } from "../core/host";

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

/** Sends progress and warnings to standard error, and makes Ctrl-C stop the running call. */
export function useTerminal(): AbortSignal {
  const stop = new AbortController();
  process.once("SIGINT", () => stop.abort());
  setHost({ signal: stop.signal, onProgress: showProgress, onWarning: console.error });
  return stop.signal;
}
