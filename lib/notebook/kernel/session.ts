import { setImmediate } from "node:timers/promises";
import { format } from "node:util";
import { createExecutor, type Executor } from "tslab/dist/executor";
import { setHost } from "../../core/host";
import {
  flushOutlet,
  metadataOf,
  progressDisplay,
  setOutlet,
  toBundle,
  type Publish,
} from "../plots/outlet";
import type { Compiler } from "./compiler";
import { captureStreams, CellOutput, noticeDisplay } from "./outputs";
import type { ErrorContent, ExecuteReply, Message } from "./protocol";
import { StopButton } from "./stop";
import { cellScript, describeCompileError, describeError } from "./traceback";
import { AWAIT_HOOK } from "./transforms";

/** How long a stopped cell may take to tidy up before the kernel moves on without it. */
const GRACE_MS = 1500;

interface Run {
  output: CellOutput;
  stop: StopButton;
  compileProblems: string[];
  lastValue?: unknown;
  error?: ErrorContent;
}

/** Runs cells in tslab's executor, and adds what it lacks: errors, rich values and stopping. */
export class Session {
  readonly executor: Executor;
  count = 0;
  /** The name of the running code in a stack trace. */
  script = "";
  private run?: Run;

  constructor(
    private readonly compiler: Compiler,
    private readonly warning?: string,
  ) {
    const converters = { node: compiler, browser: compiler, close: compiler.close };
    // tslab logs a cell's last value, a thrown value alone, and a compile error as a format.
    this.executor = createExecutor(process.cwd(), converters, {
      log: (value) => (this.run!.lastValue = value),
      error: (first, ...rest) =>
        rest.length > 0 ? this.run!.compileProblems.push(format(first, ...rest)) : this.fail(first),
    });
    Object.assign(globalThis, { [AWAIT_HOOK]: (value: unknown) => this.run!.stop.pass(value) });
  }

  /** Code that a client runs for its own ends is no cell, and takes no number. */
  async execute(
    code: string,
    publish: (message: Message) => void,
    { isCell }: { isCell: boolean },
  ): Promise<ExecuteReply> {
    const execution_count = isCell ? ++this.count : this.count;
    this.script = isCell ? cellScript(execution_count) : "client";
    const run = this.begin(publish);
    run.output.send("execute_input", { code, execution_count });
    if (this.warning && isCell && execution_count === 1) console.warn(this.warning);
    try {
      await this.executor.execute(code);
      const value = await run.stop.race(run.lastValue);
      await flushOutlet();
      if (value !== undefined) {
        const data = (await toBundle(value)) ?? { "text/plain": format(value) };
        run.output.send("execute_result", { data, metadata: metadataOf(data), execution_count });
      }
    } catch (error) {
      this.fail(error);
    }
    if (run.compileProblems.length > 0) {
      this.report(describeCompileError(run.compileProblems, code));
    }
    // Node reports an unhandled rejection only when the event loop turns.
    await setImmediate();
    run.output.flush();
    return run.error
      ? { status: "error", execution_count, ...run.error }
      : { status: "ok", execution_count };
  }

  interrupt(): void {
    const { run } = this;
    run?.stop.press();
    setTimeout(() => this.run === run && this.executor.interrupt(), GRACE_MS);
  }

  /** Shows an error under the latest cell, and fails that cell if it is still running. */
  fail(thrown: unknown): void {
    if (!this.run) throw thrown;
    const { stop, error } = this.run;
    // Node ends a loop that never awaits by itself, and no signal handler hears of it.
    if ((thrown as NodeJS.ErrnoException)?.code === "ERR_SCRIPT_EXECUTION_INTERRUPTED")
      stop.press();
    if (stop.signal.aborted && error?.ename === "Interrupted") return;
    this.report(describeError(stop.signal.aborted ? stop.signal.reason : thrown, this.compiler));
  }

  private report(error: ErrorContent): void {
    this.run!.error ??= error;
    this.run!.output.send("error", error);
  }

  private begin(publish: (message: Message) => void): Run {
    const output = new CellOutput(publish);
    const stop = new StopButton();
    const send = (content: object, update?: boolean): void =>
      output.send(update ? "update_display_data" : "display_data", content);
    const display: Publish = (data, target) =>
      send(
        { data, metadata: metadataOf(data), transient: { display_id: target?.id } },
        target?.update,
      );
    captureStreams(output);
    setOutlet(display);
    setHost({
      signal: stop.signal,
      onProgress: progressDisplay(display),
      onNotice: noticeDisplay(display),
    });
    // For cells that use tslab's own `display`.
    Object.assign(module.require("tslab/dist/jupyter"), { lastWriteDisplayData: send });
    return (this.run = { output, stop, compileProblems: [] });
  }
}
