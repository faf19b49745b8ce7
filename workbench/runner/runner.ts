import { basename, dirname, resolve } from "node:path";
import { InputError } from "../../lib/core/errors";
import type { TaskOptions } from "../../lib/core/host";
import { runTask } from "../../lib/core/task";
import type { PresetName } from "../../lib/experiments/preset";
import { KernelClient } from "./client";
import { readNotebook, type Cell, type Notebook } from "./notebook";
import type { ErrorContent, ExecuteReply } from "../kernel/protocol";
import { createRecorder } from "./recorder";

export interface RunOptions extends TaskOptions {
  preset?: PresetName;
  /** The most that one cell may take. Default: no limit. */
  timeoutSeconds?: number;
}

const KERNELSPEC = {
  name: "ortholab",
  display_name: "TypeScript (ortholab)",
  language: "typescript",
};
const LONGEST_TIMER_MS = 2 ** 31 - 1;

function hasTag({ metadata }: Cell, tag: string): boolean {
  const { tags } = metadata as { tags?: unknown };
  return Array.isArray(tags) && tags.includes(tag);
}

/**
 * Runs a notebook top to bottom in a fresh kernel and gives it with its outputs. Writes nothing.
 * An error ends the run, unless its cell has the tag `raises-exception`.
 */
export async function runNotebook(path: string, options: RunOptions = {}): Promise<Notebook> {
  const { preset = process.env.ORTHOLAB_PRESET, timeoutSeconds = Infinity, signal } = options;
  const notebook = await readNotebook(path);
  const cells = notebook.cells.filter((cell) => cell.cell_type === "code" && cell.source.trim());
  if (cells.length === 0) return notebook;
  const record = createRecorder();
  const kernel = await KernelClient.start({
    cwd: dirname(resolve(path)),
    env: { ORTHOLAB_PRESET: preset },
  });

  // The first failure ends the run, and it need not come from the cell that is running.
  let fail!: (reason: unknown) => void;
  const failed = new Promise<never>((_, reject) => (fail = reject));
  failed.catch(() => {});
  const failCell = (position: number, cause: string): void =>
    fail(new InputError(`${path}, code cell ${position + 1}: ${cause}`));
  const onAbort = (): void => fail(signal?.reason);
  signal?.addEventListener("abort", onAbort);

  async function runCell(position: number): Promise<void> {
    const cell = cells[position];
    const mayFail = hasTag(cell, "raises-exception");
    const timer = setTimeout(
      () => failCell(position, `still running after ${timeoutSeconds} s.`),
      Math.min(timeoutSeconds * 1000, LONGEST_TIMER_MS),
    );
    const reply = kernel.request<ExecuteReply>(
      "execute_request",
      { code: cell.source, stop_on_error: !mayFail },
      (message) => {
        record(cell.outputs!, message);
        if (message.type === "error" && !mayFail) {
          failCell(position, (message.content as ErrorContent).traceback.join("\n"));
        }
      },
    );
    reply.catch((error: Error) => failCell(position, error.message));
    try {
      cell.execution_count = (
        await Promise.race([failed, reply.catch(() => failed)])
      ).execution_count;
    } finally {
      clearTimeout(timer);
    }
  }

  try {
    const info = await kernel.request<{ language_info: object }>("kernel_info_request", {});
    await runTask({ label: basename(path), total: cells.length }, options, async (advance) => {
      for (let position = 0; position < cells.length; position++) {
        await advance(position, { note: `cell ${position + 1} of ${cells.length}` });
        await runCell(position);
      }
    });
    const metadata = { kernelspec: KERNELSPEC, language_info: info.language_info };
    return { ...notebook, metadata: { ...notebook.metadata, ...metadata } };
  } finally {
    signal?.removeEventListener("abort", onAbort);
    await kernel.close();
  }
}
