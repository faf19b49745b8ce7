import Module from "node:module";
import { join, relative } from "node:path";
import { homePath, packageRoot } from "../../lib/core/paths";

/** What a cell can import wherever its notebook lies, beside "ortholab": the kernel's own copies. */
const LENT = ["danfojs-node", "ml-matrix", "@tensorflow/tfjs", "@tensorflow/tfjs-core", "tslab"];

const danfoHome = homePath("danfo");
const folders = [...module.paths, join(danfoHome, "node_modules")];

/** With their inner files, or a cell could keep no value whose type a package does not export. */
const lentPaths = [...LENT, ...LENT.map((name) => `${name}/*`)];

/** The compiler names a file by one of its `paths` only if that is relative to their base. */
const fromHere = (...parts: string[]): string => `./${relative(process.cwd(), join(...parts))}`;

/** The compiler's `paths` option. */
export const typePaths: Record<string, string[]> = {
  ortholab: [fromHere(packageRoot, "dist", "index.d.ts")],
  "ortholab/papers": [fromHere(packageRoot, "dist", "lib", "index.d.ts")],
  "ortholab/*": [fromHere(packageRoot, "dist", "entries", "*.d.ts")],
  "ortholab/dist/*": [fromHere(packageRoot, "dist", "*")],
  "ortholab/package.json": [fromHere(packageRoot, "package.json")],
  ...Object.fromEntries(
    lentPaths.map((path) => [path, folders.map((folder) => fromHere(folder, path))]),
  ),
};

type Resolve = (request: string, parent?: NodeJS.Module, ...rest: unknown[]) => string;

export function redirectImports(): void {
  const loader = Module as unknown as { _resolveFilename: Resolve };
  const resolve = loader._resolveFilename.bind(Module);
  const ours = (name: string): string =>
    resolve(name, module, false, { paths: [__dirname, danfoHome] });
  loader._resolveFilename = (request, parent, ...rest) => {
    const from = parent?.filename ?? "";
    // Our own package, by its "exports", wherever the notebook lies.
    if (/^ortholab($|\/)/.test(request)) return resolve(request, module, false);
    // danfo would load a second tfjs, and the two would quarrel over one engine.
    if (request === "@tensorflow/tfjs-node" && from.includes("danfojs-node")) {
      return ours("@tensorflow/tfjs");
    }
    const isLent = LENT.includes(request) && !from.includes("node_modules");
    return isLent ? ours(request) : resolve(request, parent, ...rest);
  };
}
