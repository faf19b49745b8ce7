// The user's own files, which the kernel compiles and loads itself: Node never loads a file twice.
import type * as TypeScript from "typescript";
import type { Compiled } from "./sources";
import { CompileError } from "./traceback";
import { forOwnFile, listImports, requireThroughKernel } from "./transforms";
import { ts } from "./tslab";

export interface CompiledFile extends Compiled {
  /** Whether it has a top-level `await`. */
  awaits: boolean;
}

export const isSource = (path: string): boolean => /(?<!\.d)\.[cm]?tsx?$|\.[cm]?jsx?$/.test(path);

export const isEsModule = (path: string): boolean => /\.m[jt]s$/.test(path);

const ATTRIBUTES = /with\s*\{[^{}]*\}/;

/**
 * Blanks the `with { type: "json" }` of imports, which this compiler is too old to read and the
 * kernel does not need. Every position stays as it was.
 */
export function withoutAttributes(text: string): string {
  if (!ATTRIBUTES.test(text)) return text;
  for (const node of ts.createSourceFile("a.ts", text, ts.ScriptTarget.Latest).statements) {
    const end = (node as TypeScript.ImportDeclaration).moduleSpecifier?.end;
    if (end === undefined) continue;
    const blank = (found: string): string => found.replace(/\S/g, " ");
    const rest = text.slice(end).replace(new RegExp(`^\\s*${ATTRIBUTES.source}`), blank);
    // What follows an attribute may have been parsed wrongly.
    if (rest !== text.slice(end)) return withoutAttributes(text.slice(0, end) + rest);
  }
  return text;
}

export function problemOf(
  { file, start = 0, messageText }: TypeScript.Diagnostic,
  name: string,
  end = Infinity,
): CompileError["problems"][number] {
  const { line, character: column } = file!.getLineAndCharacterOfPosition(Math.min(start, end));
  const place = { file: name, text: file!.text, line, column };
  return { message: ts.flattenDiagnosticMessageText(messageText, "\n"), place };
}

function hasOwnAwait(node: TypeScript.Node): boolean {
  if (ts.isFunctionLike(node)) return false;
  if (ts.isAwaitExpression(node) || (ts.isForOfStatement(node) && node.awaitModifier)) return true;
  return ts.forEachChild(node, hasOwnAwait) ?? false;
}

/** As CommonJS. Its types are checked, if at all, with the cell that imports it. */
export function compileFile(
  file: string,
  text: string,
  { target, jsx, esModuleInterop, experimentalDecorators }: TypeScript.CompilerOptions,
): CompiledFile {
  const imports: string[] = [];
  let awaits = false;
  const findAwait = () => (tree: TypeScript.SourceFile) => ((awaits = hasOwnAwait(tree)), tree);
  const output = ts.transpileModule(withoutAttributes(text).replace(/^#!/, "//"), {
    // Or the extension would decide the kind of module that comes out.
    fileName: file.replace(/\.[cm]([jt]s)$/, ".$1"),
    compilerOptions: {
      target,
      jsx,
      esModuleInterop,
      experimentalDecorators,
      module: ts.ModuleKind.CommonJS,
      moduleDetection: ts.ModuleDetectionKind[isEsModule(file) ? "Force" : "Legacy"],
      noImplicitUseStrict: !isEsModule(file),
      sourceMap: true,
    },
    reportDiagnostics: true,
    transformers: {
      before: [findAwait, forOwnFile],
      after: [listImports(imports), requireThroughKernel],
    },
  });
  const errors = output.diagnostics!.filter((problem) => problem.file);
  if (errors.length > 0) throw new CompileError(errors.map((error) => problemOf(error, file)));
  return { file, text, js: output.outputText, map: output.sourceMapText!, imports, awaits };
}
