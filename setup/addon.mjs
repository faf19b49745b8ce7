// The library's own C++, in lib/engine/cpp/. It only saves time, so all runs without it.
import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { checkLoads, compileAddon } from "./compiler.mjs";
import { libraryFolder } from "./engine.mjs";
import { ensure, hashOf, isReady } from "./folders.mjs";
import { homePath, packageRoot } from "./paths.mjs";

const SOURCES = join(packageRoot, "lib", "engine", "cpp");
// These let loops be vectorised, and still keep NaN and Infinity.
const FLAGS = ["-O3", "-fopenmp-simd", "-fno-math-errno", "-fno-trapping-math", "-pthread"];

const sourceNames = () => readdirSync(SOURCES).filter((name) => /^[^.]+\.(cc|h)$/.test(name));
const binary = () => join(addonFolder().path, "addon.node");

/** Named by its sources, so that two versions can share one home. */
function addonFolder() {
  const hash = hashOf(sourceNames().map((name) => join(SOURCES, name)));
  return { path: homePath("engine", `addon-${hash.slice(0, 8)}`), recipe: [hash, FLAGS] };
}

/** Where the addon is, if it was built from today's sources. */
export const addonPath = () => (isReady(addonFolder()) ? binary() : undefined);

export function ensureAddon() {
  const folder = addonFolder();
  return ensure(folder, async () => {
    console.error(`Building the addon in ${folder.path}`);
    mkdirSync(folder.path);
    const units = sourceNames().filter((name) => name.endsWith(".cc"));
    await compileAddon(libraryFolder(), [...FLAGS, ...units, "-o", binary()], SOURCES);
    await checkLoads(binary());
  });
}
