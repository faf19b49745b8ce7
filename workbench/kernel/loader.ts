import Module, { createRequire } from "node:module";
import { dirname, resolve } from "node:path";
import { types } from "node:util";
import type { Compiler } from "./compiler";
import { instantiate, type Compiled } from "./sources";
import { stopHooks } from "./stop";
import { MODULES, STOP } from "./transforms";

type Exports = Record<string, unknown>;

/** What compiled code imports through. */
export interface ModuleAccess {
  require: NodeJS.Require;
  /** What `import * as` gives, so a CommonJS module's exports are also its default. */
  namespace(name: string): Exports;
  import(name: string): Promise<Exports>;
}

interface OwnModule extends Compiled {
  module?: { exports: Exports; loaded: boolean };
}

/** How `require` refuses a package that `import` may take. */
const NEEDS_IMPORT = [
  "ERR_REQUIRE_ESM",
  "ERR_REQUIRE_ASYNC_MODULE",
  "ERR_PACKAGE_PATH_NOT_EXPORTED",
];

/** `import(name)`, as if it were written in the file `from`. */
function importFrom(from: string, name: string): Promise<Exports> {
  const module = new Module(from) as Module & { _compile(code: string, file: string): void };
  module._compile("module.exports = (name) => import(name);", from);
  return module.exports(name);
}

/** Loads what cells import: packages of either module system, and the user's own files. */
export class Loader {
  private readonly cellPath = resolve("cell.js");
  private readonly ownModules = new Map<string, OwnModule>();
  private readonly esModules = new Map<string, Exports>();

  readonly access: ModuleAccess = this.accessFrom(this.cellPath);

  constructor(private readonly compiler: Compiler) {}

  /** After an edit all the user's files load afresh, since any of them may hold the old one. */
  forgetStale(): void {
    const isStale = ({ file, text, module }: OwnModule): boolean =>
      !module?.loaded || this.compiler.read(file) !== text;
    let isFresh = false;
    try {
      isFresh = ![...this.ownModules.values()].some(isStale);
    } catch {
      // A file that can no longer be read is reported by the cell that next imports it.
    }
    if (!isFresh) this.ownModules.clear();
  }

  /** Does the waiting that these imports need, so that a cell has no `await` but its own. */
  async prepare(names: string[], from = this.cellPath): Promise<void> {
    for (const name of names) {
      const file = this.compiler.ownFile(name, from);
      if (!file) await this.preparePackage(name, from);
      else if (!this.ownModules.has(file)) await this.prepare(this.ownModule(file).imports, file);
    }
  }

  private async preparePackage(name: string, from: string): Promise<void> {
    try {
      this.requireFrom(from)(name);
    } catch (error) {
      if (!NEEDS_IMPORT.includes((error as NodeJS.ErrnoException)?.code ?? "")) throw error;
      const exports = { ...(await importFrom(from, name)) };
      Object.defineProperty(exports, "__esModule", { value: true });
      this.esModules.set(`${from}\n${name}`, exports);
    }
    // Or a tensor made before the library's first call would lie on tfjs's slowest backend.
    if (name === "@tensorflow/tfjs")
      await (await import("../../lib/engine/backend.js")).startEngine();
  }

  private accessFrom(from: string): ModuleAccess {
    const require = this.requireFrom(from);
    const namespace = (name: string): Exports => {
      const exports = require(name);
      const isModule = exports?.__esModule || types.isModuleNamespaceObject(exports);
      return isModule ? exports : { ...exports, default: exports };
    };
    const load = (name: string): Promise<Exports> =>
      this.prepare([name], from).then(() => namespace(name));
    return { require, namespace, import: load };
  }

  private requireFrom(from: string): NodeJS.Require {
    const require = createRequire(from);
    const load = (name: string): unknown => {
      const file = this.compiler.ownFile(name, from);
      return file ? this.evaluate(file) : (this.esModules.get(`${from}\n${name}`) ?? require(name));
    };
    return Object.assign(load, require);
  }

  private ownModule(file: string): OwnModule {
    if (!this.ownModules.has(file)) this.ownModules.set(file, this.compiler.compileFile(file));
    return this.ownModules.get(file)!;
  }

  private evaluate(file: string): Exports {
    const own = this.ownModule(file);
    if (own.module) return own.module.exports;
    const opening = `(function (exports, require, module, __filename, __dirname, ${MODULES}, ${STOP}) {`;
    const body = instantiate<(...parts: unknown[]) => void>(own, opening, "})");
    const module = (own.module = { exports: {}, loaded: false as boolean });
    const access = this.accessFrom(file);
    body(module.exports, access.require, module, file, dirname(file), access, stopHooks);
    module.loaded = true;
    return module.exports;
  }
}
