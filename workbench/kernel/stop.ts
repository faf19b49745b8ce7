import { setImmediate } from "node:timers/promises";
import { trustAsPure } from "../../lib/core/pure-functions";

const MS_BETWEEN_YIELDS = 50;
/** How long a stopped cell may take to tidy up before the kernel moves on without it. */
const GRACE_MS = 1500;

/** The running cell's. */
let current: StopButton | undefined;

/** The stop button of one cell, from the cell's start until `release`. */
export class StopButton {
  private readonly controller = new AbortController();
  private lastYield = performance.now();
  readonly signal: AbortSignal = this.controller.signal;

  static forNewCell(): StopButton {
    return (current = new StopButton());
  }

  press(): void {
    const reason = Object.assign(new Error("The cell was stopped."), { name: "Interrupted" });
    if (current === this) this.controller.abort(reason);
  }

  async release(): Promise<void> {
    // A stopped loop may be between two awaits, and must find this button at the next one.
    if (this.signal.aborted) await setImmediate();
    current = undefined;
  }

  /** Lets a press be heard, and throws if there was one. */
  async listen(): Promise<void> {
    // Twice, because the first turn of the event loop may be past its look for news.
    await setImmediate();
    await setImmediate();
    this.lastYield = performance.now();
    await this.obey();
  }

  /** Like `listen`, but cheap enough for every pass of a loop. */
  check(): Promise<void> {
    return performance.now() - this.lastYield > MS_BETWEEN_YIELDS ? this.listen() : this.obey();
  }

  /** Gives what `work` gives, but does not wait long for it once the button is pressed. */
  limit<T>(work: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      this.signal.addEventListener("abort", () => setTimeout(reject, GRACE_MS, this.signal.reason));
      work.then(resolve, reject);
    });
  }

  private async obey(): Promise<void> {
    // What is left of a stopped cell never wakes, or it could change variables under a later one.
    if (this.signal.aborted && current !== this) await new Promise(() => {});
    this.signal.throwIfAborted();
  }
}

/** Stands in every `await` of a cell: gives what `value` gives, unless the button was pressed. */
export async function pass<T>(value: T): Promise<Awaited<T>> {
  const button = current;
  try {
    return await value;
  } finally {
    await button?.check();
  }
}

/** Stands in every `for await` of a cell. */
export async function* passEach<T>(items: AsyncIterable<T> | Iterable<T>): AsyncGenerator<T> {
  let button = current;
  try {
    for await (const item of items) {
      await button?.check();
      yield item;
      button = current;
    }
  } finally {
    await button?.check();
  }
}

/** What compiled code calls. */
export const stopHooks = { pass, passEach };
trustAsPure(pass, passEach);
