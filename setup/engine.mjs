import { existsSync, mkdirSync, readdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { checkLoads, compileAddon } from "./compiler.mjs";
import { ensureEnvironment, mainEnvironment } from "./conda.mjs";
import { ensure, hashOf, isLink, isReady, readStamp } from "./folders.mjs";
import { installApart } from "./npm.mjs";
import { homePath, packageRoot } from "./paths.mjs";
import { windowsAdvice } from "./platform.mjs";
import { ensureProbe, processorObstacle } from "./processor.mjs";
import { SetupError } from "./programs.mjs";

const TFJS_NODE = { "@tensorflow/tfjs-node": "4.22.0" };
/** Linked into the binding. One that lacks them still runs, until the next set-up. */
const ADDITIONS = ["quiet-logs.cc", "graph-threads.cc"].map((name) =>
  join(packageRoot, "setup", name),
);
const BINDING_FLAGS = ["-DTF_NewSessionOptions=optionsWithThreads", "-labsl_log_globals"];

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

const tfjsNode = () => homePath("engine", "node_modules", "@tensorflow", "tfjs-node");

/** Stamped apart from the engine, so that a new binding needs no download. */
const bindingFolder = () => ({
  path: join(tfjsNode(), "lib", "napi-v8"),
  recipe: [hashOf(ADDITIONS), BINDING_FLAGS],
});

const OWN_HOME = "Give this machine an ORTHOLAB_HOME of its own, and run: npx ortholab setup";

/** The Node to run on. The binding loads only under the environment's, whose libstdc++ it needs. */
export function bestNode() {
  const isUsable = isReady(mainEnvironment()) && isReady(engineFolder());
  return isUsable ? homePath("env", "bin", "node") : process.execPath;
}

/** What to do when the native engine does not load. */
export function engineAdvice() {
  if (processorObstacle()) return OWN_HOME;
  if (![mainEnvironment(), engineFolder(), bindingFolder()].every(isReady)) {
    const env = homePath("env");
    const hasMoved = !isLink(env) && (readStamp(env)?.path ?? env) !== env;
    const cause = hasMoved ? "The project has moved since its set-up. " : "";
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

function ensureBinding() {
  const folder = bindingFolder();
  return ensure(folder, async () => {
    console.error(`Building the binding in ${folder.path}`);
    mkdirSync(folder.path, { recursive: true });
    const theirs = join(tfjsNode(), "binding");
    const sources = readdirSync(theirs).filter((name) => name.endsWith(".cc"));
    const output = ["-o", join(folder.path, "tfjs_binding.node")];
    await compileAddon(
      libraryFolder(),
      [...sources, ...ADDITIONS, ...BINDING_FLAGS, ...output],
      theirs,
    );
    // Only a binding that loads is stamped as ready.
    await checkLoads(tfjsNode());
  });
}

/** A copy of tfjs-node that no `npm ci` can wipe, bound to conda-forge's libtensorflow. */
export async function ensureEngine() {
  const folder = engineFolder();
  if (isLink(folder.path)) return;
  await ensure(folder, async () => {
    console.error(`Installing the native engine into ${folder.path}`);
    await ensureLibrary();
    await installApart(folder.path, { dependencies: TFJS_NODE });
  });
  await ensureProbe(libraryFolder());
  // Before anything is rebuilt: it would not load here, and the other machines would lose it.
  const obstacle = processorObstacle();
  if (obstacle) throw new SetupError(`${obstacle}. ${OWN_HOME}`);
  await ensureBinding();
}
