import { existsSync } from "node:fs";
import { basename, dirname, isAbsolute } from "node:path";
import type { CompletionInfo, Converter } from "tslab/dist/converter";
import type * as TypeScript from "typescript";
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
  private readonly converter: Converter;
  /** The disk, and the cells that are marked `@module`. */
  private system!: TypeScript.System;
  private builder!: Builder;
  private emitted = { js: "", map: "", imports: [] as string[] };
  /** Each tells the compiler of a change to one of the user's files. */
  private readonly pollers = new Set<() => void>();

  constructor() {
    this.converter = createConverter({
      options: OPTIONS,
      watchFile: this.watchFile,
      onHost: this.adaptHost,
      onProgram: (builder) => void (this.builder = builder),
      check,
      emitter: this.emitter,
    });
  }

  /** Throws a CompileError. Gives nothing for a cell that defines a module in memory. */
  compileCell(
    declarations: string,
    code: string,
    file: string,
  ): (Compiled & { declarations: string }) | undefined {
    this.poll();
    const metadata = getCodeMetadata(code);
    if (metadata.module) return void this.converter.addModule(metadata.module, code, metadata);
    const { declOutput = "" } = this.converter.convert(declarations, code);
    return { ...this.emitted, file, text: CELL_PREFIX + code, declarations: declOutput };
  }

  compileFile(file: string): CompiledFile {
    return compileFile(file, this.read(file) ?? "", this.options);
  }

  read(file: string): string | undefined {
    return existsSync(file) ? readUtf8(file) : this.system.readFile(file);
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

  private get options(): TypeScript.CompilerOptions {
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
    const packagesCache = ts.createModuleResolutionCache(process.cwd(), (name) => name, options);
    // A missing file may have been written, or a package installed, by the time of the next cell.
    const lacksImports = new Set<string>();
    host.hasInvalidatedResolutions = (file) => lacksImports.has(file);
    host.resolveModuleNameLiterals = (names, from) => {
      const cache = isSource(from) ? undefined : packagesCache;
      const found = names.map(({ text }) => {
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
