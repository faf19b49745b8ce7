import Module from "node:module";
import { homePath } from "../../lib/core/paths";

/** Node 22 can keep what V8 makes of each file, by its content. */
const compileCache = Module as {
  enableCompileCache?(folder: string): void;
  flushCompileCache?(): void;
};

/**
 * Starts the kernel on the ports that a Jupyter connection file names. It ends when the process
 * `parent` does. Cell 1 shows `warning`.
 */
export async function launchKernel(
  connectionFile: string,
  parent: number,
  warning?: string,
): Promise<void> {
  // Before anything slow is loaded. There is nothing to stop yet, but SIGINT would end the process.
  process.on("SIGINT", () => {});
  await (await import("./watchdog.js")).startWatchdog(parent);
  Error.stackTraceLimit = 40;
  compileCache.enableCompileCache?.(homePath("compiled"));
  // Node would save it only at a clean exit, and a kernel is often killed.
  setInterval(() => compileCache.flushCompileCache?.(), 1000).unref();
  const tslab = await (await import("./install.js")).ensureTslab();
  // Only from here on can tslab be loaded.
  const { redirectImports, deferDanfosExtras } = await import("./modules.js");
  redirectImports(tslab);
  deferDanfosExtras();
  const session = new (await import("./session.js")).Session(warning);
  const { KernelServer } = await import("./server.js");
  process.on("SIGINT", () => session.interrupt());
  process.on("uncaughtException", (error) => session.fail(error));
  process.on("unhandledRejection", (error) => session.fail(error));
  await new KernelServer(session, connectionFile).init();
}

if (require.main === module) void launchKernel(process.argv[2], Number(process.argv[3]));
