import Module from "node:module";
import { dirname, join, relative } from "node:path";
import { homePath, packageRoot } from "../../lib/core/paths";

/** What a cell can import wherever its notebook lies, beside "ortholab" and "tslab". */
const LENT = ["danfojs-node", "ml-matrix", "@tensorflow/tfjs", "@tensorflow/tfjs-core"];

const danfoHome = homePath("danfo");
const folders = [...module.paths, join(danfoHome, "node_modules")];

/** With their inner files, or a cell could keep no value whose type a package does not export. */
const lentPaths = [...LENT, ...LENT.map((name) => `${name}/*`)];

/** The compiler names a file by one of its `paths` only if that is relative to their base. */
const fromHere = (...parts: string[]): string => `./${relative(process.cwd(), join(...parts))}`;

/** The compiler's `paths` option, once imports are redirected. */
export const typePaths = (): Record<string, string[]> => ({
  ortholab: [fromHere(packageRoot, "dist", "index.d.ts")],
  "ortholab/papers": [fromHere(packageRoot, "dist", "lib", "index.d.ts")],
  "ortholab/*": [fromHere(packageRoot, "dist", "entries", "*.d.ts")],
  "ortholab/dist/*": [fromHere(packageRoot, "dist", "*")],
  "ortholab/package.json": [fromHere(packageRoot, "package.json")],
  tslab: [fromHere(dirname(require.resolve("tslab/package.json")))],
  "tslab/*": [fromHere(dirname(require.resolve("tslab/package.json")), "*")],
  ...Object.fromEntries(
    lentPaths.map((path) => [path, folders.map((folder) => fromHere(folder, path))]),
  ),
});

type Resolve = (request: string, parent?: NodeJS.Module, ...rest: unknown[]) => string;

/** Gives the kernel and the cells the kernel's own copies. `tslab` is the folder of that package. */
export function redirectImports(tslab: string): void {
  const loader = Module as unknown as { _resolveFilename: Resolve };
  const resolve = loader._resolveFilename.bind(Module);
  const ours = (name: string): string =>
    resolve(name, module, false, { paths: [__dirname, danfoHome] });
  loader._resolveFilename = (request, parent, ...rest) => {
    const from = parent?.filename ?? "";
    // Our own package, by its "exports", wherever the notebook lies.
    if (/^ortholab($|\/)/.test(request)) return resolve(request, module, false);
    if (/^tslab($|\/)/.test(request)) return resolve(tslab + request.slice("tslab".length));
    // danfo would load a second tfjs, and the two would quarrel over one engine.
    if (request === "@tensorflow/tfjs-node" && from.includes("danfojs-node")) {
      return ours("@tensorflow/tfjs");
    }
    const isLent = LENT.includes(request) && !from.includes("node_modules");
    return isLent ? ours(request) : resolve(request, parent, ...rest);
  };
}
