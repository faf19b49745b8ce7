import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runStep } from "./programs.mjs";

/**
 * @param {string} folder
 * @param {string[]} args
 */
export function npm(folder, args) {
  const quiet = ["--no-audit", "--no-fund", "--no-update-notifier", "--loglevel=error"];
  // Inside an npm script, npm would otherwise act on the project that runs the script.
  return runStep("npm", [...args, "--prefix", folder, ...quiet], { cwd: folder });
}

/**
 * Installs packages into a folder of their own, without running their install scripts.
 * @param {string} folder
 * @param {object} manifest
 */
export function installApart(folder, manifest) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), JSON.stringify({ private: true, ...manifest }));
  return npm(folder, ["install", "--ignore-scripts"]);
}
