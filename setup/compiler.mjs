import { rm } from "node:fs/promises";
import { join } from "node:path";
import { ensureEnvironment } from "./conda.mjs";
import { homePath } from "./paths.mjs";
import { findProgram, runStep } from "./programs.mjs";

/**
 * Compiles a Node addon. With no compiler on PATH, it borrows conda-forge's until `returnCompiler`.
 * @param {string[]} args The sources, the output and any flags of their own.
 * @param {string} cwd
 */
export async function compile(args, cwd) {
  const compiler = findProgram("g++", "clang++");
  if (!compiler) await ensureEnvironment({ path: homePath("compiler"), recipe: ["cxx-compiler"] });
  const all = [
    ["-O2", "-w", "-shared", "-fPIC", "-std=c++17", "-DNAPI_VERSION=8"],
    // Bound at once, an undefined symbol fails `checkLoads` and not some later call.
    process.platform === "darwin" ? ["-undefined", "dynamic_lookup"] : ["-Wl,-z,now"],
    args,
    `-I${homePath("env", "include", "node")}`,
  ];
  await runStep(compiler ?? homePath("compiler", "bin", "c++"), all.flat(), { cwd });
}

/**
 * `compile`, against the libtensorflow in `library`.
 * @param {string} library
 * @param {string[]} args
 * @param {string} cwd
 */
export function compileAddon(library, args, cwd) {
  const lib = join(library, "lib");
  const all = [
    `-I${join(library, "include")}`,
    args,
    [`-L${lib}`, "-ltensorflow", "-ltensorflow_framework"],
    ["-Xlinker", "-rpath", "-Xlinker", lib],
  ];
  return compile(all.flat(), cwd);
}

export const returnCompiler = () => rm(homePath("compiler"), { recursive: true, force: true });

/**
 * Fails unless `path` loads under the environment's Node.
 * @param {string} path
 */
export function checkLoads(path) {
  return runStep(homePath("env", "bin", "node"), ["-e", "require(process.argv[1])", path], {
    env: { ...process.env, TF_CPP_MIN_LOG_LEVEL: "3" },
  });
}
