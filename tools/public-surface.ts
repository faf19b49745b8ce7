import { readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";

/** One way to import the package, such as "ortholab/words". */
export interface Entry {
  name: string;
  file: ts.SourceFile;
  exports: Map<string, ts.Symbol>;
}

export interface Surface {
  checker: ts.TypeChecker;
  entries: Entry[];
}

/** What the built package at `root` exports, read from its type declarations. */
export function readSurface(root: string): Surface {
  const { exports } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const paths = Object.entries<{ types?: string }>(exports).flatMap(([name, { types }]) =>
    types ? [{ name: `ortholab${name.slice(1)}`, path: join(root, types) }] : [],
  );
  const program = ts.createProgram(
    paths.map(({ path }) => path),
    { strict: true, module: ts.ModuleKind.Node16, lib: ["lib.es2023.d.ts"], types: ["node"] },
  );
  const checker = program.getTypeChecker();
  const original = (symbol: ts.Symbol): ts.Symbol =>
    symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
  const entries = paths.map(({ name, path }) => {
    const file = program.getSourceFile(path)!;
    const symbols = checker.getExportsOfModule(checker.getSymbolAtLocation(file)!);
    symbols.sort((a, b) => a.name.localeCompare(b.name, "en"));
    return { name, file, exports: new Map(symbols.map((one) => [one.name, original(one)])) };
  });
  return { checker, entries };
}

/** Whether this package declares it, and not TypeScript or a dependency. */
export const isOurs = ({ declarations = [] }: ts.Symbol): boolean =>
  declarations.some((node) => !node.getSourceFile().fileName.includes("/node_modules/"));
