import { existsSync } from "node:fs";
import { isBuiltin } from "node:module";
import { basename, dirname, isAbsolute } from "node:path";
import type { CompletionInfo, Converter } from "tslab/dist/converter";
import type * as TypeScript from "typescript";
import { CellCache } from "./cell-cache";
import { typePaths } from "./modules";
import {
  compileFile,
  isSource,
  problemOf,
  withoutAttributes,
  type CompiledFile,
} from "./own-files";
import { CELL_PREFIX, isUsersFile, readUtf8, versionOf, type Compiled } from "./sources";
import { CompileError } from "./traceback";
import { cellAsFunctionBody, listImports } from "./transforms";
import {
  createConverter,
  endOfCell,
  getCodeMetadata,
  isCell,
  NODE_TYPES,
  ts,
  type ConverterHooks,
} from "./tslab";

type Builder = TypeScript.EmitAndSemanticDiagnosticsBuilderProgram;
type Emitted = Pick<Compiled, "js" | "map" | "imports"> & { declarations: string };

const OPTIONS = {
  sourceMap: true,
  allowImportingTsExtensions: true,
  paths: typePaths(),
  pathsBasePath: process.cwd(),
  types: ["node"],
  typeRoots: [dirname(dirname(NODE_TYPES))],
};

/** Reads a package's "exports". Only a fallback: a kept value's type may lie in a hidden file. */
const BY_EXPORTS = {
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  customConditions: ["node", "require"],
};

/** The compiler watches a package.json for other reasons, and tslab cannot take that news. */
const isEditable = (path: string): boolean =>
  isUsersFile(path) && basename(path) !== "package.json";

/** Not the errors of declarations: a value whose type cannot be written down is kept as `any`. */
function check(program: TypeScript.Program, files: TypeScript.SourceFile[]): void {
  let problems: TypeScript.Diagnostic[] = files.flatMap((f) => program.getSyntacticDiagnostics(f));
  if (problems.length === 0) problems = files.flatMap((f) => program.getSemanticDiagnostics(f));
  if (problems.length === 0) return;
  throw new CompileError(
    problems.map((problem) => {
      const file = problem.file!;
      // What is left open at the end of a cell is noticed only in the line that tslab adds there.
      return isCell(file)
        ? problemOf(problem, "", endOfCell(file))
        : problemOf(problem, file.fileName);
    }),
  );
}

/** Checks and compiles cells, and the user's own files. */
export class Compiler {
  private started?: Converter;
  private readonly cache = new CellCache<Emitted>([OPTIONS, NODE_TYPES, process.version]);
  /** The cache knows nothing of the cells that are marked `@module`. */
  private hasModuleCells = false;
  /** The latest cell, if it came from the cache. */
  private skipped?: { declarations: string; code: string };
  /** The disk, and the cells that are marked `@module`. */
  private system!: TypeScript.System;
  private builder!: Builder;
  private emitted = { js: "", map: "", imports: [] as string[] };
  /** Each tells the compiler of a change to one of the user's files. */
  private readonly pollers = new Set<() => void>();

  /** Throws a CompileError. Gives nothing for a cell that defines a module in memory. */
  compileCell(declarations: string, code: string, file: string): (Compiled & Emitted) | undefined {
    const metadata = getCodeMetadata(code);
    if (metadata.module) {
      this.hasModuleCells = true;
      this.poll();
      return void this.converter.addModule(metadata.module, code, metadata);
    }
    const cache = this.hasModuleCells ? undefined : this.cache;
    let cell = cache?.read(declarations, code);
    this.skipped = cell && { declarations, code };
    if (!cell) {
      cell = this.convert(declarations, code);
      cache?.write(declarations, code, cell);
    }
    return { ...cell, file, text: CELL_PREFIX + code };
  }

  /** Reads the types that the cache has spared it, so that an edit need not wait for that. */
  warmUp(): void {
    if (this.started && !this.skipped) return;
    const { declarations = "", code = "" } = this.skipped ?? {};
    this.skipped = undefined;
    this.convert(declarations, code);
  }

  compileFile(file: string): CompiledFile {
    return compileFile(file, this.read(file) ?? "", this.options);
  }

  read(file: string): string | undefined {
    return existsSync(file) ? readUtf8(file) : this.system?.readFile(file);
  }

  /** The user's own source file that `from` means by `name`, if it means one. */
  ownFile(name: string, from: string): string | undefined {
    if (!name.startsWith(".") && !isAbsolute(name)) return undefined;
    // The option is not public. It looks past a declaration file, to the code.
    const options = { ...this.options, noDtsResolution: true };
    const file = ts.resolveModuleName(name, from, options, this.system).resolvedModule
      ?.resolvedFileName;
    return file && isSource(file) && isUsersFile(file) ? file : undefined;
  }

  complete(declarations: string, code: string, position: number): CompletionInfo {
    this.poll();
    return this.converter.complete(declarations, code, position);
  }

  /** The cell as the compiler sees it, with CELL_PREFIX in front. */
  analyse(
    declarations: string,
    code: string,
  ): { cell: TypeScript.SourceFile; checker: TypeScript.TypeChecker } {
    this.poll();
    this.converter.inspect(declarations, code, 0);
    const program = this.builder.getProgram();
    return { cell: program.getSourceFiles().find(isCell)!, checker: program.getTypeChecker() };
  }

  private convert(declarations: string, code: string): Emitted {
    this.poll();
    const { declOutput = "" } = this.converter.convert(declarations, code);
    return { ...this.emitted, declarations: declOutput };
  }

  /** Made at first need, since it takes seconds. */
  private get converter(): Converter {
    return (this.started ??= createConverter({
      options: OPTIONS,
      watchFile: this.watchFile,
      onLook: (path) => this.cache.note(path),
      onHost: this.adaptHost,
      onProgram: (builder) => void (this.builder = builder),
      check,
      emitter: this.emitter,
    }));
  }

  private get options(): TypeScript.CompilerOptions {
    void this.converter;
    return this.builder.getCompilerOptions();
  }

  private poll(): void {
    for (const poll of [...this.pollers]) poll();
  }

  /** Looks just before each use, since a real watcher may tell of an edit too late. */
  private readonly watchFile: ConverterHooks["watchFile"] = (path, tell) => {
    if (!isEditable(path)) return { close() {} };
    let seen = versionOf(path);
    const poll = (): void => {
      const { Changed, Created, Deleted } = ts.FileWatcherEventKind;
      const [before, now] = [seen, (seen = versionOf(path))];
      if (now !== before) tell(path, !now ? Deleted : before ? Changed : Created);
    };
    this.pollers.add(poll);
    return { close: () => this.pollers.delete(poll) };
  };

  private readonly adaptHost: ConverterHooks["onHost"] = (host, system) => {
    this.system = system;
    const { options, readFile } = host;
    host.readFile = (path) => {
      const text = readFile(path);
      return text && isSource(path) ? withoutAttributes(text) : text;
    };
    const folder = system.getCurrentDirectory();
    const packagesCache = ts.createModuleResolutionCache(folder, (name) => name, options);
    // A missing file may have been written, or a package installed, by the time of the next cell.
    const lacksImports = new Set<string>();
    host.hasInvalidatedResolutions = (file) => lacksImports.has(file);
    host.resolveModuleNameLiterals = (names, from) => {
      const cache = isSource(from) ? undefined : packagesCache;
      const found = names.map(({ text }) => {
        // Node's types declare these, and a search would go through every folder above.
        if (isBuiltin(text)) return { resolvedModule: undefined };
        const plain = ts.resolveModuleName(text, from, options, system, cache);
        if (plain.resolvedModule?.extension.endsWith("ts")) return plain;
        const exported = ts.resolveModuleName(text, from, { ...options, ...BY_EXPORTS }, system);
        return exported.resolvedModule ? exported : plain;
      });
      if (isSource(from) && found.some((result) => !result.resolvedModule)) lacksImports.add(from);
      else lacksImports.delete(from);
      return found;
    };
  };

  private readonly emitter: ConverterHooks["emitter"] = (program) => {
    const emitted = (this.emitted = { js: "", map: "", imports: [] });
    return {
      after: [listImports(emitted.imports), cellAsFunctionBody(program.getTypeChecker())],
      write: (name, text) => void (emitted[name.endsWith(".map") ? "map" : "js"] = text),
    };
  };
}
