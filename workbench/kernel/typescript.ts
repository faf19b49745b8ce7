import { createRequire } from "node:module";
import type * as TypeScript from "typescript";

/** Loads a module as tslab would. */
export const loadInTslab: NodeJS.Require = createRequire(require.resolve("tslab"));

export const COMPILER_PATH: string = loadInTslab.resolve("@tslab/typescript-for-tslab");

/** tslab's build of TypeScript 5.0, which also exports some of the compiler's insides. */
export const ts = loadInTslab(COMPILER_PATH) as typeof TypeScript & {
  findPrecedingToken(position: number, file: TypeScript.SourceFile): TypeScript.Node | undefined;
  getQuickInfoAtPosition(
    file: TypeScript.SourceFile,
    checker: TypeScript.TypeChecker,
    token: TypeScript.CancellationToken,
    position: number,
  ): TypeScript.QuickInfo | undefined;
};
