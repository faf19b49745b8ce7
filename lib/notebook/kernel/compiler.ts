import { createRequire, SourceMap, type SourceMapping } from "node:module";
import { dirname } from "node:path";
import type * as TypeScript from "typescript";
import type { Converter } from "tslab/dist/converter";
import { typePaths } from "./modules";
import { expandShorthands, hookAwaits } from "./transforms";

const load = createRequire(require.resolve("tslab"));
const INLINE_MAP = /\/\/# sourceMappingURL=data:application\/json;base64,(\S+)\s*$/;

export interface Place {
  /** From 1. */
  line: number;
  text: string;
}

export interface Compiler extends Converter {
  /** Where a position in a stack trace lies in the TypeScript of the cell named `script`. */
  locate(script: string, line: number, column: number): Place | undefined;
}

/** The compiler's usual program, with one more transform in what it emits. */
function programMaker(
  ts: typeof TypeScript,
): TypeScript.CreateProgram<TypeScript.EmitAndSemanticDiagnosticsBuilderProgram> {
  return (...parts) => {
    const builder = ts.createEmitAndSemanticDiagnosticsBuilderProgram(...parts);
    const { emit } = builder;
    builder.emit = (file, write, token, onlyTypes, transformers) => {
      const before = [expandShorthands(ts, builder.getProgram().getTypeChecker())];
      return emit(file, write, token, onlyTypes, { ...transformers, before });
    };
    return builder;
  };
}

/**
 * tslab takes no compiler options, so its converter is loaded over a TypeScript that adds ours.
 * It compiles a cell in two passes (to a module, then to CommonJS); `onMaps` gets a map of each.
 */
function loadConverter(onMaps: (maps: SourceMap[]) => void): Converter {
  const compilerPath = load.resolve("@tslab/typescript-for-tslab");
  const ts = load(compilerPath) as typeof TypeScript;
  load.cache[compilerPath]!.exports = {
    ...ts,
    createWatchCompilerHost(files: string[], options: object, system: TypeScript.System) {
      const ours: TypeScript.CompilerOptions = {
        ...options,
        inlineSourceMap: true,
        paths: typePaths,
        pathsBasePath: process.cwd(),
        // Only the Node types that came with tslab: newer ones need a newer compiler.
        types: ["node"],
        typeRoots: [dirname(dirname(load.resolve("@types/node/package.json")))],
      };
      const ignore = (): void => {};
      const host = ts.createWatchCompilerHost(
        files,
        ours,
        system,
        programMaker(ts),
        ignore,
        ignore,
      );
      // tslab has room for one timer, and throws when a new file nearby makes the compiler set a
      // second. That one can go: its work is done before each cell anyway.
      host.setTimeout = (work, ms) =>
        work.name === "invalidateResolutionsOfFailedLookup"
          ? undefined
          : system.setTimeout!(work, ms);
      return host;
    },
    transpileModule(code: string, options: TypeScript.TranspileOptions) {
      const firstMap = INLINE_MAP.exec(code)?.[1];
      const { outputText, sourceMapText } = ts.transpileModule(code.replace(INLINE_MAP, ""), {
        ...options,
        compilerOptions: { ...options.compilerOptions, sourceMap: true },
        transformers: { before: [hookAwaits(ts)] },
      });
      const maps = firstMap ? [sourceMapText!, Buffer.from(firstMap, "base64").toString()] : [];
      onMaps(maps.map((text) => new SourceMap(JSON.parse(text))));
      return { outputText: outputText.replace(/\/\/# sourceMappingURL=\S+\s*$/, "") };
    },
  };
  return (load("./converter") as typeof import("tslab/dist/converter")).createConverter({});
}

/** tslab's converter, with each cell's script named by `scriptName` and mapped to its source. */
export function createCompiler(scriptName: () => string): Compiler {
  const scripts = new Map<string, { lines: string[]; maps: SourceMap[] }>();
  let latestMaps: SourceMap[] = [];
  const converter = loadConverter((maps) => (latestMaps = maps));
  return {
    ...converter,
    convert(declarations, source) {
      const result = converter.convert(declarations, source);
      if (!result.output) return result;
      scripts.set(scriptName(), { lines: source.split("\n"), maps: latestMaps });
      return { ...result, output: `${result.output}\n//# sourceURL=${scriptName()}` };
    },
    locate(name, line, column) {
      const script = scripts.get(name);
      if (!script) return undefined;
      let at = { originalLine: line - 1, originalColumn: column - 1 };
      for (const map of script.maps) {
        const entry = map.findEntry(at.originalLine, at.originalColumn) as SourceMapping;
        if (entry.generatedLine !== at.originalLine) return undefined;
        at = entry;
      }
      // tslab puts one line of its own above the cell, so this index is the line's number.
      const text = script.lines[at.originalLine - 1];
      return text === undefined ? undefined : { line: at.originalLine, text };
    },
  };
}
