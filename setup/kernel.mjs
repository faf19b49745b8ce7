// What Jupyter starts. It builds first, so that restarting the kernel picks up an edit to lib/.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { isCheckout } from "./paths.mjs";

// The stop button may be pressed while the kernel starts, and must not end it.
process.on("SIGINT", () => {});
const parent = process.ppid;

/** In a process group of its own, because Jupyter sends that signal to the kernel's whole group. */
async function builds() {
  const checkout = JSON.stringify(new URL("checkout.mjs", import.meta.url));
  const code = `import(${checkout}).then((it) => it.ensureBuild()).catch(() => process.exit(1))`;
  const child = spawn(process.execPath, ["--eval", code], { detached: true, stdio: "inherit" });
  const [exitCode] = await once(child, "exit");
  return !exitCode;
}

// tsc writes its output in spite of type errors, so the kernel can still start.
const isBroken = isCheckout && !(await builds());
const problem = isBroken
  ? "The library has compile errors. To see them, run: npm run build"
  : undefined;
const { launchKernel } = createRequire(import.meta.url)("../dist/workbench/kernel/launcher.js");
await launchKernel(process.argv[2], parent, problem);
