import { join } from "node:path";
import { packageRoot } from "../../../lib/core/paths";
import { start } from "../../helpers";

const MAIN = JSON.stringify(join(packageRoot, "dist/workbench/cli/main.js"));

/** Node's arguments for a command in one process, where the launcher is not what is tested. */
export const COMMAND = [
  "-e",
  `require(${MAIN}).main(process.argv).then((code) => (process.exitCode = code))`,
  "ortholab",
];

/** Gives a function that runs ortholab in `cwd`, with a cache of its own. */
export function commandIn(cwd: string) {
  const env = { ...process.env, ORTHOLAB_CACHE: join(cwd, "cache") };
  return (...args: string[]) => start(process.execPath, [...COMMAND, ...args], { cwd, env }).ended;
}
