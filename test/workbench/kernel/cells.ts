import { after, before } from "node:test";
import { KernelClient, type KernelOptions } from "../../../workbench/runner/client";
import type { Output } from "../../../workbench/runner/notebook";
import type { ErrorContent, ExecuteReply } from "../../../workbench/kernel/protocol";
import { createRecorder } from "../../../workbench/runner/recorder";

/** A kernel for the tests of the suite that calls this. */
export function kernelForSuite(options: KernelOptions, client = () => KernelClient) {
  const record = createRecorder();
  let kernel: KernelClient;
  before(async () => void (kernel = await client().start(options)));
  after(() => kernel.close());
  const request: KernelClient["request"] = (...parts) => kernel.request(...parts);

  /** Presses the stop button at the first message that matches `stopAt`. */
  async function run(code: string, stopAt?: RegExp) {
    const outputs: Output[] = [];
    let messages = 0;
    const reply = await request<ExecuteReply & Partial<ErrorContent> & { execution_count: number }>(
      "execute_request",
      { code },
      (message) => {
        messages++;
        record(outputs, message);
        if (message.type === "execute_input" || !stopAt?.test(JSON.stringify(message))) return;
        stopAt = undefined;
        kernel.interrupt();
      },
    );
    const texts = outputs.map((output) =>
      "data" in output ? output.data["text/plain"] : "text" in output ? output.text : output.ename,
    );
    return { ...reply, outputs, texts, messages };
  }

  /** The cursor is where `marked` has a "‸". */
  const atCursor = (marked: string) => ({
    code: marked.replace("‸", ""),
    cursor_pos: [...marked].indexOf("‸"),
  });

  return {
    run,
    request,
    interrupt: () => kernel.interrupt(),
    /** What the cell shows, or else its traceback. */
    shown: (code: string) => run(code).then(({ texts, traceback = texts }) => traceback.join("\n")),
    complete: (marked: string) =>
      request<{ matches: string[]; cursor_start: number; cursor_end: number }>(
        "complete_request",
        atCursor(marked),
      ),
    help: (marked: string, detail_level = 0) =>
      request<{ data: Record<string, string> }>("inspect_request", {
        ...atCursor(marked),
        detail_level,
      }).then(({ data }) => data["text/plain"]),
  };
}
