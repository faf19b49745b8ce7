// conda picks a libtensorflow for the processor that it runs on, and a private folder may be shared
// with an older one. That is asked directly: under emulation, /proc/cpuinfo describes another.
import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { compile } from "./compiler.mjs";
import { ensure, hashOf } from "./folders.mjs";
import { homePath, packageRoot } from "./paths.mjs";

const SOURCE = join(packageRoot, "setup", "processor.cc");
const probe = () => homePath("engine", "processor", "processor.node");

/**
 * The highest level of x86-64 that a package of a conda environment asks for.
 * @param {string} environment
 */
function neededLevel(environment) {
  const records = join(environment, "conda-meta");
  const names = existsSync(records) ? readdirSync(records) : [];
  const levels = names
    .filter((name) => name.endsWith(".json"))
    .flatMap((name) => JSON.parse(readFileSync(join(records, name), "utf8")).depends ?? [])
    .map((spec) => Number(/^_x86_64-microarch-level\D*(\d)/.exec(spec)?.[1] ?? 1));
  return Math.max(1, ...levels);
}

/** @param {string} library The environment that holds libtensorflow. */
export async function ensureProbe(library) {
  if (process.arch !== "x64") return;
  const level = `-DNEEDED_LEVEL=${neededLevel(library)}`;
  const path = homePath("engine", "processor");
  await ensure({ path, recipe: [hashOf([SOURCE]), level] }, () => {
    mkdirSync(path);
    return compile([level, SOURCE, "-o", probe()], path);
  });
}

/** Why the private engine must not be loaded on this machine, if it must not. */
export function processorObstacle() {
  if (!existsSync(probe()) || createRequire(import.meta.url)(probe())) return undefined;
  return "its libtensorflow needs instructions, such as AVX2, that this processor lacks";
}
