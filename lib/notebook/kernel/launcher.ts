import { createCompiler } from "./compiler";
import { redirectImports } from "./modules";

/** Starts the kernel on the ports that a Jupyter connection file names. Cell 1 shows `warning`. */
export async function launchKernel(connectionFile: string, warning?: string): Promise<void> {
  Error.stackTraceLimit = 40;
  redirectImports();
  // First, because tslab's other modules would load its converter without our options.
  const compiler = createCompiler(() => session.script);
  const [{ Session }, { KernelServer }] = await Promise.all([
    import("./session.js"),
    import("./server.js"),
  ]);
  const session: InstanceType<typeof Session> = new Session(compiler, warning);
  process.on("SIGINT", () => session.interrupt());
  process.on("uncaughtException", (error) => session.fail(error));
  process.on("unhandledRejection", (error) => session.fail(error));

  // A client that is killed cannot say goodbye, and its kernel would hold its memory for ever.
  const parent = process.ppid;
  setInterval(() => process.ppid !== parent && process.exit(1), 1000).unref();

  await new KernelServer(session, connectionFile).init();
}

if (require.main === module) void launchKernel(process.argv[2]);
