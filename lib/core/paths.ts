import { dirname, join, resolve, sep } from "node:path";

/** The folder that holds package.json, data/ and notebooks/. */
export const packageRoot: string = dirname(require.resolve("ortholab/package.json"));

/**
 * The private folder: the conda environment, the native engine, downloads and the result cache.
 * An installed copy keeps it beside node_modules, where a later `npm ci` cannot wipe it.
 */
export function homePath(...parts: string[]): string {
  const project = packageRoot.split(`${sep}node_modules${sep}`)[0];
  return resolve(process.env.ORTHOLAB_HOME || join(project, ".ortholab"), ...parts);
}
