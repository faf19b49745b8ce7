import { fstatSync, writeFileSync } from "node:fs";
import { SingleBar } from "cli-progress";
import { setHost, type Progress } from "../../lib/core/host";

const SAME_PRESS_MS = 1000;
/** As a shell reports a program that SIGPIPE ended. */
const BROKEN_PIPE = 141;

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

/** A bar would draw over the line. Its next report starts a new one below. */
function showLine(message: string): void {
  for (const bar of bars.values()) bar.stop();
  bars.clear();
  console.error(message);
}

/** A lost result fails the command. A lost message does not. */
function watchStreams(): void {
  process.stderr.on("error", () => {});
  process.stdout.on("error", ({ code, message }: NodeJS.ErrnoException) => {
    // The reader left on purpose, as `head` does.
    if (code === "EPIPE") process.exit(BROKEN_PIPE);
    console.error(`ortholab: cannot write to standard output: ${message}`);
    process.exit(1);
  });
  if (!fstatSync(1).isFile()) return;
  // Node's own write to a file passes for a success when the disk fills halfway through it.
  process.stdout._write = (chunk: Buffer, _encoding, done) => {
    try {
      writeFileSync(1, chunk);
    } catch (error) {
      return done(error as Error);
    }
    done();
  };
}

/** Sends progress, notices and warnings to standard error, and makes Ctrl-C stop the running call. */
export function useTerminal(): AbortSignal {
  watchStreams();
  const stop = new AbortController();
  let firstPress = Infinity;
  process.on("SIGINT", () => {
    // One Ctrl-C arrives several times, since npm and our launcher each pass it on.
    if (performance.now() - firstPress > SAME_PRESS_MS) process.exit(130);
    firstPress = Math.min(firstPress, performance.now());
    stop.abort();
  });
  setHost({
    signal: stop.signal,
    onProgress: showProgress,
    onWarning: showLine,
    onNotice: showLine,
  });
  return stop.signal;
}
