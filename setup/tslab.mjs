import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { ensure } from "./folders.mjs";
import { installApart } from "./npm.mjs";
import { homePath, packageRoot } from "./paths.mjs";
import { refuseWindows } from "./platform.mjs";

/** @param {string} path */
const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

/**
 * A checkout's own, or a project's that happens to be the same.
 * @param {string} version
 */
function inNodeModules(version) {
  try {
    const manifest = createRequire(import.meta.url).resolve("tslab/package.json");
    return readJson(manifest).version === version ? dirname(manifest) : undefined;
  } catch {
    return undefined;
  }
}

/**
 * The folder of tslab, which an installed copy gets at first need. It cannot be a plain dependency:
 * its old compiler has a `tsc`, which npm may link in place of the project's own.
 */
export async function ensureTslab() {
  refuseWindows();
  const { tslab } = readJson(join(packageRoot, "package.json")).devDependencies;
  const found = inNodeModules(tslab);
  if (found) return found;
  const path = homePath("tslab");
  await ensure({ path, recipe: [{ tslab }] }, () => {
    console.error(`Installing the kernel's tslab into ${path}`);
    return installApart(path, { dependencies: { tslab } });
  });
  return join(path, "node_modules", "tslab");
}
