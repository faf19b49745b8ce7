import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { ensure } from "./folders.mjs";
import { homePath, packageRoot } from "./paths.mjs";
import { findProgram, runStep, SetupError } from "./programs.mjs";

/** @typedef {{ path: string, recipe: string[] }} Environment */

export const findConda = () => findProgram("micromamba", "mamba", "conda");

/** @returns {Environment} The one that environment.yml describes. */
export function mainEnvironment() {
  const text = readFileSync(join(packageRoot, "environment.yml"), "utf8");
  // No YAML parser is installed yet, and `create` is the one verb that the three tools share.
  const items = text.split(/^dependencies:/m)[1].matchAll(/^\s*- ([^#\r\n]+)/gm);
  return { path: homePath("env"), recipe: [...items].map(([, spec]) => spec.trim()) };
}

/**
 * Takes an environment off the user's global list, which micromamba cannot be told to leave alone.
 * @param {string} path
 */
export function unlist(path) {
  const list = join(homedir(), ".conda", "environments.txt");
  const lines = existsSync(list) ? readFileSync(list, "utf8").split("\n") : [];
  if (lines.includes(path)) writeFileSync(list, lines.filter((line) => line !== path).join("\n"));
}

/** @param {Environment} environment */
export function ensureEnvironment(environment) {
  const { path, recipe } = environment;
  return ensure(environment, async () => {
    const conda = findConda();
    if (!conda) {
      throw new SetupError(`${recipe.join(", ")} need micromamba, mamba or conda on PATH.`);
    }
    console.error(`Installing ${recipe.join(", ")} from conda-forge into ${path}`);
    const downloads = `${path}.downloads`;
    const env = { CONDA_PKGS_DIRS: downloads, ...process.env, XDG_CACHE_HOME: downloads };
    const channel = ["--override-channels", "--channel", "conda-forge"];
    await runStep(conda, ["create", "--yes", "--quiet", "--prefix", path, ...channel, ...recipe], {
      env,
    });
    unlist(path);
    await rm(downloads, { recursive: true, force: true });
  });
}
