import Module, { createRequire } from "node:module";
import { dirname, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { types } from "node:util";
import { InputError } from "../../lib/core/errors";
import type { Compiler } from "./compiler";
import { isEsModule, type CompiledFile } from "./own-files";
import { instantiate, isUsersFile, readUtf8, versionOf } from "./sources";
import { stopHooks } from "./stop";
import { MODULES, STOP } from "./transforms";

type Exports = Record<string, unknown>;

/** Finds, reads and compiles the user's own files. */
export type OwnFiles = Pick<Compiler, "ownFile" | "read" | "compileFile">;

/** What compiled code imports through. */
export interface ModuleAccess {
  require: NodeJS.Require;
  /** What `import * as` gives, so a CommonJS module's exports are also its default. */
  namespace(name: string): Exports;
  import(name: string | URL): Promise<Exports>;
  /** `import.meta`. */
  meta: object;
}

interface OwnModule extends CompiledFile {
  module?: Module;
  /** The end of a file that has a top-level `await`. */
  loading?: Promise<void>;
  /** Success is what is noted, since a stop can break into a file and run no `catch`. */
  hasLoaded?: boolean;
}

/** Compiled code takes its helpers from `this`. In Node, a CommonJS package is its own default. */
const ES_MODULE_HELPERS = {
  __importDefault: (exports: Exports) =>
    exports?.__esModule && "default" in exports ? exports : { default: exports },
};

const asPath = (name: string): string => (name.startsWith("file:") ? fileURLToPath(name) : name);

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
  /** The versions of the user's files that Node loaded: JSON, and what a `createRequire` asks for. */
  private readonly loadedByNode = new Map<string, number | undefined>();
  private readonly esModules = new Map<string, Exports>();

  readonly access: ModuleAccess = this.accessFrom(this.cellPath);

  constructor(private readonly compiler: OwnFiles) {
    for (const extension of [".js", ".json"]) {
      const load = require.extensions[extension]!;
      require.extensions[extension] = (module, file) => {
        if (isUsersFile(file)) {
          this.loadedByNode.set(file, versionOf(file));
          // Node would replace the letters of another encoding, and say nothing.
          if (extension === ".json") readUtf8(file);
        }
        return load(module, file);
      };
    }
  }

  /** For the start of a cell, when no file is still loading: one that has not ended has failed. */
  forgetFailed(): void {
    const modules = [...this.ownModules.values()];
    if (modules.some(({ hasLoaded }) => !hasLoaded)) this.forgetUsersFiles();
  }

  /** Does the waiting that these imports need, so that a cell has no `await` but its own. */
  prepare(names: string[], from = this.cellPath): Promise<void> {
    if (!this.isFresh()) this.forgetUsersFiles();
    return this.prepareAll(names, from, []);
  }

  private isFresh(): boolean {
    const isSame = ({ file, text }: OwnModule): boolean => this.compiler.read(file) === text;
    try {
      return (
        [...this.ownModules.values()].every(isSame) &&
        [...this.loadedByNode].every(([file, version]) => versionOf(file) === version)
      );
    } catch {
      // A file that can no longer be read is reported by the cell that next imports it.
      return false;
    }
  }

  /** After an edit all load afresh, since any of them may hold the old one. */
  private forgetUsersFiles(): void {
    this.ownModules.clear();
    for (const file of this.loadedByNode.keys()) delete require.cache[file];
    this.loadedByNode.clear();
  }

  /** `seen` grows, so that a cycle of imports ends. */
  private async prepareAll(names: string[], from: string, seen: string[]): Promise<void> {
    for (const name of names.map(asPath)) {
      const file = this.compiler.ownFile(name, from);
      if (!file) await this.preparePackage(name, from);
      else if (!seen.includes(file)) {
        seen.push(file);
        await this.prepareFile(this.ownModule(file), seen);
      }
    }
  }

  private async prepareFile(own: OwnModule, seen: string[]): Promise<void> {
    if (!own.module) await this.prepareAll(own.imports, own.file, seen);
    if (own.awaits) await (own.loading ??= this.evaluateAwaiting(own));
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
    const load = async (name: string | URL): Promise<Exports> => {
      await this.prepare([String(name)], from);
      return namespace(String(name));
    };
    const url = pathToFileURL(from).href;
    const resolve = (name: string): string =>
      /^\.{0,2}\//.test(name) ? new URL(name, url).href : pathToFileURL(require.resolve(name)).href;
    const meta = { url, filename: from, dirname: dirname(from), resolve };
    return { require, namespace, import: load, meta };
  }

  private requireFrom(from: string): NodeJS.Require {
    const require = createRequire(from);
    const load = (given: string): unknown => {
      const name = asPath(given);
      const file = this.compiler.ownFile(name, from);
      if (file) return this.exportsOf(this.ownModule(file));
      return this.esModules.get(`${from}\n${name}`) ?? require(name);
    };
    return Object.assign(load, require);
  }

  private ownModule(file: string): OwnModule {
    if (!this.ownModules.has(file)) this.ownModules.set(file, this.compiler.compileFile(file));
    return this.ownModules.get(file)!;
  }

  private exportsOf(own: OwnModule): Exports {
    if (own.module) return own.module.exports;
    if (own.awaits) {
      throw new InputError(`${own.file} has a top-level await, so use import and not require.`);
    }
    this.evaluate(own);
    own.hasLoaded = true;
    return own.module!["exports"];
  }

  private async evaluateAwaiting(own: OwnModule): Promise<void> {
    await this.evaluate(own);
    own.hasLoaded = true;
  }

  private evaluate(own: OwnModule): unknown {
    const { file, awaits } = own;
    // Two functions, so that the file may declare a `require` or a `__dirname` of its own.
    const names = `exports, require, module, __filename, __dirname, ${MODULES}, ${STOP}`;
    const opening = `((${names}) => ${awaits ? "async " : ""}function () {`;
    const bind = instantiate<(...parts: unknown[]) => () => unknown>(own, opening, "})");
    const access = this.accessFrom(file);
    const module = Object.assign(new Module(file), { filename: file, require: access.require });
    own.module = module;
    // The two ways in which a script asks whether it is the one that was run.
    const main = file === process.argv[1];
    Object.assign(access.meta, { main });
    if (main) access.require.main = module;
    const body = bind(
      module.exports,
      access.require,
      module,
      file,
      dirname(file),
      access,
      stopHooks,
    );
    return body.call(isEsModule(file) ? ES_MODULE_HELPERS : module.exports);
  }
}
