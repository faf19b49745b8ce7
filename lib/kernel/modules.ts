import Module from "node:module";
import { join } from "node:path";
import { homePath, packageRoot } from "../core/paths";

/**
 * Where a cell's imports lead, wherever its notebook lies. "ortholab" is always the copy that runs
 * this kernel. Any other package is the notebook's own if it has one, and else one of ours.
 */
const fallbackRoots = [packageRoot, homePath("danfo")];

const ownFolders = fallbackRoots.map((root) => join(root, "node_modules", "*"));

/** For the compiler's `paths`, which come before its usual search: hence only our own names. */
export const typePaths: Record<string, string[]> = {
  ortholab: [join(packageRoot, "dist", "index.d.ts")],
  ...Object.fromEntries(
    ["danfojs-node", "ml-matrix", "@tensorflow/tfjs"].map((name) => [
      name,
      ownFolders.map((folder) => folder.replace(/\*$/, name)),
    ]),
  ),
};

type Resolve = (request: string, parent?: NodeJS.Module, ...rest: unknown[]) => string;

export function redirectImports(): void {
  const loader = Module as unknown as { _resolveFilename: Resolve };
  const resolve = loader._resolveFilename.bind(Module);
  loader._resolveFilename = (request, parent, ...rest) => {
    if (request === "ortholab") return join(packageRoot, "dist", "index.js");
    // danfo would load a second tfjs, or a tfjs-node with no binding. It gets the library's tfjs.
    if (request === "@tensorflow/tfjs-node" && parent?.filename?.includes("danfojs-node")) {
      return resolve("@tensorflow/tfjs", module);
    }
    try {
      return resolve(request, parent, ...rest);
    } catch (error) {
      if (!(request in typePaths)) throw error;
      return resolve(request, module, false, { paths: fallbackRoots });
    }
  };
}
