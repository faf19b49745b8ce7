// The twin of lib/core/paths.ts, which is not built yet when set-up starts.
import { existsSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";

export const packageRoot = resolve(fileURLToPath(import.meta.url), "..", "..");

/** An installed copy comes built, with its dependencies and without its lock file. */
export const isCheckout =
  existsSync(join(packageRoot, "package-lock.json")) &&
  !packageRoot.includes(`${sep}node_modules${sep}`);

/** @param {string[]} parts */
export function homePath(...parts) {
  const project = packageRoot.split(`${sep}node_modules${sep}`)[0];
  return resolve(process.env.ORTHOLAB_HOME || join(project, ".ortholab"), ...parts);
}
