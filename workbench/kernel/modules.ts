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

/** Most of danfo's time to load goes to these, which only its statistics and its readers call. */
const DANFOS_EXTRAS = ["mathjs", "xlsx", "request", "node-fetch", "table"];

/** Stands for a package's exports, and loads it at the first use. */
function deferred(load: () => object): object {
  return new Proxy(function () {}, {
    // Compiled imports ask this at once. Without it they take the whole for the default export.
    get: (_, key) => (key === "__esModule" ? undefined : Reflect.get(load(), key)),
    apply: (_, self, parts) => Reflect.apply(load() as () => unknown, self, parts),
  });
}

export function deferDanfosExtras(): void {
  const { require: load } = Module.prototype;
  Module.prototype.require = function (this: Module, name: string) {
    const isExtra = DANFOS_EXTRAS.includes(name) && this.filename?.includes("danfojs-base");
    let loaded: object | undefined;
    return isExtra ? deferred(() => (loaded ??= load.call(this, name))) : load.call(this, name);
  };
}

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
