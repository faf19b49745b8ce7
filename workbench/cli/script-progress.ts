// A script's calls nest, and it prints between them, so they share one line that gives way to any output.
import type { Progress } from "../../lib/core/host";
import { progressDisplay } from "../../lib/plots/progress";

const MS_BETWEEN_LOGGED_LINES = 10_000;
const ERASE_LINE = "\r\x1b[K";

/** Draws the last line of a terminal, which the next output erases. */
function statusLine(): (text: string) => void {
  const draw = process.stderr.write.bind(process.stderr);
  let [isDrawn, isLineOpen] = [false, false];
  function erase(): void {
    if (isDrawn) draw(ERASE_LINE);
    isDrawn = false;
  }
  // Standard output reaches the same terminal through a pipe too, as with `tee`.
  for (const stream of [process.stdout, process.stderr]) {
    const write = stream.write.bind(stream) as (...parts: unknown[]) => boolean;
    stream.write = (chunk: string | Uint8Array, ...rest: unknown[]) => {
      erase();
      if (stream.isTTY && chunk.length > 0) isLineOpen = !["\n", 0x0a].includes(chunk.at(-1)!);
      return write(chunk, ...rest);
    };
  }
  process.on("exit", erase);
  return (text) => {
    if (isLineOpen) return;
    draw(ERASE_LINE + text.slice(0, (process.stderr.columns || 80) - 1));
    isDrawn = true;
  };
}

/** For a log, which cannot be drawn over. */
function occasionalLine(): (text: string) => void {
  let last = performance.now();
  return (text) => {
    if (performance.now() - last < MS_BETWEEN_LOGGED_LINES) return;
    last = performance.now();
    console.error(text);
  };
}

/** An `onProgress` with a notebook's words. Each outermost call that took a while leaves one line. */
export function scriptProgress(): (progress: Progress) => void {
  const showRunning = process.stderr.isTTY ? statusLine() : occasionalLine();
  const fresh = (): ReturnType<typeof progressDisplay> =>
    progressDisplay(({ "text/plain": text, "text/html": bars }) => {
      if (bars) return showRunning(text.replaceAll("\n", " › "));
      if (text) console.error(text);
      display = fresh();
    });
  let display = fresh();
  return (progress) => display(progress);
}
