import { ensureAddon } from "./addon.mjs";
import { ensureBuild, ensureDependencies } from "./checkout.mjs";
import { returnCompiler } from "./compiler.mjs";
import { condaAdvice, ensureEnvironment, mainEnvironment } from "./conda.mjs";
import { ensureDanfo } from "./danfo.mjs";
import { ensureEngine } from "./engine.mjs";
import { isReady } from "./folders.mjs";
import { writeKernelspec } from "./jupyter.mjs";
import { checkNode, refuseWindows } from "./platform.mjs";
import { ensureTslab } from "./tslab.mjs";
import { ensureWebGpu } from "./webgpu.mjs";

export { condaAdvice, findConda } from "./conda.mjs";
export { bestNode } from "./engine.mjs";
export { findJupyter, serveNotebooks } from "./jupyter.mjs";

/**
 * Tries a step that the library can run without, and says whether it worked.
 * @param {string} part
 * @param {() => Promise<unknown>} step
 */
async function attempt(part, step) {
  try {
    await step();
    return true;
  } catch (error) {
    console.error(`Set-up is incomplete, without ${part}: ${/** @type {Error} */ (error).message}`);
    console.error("To try again, run: npx ortholab setup");
    return false;
  }
}

async function ensureNative() {
  if (!isReady(mainEnvironment()) && condaAdvice()) {
    console.error(condaAdvice());
    return false;
  }
  const isWhole =
    (await attempt("JupyterLab or the native engine", () =>
      ensureEnvironment(mainEnvironment()),
    )) &&
    (await attempt("the native engine", ensureEngine)) &&
    (await attempt("the addon", ensureAddon));
  await returnCompiler();
  return isWhole;
}

/**
 * Does whatever part of set-up is still to do.
 * @param {{ webgpu?: boolean }} [wanted]
 * @returns {Promise<boolean>} False if a part is missing that the library can run without.
 */
export async function prepare({ webgpu } = {}) {
  checkNode();
  refuseWindows();
  await ensureDependencies();
  await ensureBuild();
  const parts = [
    await ensureNative(),
    await attempt("the kernel", ensureTslab),
    await attempt("danfojs-node", ensureDanfo),
  ];
  if (webgpu) parts.push(await attempt("WebGPU", ensureWebGpu));
  writeKernelspec();
  return parts.every(Boolean);
}
