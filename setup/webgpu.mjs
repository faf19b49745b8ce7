import { ensure } from "./folders.mjs";
import { installApart } from "./npm.mjs";
import { homePath } from "./paths.mjs";
import { webGpuObstacle } from "./platform.mjs";
import { SetupError } from "./programs.mjs";

const dependencies = { webgpu: "0.6.2", "@tensorflow/tfjs-backend-webgpu": "4.22.0" };

/** Dawn, which is WebGPU for Node, and tfjs's backend for it. They take 200 MB, so only on request. */
export async function ensureWebGpu() {
  const obstacle = webGpuObstacle();
  if (obstacle) throw new SetupError(obstacle);
  const path = homePath("webgpu");
  return ensure({ path, recipe: [dependencies] }, () => {
    console.error(`Installing WebGPU into ${path}`);
    return installApart(path, { dependencies });
  });
}
