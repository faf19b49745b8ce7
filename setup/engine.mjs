import { existsSync, mkdirSync, readdirSync, realpathSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { ensureEnvironment, mainEnvironment } from "./conda.mjs";
import { ensure, isLink, isReady, readStamp } from "./folders.mjs";
import { installApart } from "./npm.mjs";
import { homePath, packageRoot } from "./paths.mjs";
import { findProgram, runStep, SetupError } from "./programs.mjs";

const TFJS_NODE = { "@tensorflow/tfjs-node": "4.22.0" };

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
    return `${cause}For the native engine run: npx ortholab setup`;
  }
  return realpathSync(bestNode()) === realpathSync(process.execPath)
    ? `Delete ${homePath("engine")} and run: npx ortholab setup`
    : `For the native engine, run this script with ${bestNode()}`;
}

/** Gives the folder of an environment that holds libtensorflow. */
async function ensureLibrary() {
  const main = homePath("env");
  if (isLink(main) && existsSync(join(main, "include", "tensorflow"))) return main;
  const version = LIBTENSORFLOW[platform];
  if (!version) throw new SetupError(`conda-forge has no libtensorflow for ${platform}.`);
  // Apart from JupyterLab, so that neither a failure nor an old dependency here can cost that.
  // Unless the build is named, a machine with an NVIDIA driver gets gigabytes of CUDA.
  const library = { path: homePath("engine", "tensorflow"), recipe: [`${version}=cpu*`] };
  await ensureEnvironment(library);
  return library.path;
}

/**
 * @param {string} compiler
 * @param {string} library
 * @param {string} tfjsNode
 */
async function compileBinding(compiler, library, tfjsNode) {
  const [include, lib] = [join(library, "include"), join(library, "lib")];
  const sources = readdirSync(join(tfjsNode, "binding")).filter((name) => name.endsWith(".cc"));
  mkdirSync(join(tfjsNode, "lib", "napi-v8"), { recursive: true });
  const args = [
    ["-O2", "-w", "-shared", "-fPIC", "-std=c++17", "-DNAPI_VERSION=8"],
    process.platform === "darwin" ? ["-undefined", "dynamic_lookup"] : [],
    [`-I${include}`, `-I${homePath("env", "include", "node")}`],
    sources.map((name) => join("binding", name)),
    [join(packageRoot, "setup", "quiet-logs.cc")],
    [`-L${lib}`, "-ltensorflow", "-ltensorflow_framework", "-labsl_log_globals"],
    ["-Xlinker", "-rpath", "-Xlinker", lib],
    ["-o", join("lib", "napi-v8", "tfjs_binding.node")],
  ];
  await runStep(compiler, args.flat(), { cwd: tfjsNode });
}

/** A copy of tfjs-node that no `npm ci` can wipe, bound to conda-forge's libtensorflow. */
export function ensureEngine() {
  const folder = engineFolder();
  return ensure(folder, async () => {
    console.error(`Building the native engine in ${folder.path}`);
    const library = await ensureLibrary();
    await installApart(folder.path, { dependencies: TFJS_NODE });
    const tfjsNode = join(folder.path, "node_modules", "@tensorflow", "tfjs-node");
    const borrowed = { path: homePath("compiler"), recipe: ["cxx-compiler"] };
    const compiler = findProgram("g++", "clang++");
    if (!compiler) await ensureEnvironment(borrowed);
    await compileBinding(compiler ?? join(borrowed.path, "bin", "c++"), library, tfjsNode);
    await rm(borrowed.path, { recursive: true, force: true });
    // Only an engine that loads is stamped as ready.
    await runStep(homePath("env", "bin", "node"), ["-e", "require(process.argv[1])", tfjsNode], {
      env: { ...process.env, TF_CPP_MIN_LOG_LEVEL: "3" },
    });
  });
}
