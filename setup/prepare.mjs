import { ensureBuild, ensureDependencies } from "./checkout.mjs";
import { ensureEnvironment, findConda, mainEnvironment } from "./conda.mjs";
import { ensureDanfo } from "./danfo.mjs";
import { ensureEngine } from "./engine.mjs";
import { isReady } from "./folders.mjs";
import { writeKernelspec } from "./jupyter.mjs";
import { SetupError } from "./programs.mjs";

export { findConda } from "./conda.mjs";
export { bestNode } from "./engine.mjs";
export { findJupyter, serveNotebooks } from "./jupyter.mjs";

async function ensureNative() {
  if (!isReady(mainEnvironment()) && !findConda()) {
    console.error(
      "No micromamba, mamba or conda is on PATH, so there is no private JupyterLab or native " +
        "engine. Install one (see environment.md), then run: npx ortholab setup",
    );
    return;
  }
  await ensureEnvironment(mainEnvironment());
  await ensureEngine();
}

/**
 * Does whatever part of set-up is still to do.
 * @returns {Promise<boolean>} False if a part failed that the library can run without.
 */
export async function prepare() {
  await ensureDependencies();
  await ensureBuild();
  let isWhole = true;
  for (const step of [ensureNative, ensureDanfo]) {
    await step().catch((error) => {
      if (!(error instanceof SetupError)) throw error;
      console.error(`Set-up is incomplete: ${error.message} To try again: npx ortholab setup`);
      isWhole = false;
    });
  }
  writeKernelspec();
  return isWhole;
}
