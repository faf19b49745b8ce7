import { setImmediate } from "node:timers/promises";

const MS_BETWEEN_YIELDS = 50;

/** The stop button of one cell. */
export class StopButton {
  private readonly controller = new AbortController();
  private lastYield = performance.now();
  readonly signal: AbortSignal = this.controller.signal;

  press(): void {
    const reason = Object.assign(new Error("The cell was stopped."), { name: "Interrupted" });
    this.controller.abort(reason);
  }

  /** Stands in every `await` of a cell: gives what `value` gives, unless the button was pressed. */
  async pass<T>(value: T): Promise<Awaited<T>> {
    const result = await value;
    if (performance.now() - this.lastYield > MS_BETWEEN_YIELDS) {
      // A signal handler runs only when the event loop turns; a microtask is not enough.
      await setImmediate();
      this.lastYield = performance.now();
    }
    this.signal.throwIfAborted();
    return result;
  }

  /** Like `pass`, but does not wait for `value` once the button is pressed. */
  race<T>(value: T): Promise<Awaited<T>> {
    return new Promise((resolve, reject) => {
      this.signal.addEventListener("abort", () => reject(this.signal.reason));
      Promise.resolve(value).then(resolve, reject);
    });
  }
}
