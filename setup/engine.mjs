import { existsSync, mkdirSync, readdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { checkLoads, compileAddon } from "./compiler.mjs";
import { ensureEnvironment, mainEnvironment } from "./conda.mjs";
import { ensure, isLink, isReady, readStamp } from "./folders.mjs";
import { installApart } from "./npm.mjs";
import { homePath, packageRoot } from "./paths.mjs";
import { windowsAdvice } from "./platform.mjs";
import { SetupError } from "./programs.mjs";

const TFJS_NODE = { "@tensorflow/tfjs-node": "4.22.0" };
/** Linked into the binding. One that lacks them still runs, until the next set-up. */
const ADDITIONS = ["quiet-logs.cc", "graph-threads.cc"];

/**
 * By platform: conda-forge has no 2.19.1 for macOS.
 * @type {Record<string, string>}
 */
const LIBTENSORFLOW = {
  "linux-x64": "libtensorflow=2.19.1",
  "linux-arm64": "libtensorflow=2.19.1",
  "darwin-x64": "libtensorflow=2.18.0",
  "darwin-arm64": "libtensorflow=2.18.0",
};

const platform = `${process.platform}-${process.arch}`;

const engineFolder = () => ({
  path: homePath("engine"),
  recipe: [TFJS_NODE, LIBTENSORFLOW[platform]],
});

/** The Node to run on. The binding loads only under the environment's, whose libstdc++ it needs. */
export function bestNode() {
  const isUsable = isReady(mainEnvironment()) && isReady(engineFolder());
  return isUsable ? homePath("env", "bin", "node") : process.execPath;
}

/** What to do when the native engine does not load. */
export function engineAdvice() {
  if (!isReady(mainEnvironment()) || !isReady(engineFolder())) {
    const madeIn = readStamp(homePath("env"))?.path ?? homePath("env");
    const cause = madeIn === homePath("env") ? "" : "The project has moved since its set-up. ";
    return windowsAdvice() ?? `${cause}For the native engine run: npx ortholab setup`;
  }
  return realpathSync(bestNode()) === realpathSync(process.execPath)
    ? `Delete ${homePath("engine")} and run: npx ortholab setup`
    : `For the native engine, run this script with ${bestNode()}`;
}

/** The environment that holds libtensorflow. */
export function libraryFolder() {
  const main = homePath("env");
  const hasOwn = isLink(main) && existsSync(join(main, "include", "tensorflow"));
  return hasOwn ? main : homePath("engine", "tensorflow");
}

async function ensureLibrary() {
  if (libraryFolder() === homePath("env")) return;
  const version = LIBTENSORFLOW[platform];
  if (!version) throw new SetupError(`conda-forge has no libtensorflow for ${platform}.`);
  // Apart from JupyterLab, so that neither a failure nor an old dependency here can cost that.
  // Unless the build is named, a machine with an NVIDIA driver gets gigabytes of CUDA.
  await ensureEnvironment({ path: libraryFolder(), recipe: [`${version}=cpu*`] });
}

/** @param {string} tfjsNode */
async function compileBinding(tfjsNode) {
  const sources = readdirSync(join(tfjsNode, "binding")).filter((name) => name.endsWith(".cc"));
  mkdirSync(join(tfjsNode, "lib", "napi-v8"), { recursive: true });
  const args = [
    sources.map((name) => join("binding", name)),
    ADDITIONS.map((name) => join(packageRoot, "setup", name)),
    ["-DTF_NewSessionOptions=optionsWithThreads", "-labsl_log_globals"],
    ["-o", join("lib", "napi-v8", "tfjs_binding.node")],
  ];
  await compileAddon(libraryFolder(), args.flat(), tfjsNode);
}

/** A copy of tfjs-node that no `npm ci` can wipe, bound to conda-forge's libtensorflow. */
export function ensureEngine() {
  const folder = engineFolder();
  folder.recipe.push(...ADDITIONS);
  return ensure(folder, async () => {
    console.error(`Building the native engine in ${folder.path}`);
    await ensureLibrary();
    await installApart(folder.path, { dependencies: TFJS_NODE });
    const tfjsNode = join(folder.path, "node_modules", "@tensorflow", "tfjs-node");
    await compileBinding(tfjsNode);
    // Only an engine that loads is stamped as ready.
    await checkLoads(tfjsNode);
  });
}
