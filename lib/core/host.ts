/** One report from a long call. */
export interface Progress {
  /** The same for every report of one call. */
  id: string;
  label: string;
  done: number;
  /** Missing when the call cannot know it, as in a loop that runs until it converges. */
  total?: number;
  elapsedSeconds: number;
  secondsLeft?: number;
  /** A short remark on the present state, such as "loss 2.31". */
  note?: string;
  /** A quantity so far, for a live plot. */
  curve?: { name: string; xLabel: string; x: readonly number[]; y: readonly number[] };
  /** Set on the last report, whether the call completed or not. */
  ended?: "completed" | "stopped";
}

/** What every long call takes. Both default to those of the notebook or the command line. */
export interface TaskOptions {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** The program that runs the library: the kernel, the command line, or nothing in particular. */
export interface Host extends TaskOptions {
  onWarning?: (message: string) => void;
  onNotice?: (message: string) => void;
  /** Whether the same short calls will come again, as a notebook's do, and so are worth caching. */
  repeats?: boolean;
}

// On globalThis, so that the host outlives a reload of the library in a running kernel.
const HOST = Symbol.for("ortholab.host");
const shared = globalThis as { [HOST]?: Host };

export function setHost(host: Host): void {
  shared[HOST] = host;
}

export function currentHost(): Host {
  return shared[HOST] ?? {};
}

export function warn(message: string): void {
  (currentHost().onWarning ?? console.warn)(message);
}

/** One line on something that went as it should, such as how a file was read. Scripts get none. */
export function notify(message: string): void {
  currentHost().onNotice?.(message);
}
