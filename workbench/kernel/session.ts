import { format } from "node:util";
import type { CompletionInfo } from "tslab/dist/converter";
import { entriesWritten } from "../../lib/core/cache-folder";
import { setHost } from "../../lib/core/host";
import {
  flushOutlet,
  metadataOf,
  progressDisplay,
  setOutlet,
  toBundle,
  type MimeBundle,
  type Publish,
} from "../../lib/plots/outlet";
import { warmUpRenderer } from "../../lib/plots/renderer";
import { Compiler } from "./compiler";
import { Executor } from "./executor";
import { helpAt } from "./help";
import { captureStreams, CellOutput, noticeDisplay } from "./outputs";
import type { ErrorContent, ExecuteReply, ExecuteRequest, Message } from "./protocol";
import { StopButton } from "./stop";
import { cellScript, CLIENT_SCRIPT, describeError } from "./traceback";
import { redirectDisplay } from "./tslab";
import { isSigint } from "./watchdog";

interface Run {
  output: CellOutput;
  stop: StopButton;
  error?: ErrorContent;
}

/** A kernel that has had no cell for this long is taken to be waiting for a reader. */
const IDLE_MS = 1000;

const bundleOf = async (value: unknown): Promise<MimeBundle> =>
  (await toBundle(value)) ?? { "text/plain": format(value) };

/** Gives cells their numbers, outputs and stop button. Positions here count UTF-16 units. */
export class Session {
  private readonly compiler = new Compiler();
  private readonly executor = new Executor(this.compiler);
  private count = 0;
  private run?: Run;
  private idle = this.whenIdle();

  constructor(private readonly warning?: string) {}

  async execute(
    request: ExecuteRequest,
    publish: (message: Message) => void,
  ): Promise<ExecuteReply> {
    const { code, silent = false, store_history = true, user_expressions = {} } = request;
    // Code that a client runs for its own ends is no cell, and takes no number.
    const isCell = store_history && !silent;
    const execution_count = isCell ? ++this.count : this.count;
    clearTimeout(this.idle);
    const run = this.begin(publish);
    run.output.send("execute_input", { code, execution_count });
    if (this.warning && isCell && execution_count === 1) console.warn(this.warning);
    try {
      const value = await this.evaluate(code, isCell ? cellScript(execution_count) : CLIENT_SCRIPT);
      await flushOutlet();
      if (value !== undefined && value !== null) {
        const data = await bundleOf(value);
        run.output.send("execute_result", { data, metadata: metadataOf(data), execution_count });
      }
      // This also lets Node report a rejection that nothing has handled.
      await run.stop.listen();
    } catch (error) {
      this.fail(error);
    }
    const { error } = run;
    this.executor.finish(!error);
    const reply: ExecuteReply = error
      ? { status: "error", execution_count, ...error }
      : { status: "ok", execution_count, user_expressions: await this.answer(user_expressions) };
    await run.stop.release();
    run.output.flush();
    // A headless run ends by killing its kernel.
    await entriesWritten();
    this.idle = this.whenIdle();
    return reply;
  }

  complete(code: string, position: number): CompletionInfo {
    return this.compiler.complete(this.executor.declarations, code, position);
  }

  help(code: string, position: number, withSource: boolean): string | undefined {
    return helpAt(this.compiler.analyse(this.executor.declarations, code), position, withSource);
  }

  interrupt(): void {
    this.run?.stop.press();
  }

  /** Shows an error under the latest cell, and fails that cell if it is still running. */
  fail(thrown: unknown): void {
    const { run } = this;
    if (!run) throw thrown;
    // Node ends a loop that never awaits by itself, and no signal handler hears of it.
    if (isSigint(thrown)) run.stop.press();
    const { aborted, reason } = run.stop.signal;
    if (aborted && run.error?.ename === "Interrupted") return;
    const error = describeError(aborted ? reason : thrown);
    run.error ??= error;
    run.output.send("error", error);
  }

  /** Cached cells and pictures need neither the compiler nor the renderer, but an edit will. */
  private whenIdle(): NodeJS.Timeout {
    const warmUp = async (): Promise<void> => {
      this.compiler.warmUp();
      await warmUpRenderer();
    };
    // Whatever goes wrong here will do so again in the cell that needs it.
    return setTimeout(() => warmUp().catch(() => {}), IDLE_MS);
  }

  private evaluate(code: string, script: string): Promise<unknown> {
    const { stop } = this.run!;
    return stop.limit(this.executor.run(code, script, () => stop.listen()));
  }

  /** The values of a client's expressions. An error in one is its answer, and fails no cell. */
  private async answer(expressions: Record<string, string>): Promise<Record<string, object>> {
    const answers: Record<string, object> = {};
    for (const [name, code] of Object.entries(expressions)) {
      try {
        const value = await this.evaluate(`(${code}\n)`, CLIENT_SCRIPT);
        answers[name] = { status: "ok", data: await bundleOf(value), metadata: {} };
      } catch (error) {
        answers[name] = { status: "error", ...describeError(error) };
      }
      this.executor.finish(false);
    }
    return answers;
  }

  private begin(publish: (message: Message) => void): Run {
    const output = new CellOutput(publish);
    const stop = StopButton.forNewCell();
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
      repeats: true,
    });
    redirectDisplay(send);
    return (this.run = { output, stop });
  }
}
