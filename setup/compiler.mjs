import { rm } from "node:fs/promises";
import { join } from "node:path";
import { ensureEnvironment } from "./conda.mjs";
import { homePath } from "./paths.mjs";
import { findProgram, runStep } from "./programs.mjs";

/**
 * Compiles a Node addon against the libtensorflow in `library`. With no compiler on PATH, it borrows
 * conda-forge's until `returnCompiler`.
 * @param {string} library
 * @param {string[]} args The sources, the output and any flags of their own.
 * @param {string} cwd
 */
export async function compileAddon(library, args, cwd) {
  const compiler = findProgram("g++", "clang++");
  if (!compiler) await ensureEnvironment({ path: homePath("compiler"), recipe: ["cxx-compiler"] });
  const lib = join(library, "lib");
  const all = [
    ["-O2", "-w", "-shared", "-fPIC", "-std=c++17", "-DNAPI_VERSION=8"],
    process.platform === "darwin" ? ["-undefined", "dynamic_lookup"] : [],
    [`-I${join(library, "include")}`, `-I${homePath("env", "include", "node")}`],
    args,
    [`-L${lib}`, "-ltensorflow", "-ltensorflow_framework"],
    ["-Xlinker", "-rpath", "-Xlinker", lib],
  ];
  await runStep(compiler ?? homePath("compiler", "bin", "c++"), all.flat(), { cwd });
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
