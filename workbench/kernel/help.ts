// What Shift-Tab shows.
import type * as TypeScript from "typescript";
import { CELL_PREFIX, locate, shortPath } from "./sources";
import { isCell, isEarlierCells, printQuickInfo, ts } from "./tslab";

type Node = TypeScript.Node;

/** The name at the cursor, or else that of the call whose brackets the cursor is in. */
function subjectAt(cell: TypeScript.SourceFile, position: number): Node | undefined {
  const [before, after] = [position, position + 1].map((at) => ts.findPrecedingToken(at, cell));
  const name = [after, before].find(
    (token) => token && ts.isMemberName(token) && token.end >= position,
  );
  if (name) return name;
  const call = ts.findAncestor(
    before,
    (node) => ts.isCallOrNewExpression(node) && node.expression.end < position,
  ) as TypeScript.CallExpression | undefined;
  return call && ts.findPrecedingToken(call.expression.end, cell);
}

/** The declaration in its TypeScript source, to which a .d.ts file's map leads. */
function inSource(declaration: TypeScript.Declaration): Node | undefined {
  const file = declaration.getSourceFile();
  if (isCell(file) || isEarlierCells(file)) return undefined;
  if (!file.isDeclarationFile) return declaration;
  const name = ts.getNameOfDeclaration(declaration) ?? declaration;
  const { line, character } = file.getLineAndCharacterOfPosition(name.getStart());
  const place = locate(file.fileName, line, character);
  if (!place) return undefined;
  const source = ts.createSourceFile(place.file, place.text, ts.ScriptTarget.Latest, true);
  const position = source.getPositionOfLineAndCharacter(place.line, place.column);
  return ts.findPrecedingToken(position + 1, source)?.parent;
}

/** Type, doc comment and where the source is. `withSource` adds the source itself. */
export function helpAt(
  { cell, checker }: { cell: TypeScript.SourceFile; checker: TypeScript.TypeChecker },
  position: number,
  withSource: boolean,
): string | undefined {
  const subject = subjectAt(cell, CELL_PREFIX.length + position);
  const never = { isCancellationRequested: () => false, throwIfCancellationRequested() {} };
  const info = subject && ts.getQuickInfoAtPosition(cell, checker, never, subject.getStart());
  if (!info) return undefined;
  const parts = [printQuickInfo(info as Parameters<typeof printQuickInfo>[0])];
  let symbol = checker.getSymbolAtLocation(subject);
  if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
  const declaration = symbol?.valueDeclaration ?? symbol?.declarations?.[0];
  const found = declaration && inSource(declaration);
  if (found) {
    const whole = ts.isVariableDeclaration(found) ? found.parent.parent : found;
    const file = whole.getSourceFile();
    const { line } = file.getLineAndCharacterOfPosition(whole.getStart());
    parts.push(`Source: ${shortPath(file.fileName)}:${line + 1}`);
    if (withSource) parts.push(whole.getText());
  }
  return parts.join("\n\n");
}
