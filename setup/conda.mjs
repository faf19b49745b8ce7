import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { ensure } from "./folders.mjs";
import { homePath, packageRoot } from "./paths.mjs";
import { refuseWindows, windowsAdvice } from "./platform.mjs";
import { findProgram, isProgram, runStep, SetupError } from "./programs.mjs";

/** @typedef {{ path: string, recipe: string[] }} Environment */

/** With the command that micromamba's manual gives for Linux and macOS. */
const NO_CONDA =
  "No micromamba, mamba or conda is on PATH, and JupyterLab and the native engine come from " +
  'conda-forge. To get micromamba, run: "${SHELL}" <(curl -L micro.mamba.pm/install.sh)';

/** What the user has to do before anything can come from conda-forge, if anything. */
export const condaAdvice = () => windowsAdvice() ?? (findConda() ? undefined : NO_CONDA);

/** Their installers often define a shell function, and leave PATH as it was. */
export function findConda() {
  const { MAMBA_EXE = "", CONDA_EXE = "" } = process.env;
  const elsewhere = [MAMBA_EXE, CONDA_EXE, join(homedir(), ".local", "bin", "micromamba")];
  return findProgram("micromamba", "mamba", "conda") ?? elsewhere.find(isProgram);
}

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
    refuseWindows();
    const conda = findConda();
    if (!conda) throw new SetupError(NO_CONDA);
    console.error(`Installing ${recipe.join(", ")} from conda-forge into ${path}`);
    const downloads = `${path}.downloads`;
    const env = { CONDA_PKGS_DIRS: downloads, ...process.env, XDG_CACHE_HOME: downloads };
    const channel = ["--override-channels", "--channel", "conda-forge"];
    const create = ["create", "--yes", "--quiet", "--prefix", path];
    await runStep(conda, [...create, ...channel, ...recipe], { env });
    unlist(path);
    await rm(downloads, { recursive: true, force: true });
  });
}
