// What Jupyter starts. It builds first, so that restarting the kernel picks up an edit to lib/.
import { createRequire } from "node:module";
import { ensureBuild } from "./checkout.mjs";

// tsc writes its output in spite of type errors, so the kernel can still start.
const problem = await ensureBuild().then(
  () => undefined,
  () => "lib/ has compile errors. To see them, run: npm run build",
);
const { launchKernel } = createRequire(import.meta.url)("../dist/notebook/kernel/launcher.js");
await launchKernel(process.argv[2], problem);
