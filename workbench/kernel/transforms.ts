// Turns a cell, once its types are gone, into the body of an async function. The executor supplies
// the names in capitals below.
import type * as TypeScript from "typescript";
import { isEarlierCells, ts } from "./tslab";

type Node = TypeScript.Node;
type Statement = TypeScript.Statement;
type Transform = TypeScript.TransformerFactory<TypeScript.SourceFile>;

/** The values of earlier cells, by name. */
export const KEPT = "__kept";
/** `KEEP(name, descriptor)` offers a value of this cell to the others. */
export const KEEP = "__keep";
/** A `Loader`'s `ModuleAccess`. */
export const MODULES = "__modules";
/** `stopHooks`. */
export const STOP = "__stop";

const { factory, SymbolFlags, NodeFlags } = ts;
const NAMED_VALUE =
  SymbolFlags.Variable |
  SymbolFlags.Function |
  SymbolFlags.Class |
  SymbolFlags.Enum |
  SymbolFlags.ValueModule |
  SymbolFlags.Alias;

/** The printer writes an identifier's text as it is, so any code can pass for one. */
const code = factory.createIdentifier;
const statement = (text: string): Statement => factory.createExpressionStatement(code(text));
const call = (name: string, ...values: TypeScript.Expression[]): TypeScript.Expression =>
  factory.createCallExpression(code(name), undefined, values);

/** An earlier cell's name, or an imported `let`, which its module may yet change. */
function isKept(symbol: TypeScript.Symbol | undefined, checker: TypeScript.TypeChecker): boolean {
  const declaration = symbol?.declarations?.[0];
  if (!declaration || !(symbol.flags & NAMED_VALUE)) return false;
  if (isEarlierCells(declaration.getSourceFile())) return true;
  const origin =
    ts.isImportSpecifier(declaration) && checker.getAliasedSymbol(symbol).valueDeclaration;
  return Boolean(origin && ts.getCombinedNodeFlags(origin) & NodeFlags.Let);
}

/** An earlier cell's `seed` becomes `KEPT.seed`. */
function reachKept(node: Node, checker: TypeScript.TypeChecker): Node | undefined {
  const original = ts.getParseTreeNode(node);
  if (!original) return undefined;
  const kept = (name: string): TypeScript.Expression =>
    ts.setTextRange(code(`${KEPT}.${name}`), node);
  if (ts.isShorthandPropertyAssignment(node)) {
    if (!isKept(checker.getShorthandAssignmentValueSymbol(original), checker)) return undefined;
    const { name, objectAssignmentInitializer: fallback } = node;
    const value = fallback ? factory.createAssignment(kept(name.text), fallback) : kept(name.text);
    return factory.createPropertyAssignment(name.text, value);
  }
  if (!ts.isIdentifier(node)) return undefined;
  const { name, propertyName } = original.parent as { name?: Node; propertyName?: Node };
  if (original === name || original === propertyName) return undefined;
  return isKept(checker.getSymbolAtLocation(original), checker) ? kept(node.text) : undefined;
}

/** Whatever the code waits for passes the stop button, or the kernel's way of importing. */
function hookWaits(node: Node): Node {
  if (ts.isAwaitExpression(node)) {
    return factory.updateAwaitExpression(node, call(`${STOP}.pass`, node.expression));
  }
  if (ts.isForOfStatement(node) && node.awaitModifier) {
    const { awaitModifier, initializer, expression, statement: body } = node;
    const items = call(`${STOP}.passEach`, expression);
    return factory.updateForOfStatement(node, awaitModifier, initializer, items, body);
  }
  if (ts.isCallExpression(node) && node.expression.kind === ts.SyntaxKind.ImportKeyword) {
    return ts.setTextRange(call(`${MODULES}.import`, node.arguments[0]), node);
  }
  return node;
}

/** The result cache follows `tf.matMul` in a function's source only if no line break parts it. */
const joinDots = (node: Node): Node =>
  ts.isPropertyAccessExpression(node) ? ts.setEmitFlags(node, ts.EmitFlags.NoIndentation) : node;

function importAsConstants(node: TypeScript.ImportDeclaration): Statement[] {
  const from = JSON.stringify((node.moduleSpecifier as TypeScript.StringLiteral).text);
  const { name, namedBindings } = node.importClause ?? {};
  const [required, namespace] = [`${MODULES}.require(${from})`, `${MODULES}.namespace(${from})`];
  const statements = [ts.setTextRange(statement(required), node)];
  function bind({ text }: TypeScript.Identifier, source: string, member = ""): void {
    const live = `((source) => ({ get: () => source${member} }))(${source})`;
    statements.push(statement(`const ${text} = ${source}${member}`));
    statements.push(statement(`${KEEP}("${text}", ${live})`));
  }
  if (name) bind(name, namespace, ".default");
  if (namedBindings && ts.isNamespaceImport(namedBindings)) {
    bind(namedBindings.name, namespace);
  } else {
    for (const { name, propertyName: { text } = name } of namedBindings?.elements ?? []) {
      bind(name, text === "default" ? namespace : required, `.${text}`);
    }
  }
  return statements;
}

const keep = (name: string): Statement => statement(`${KEEP}("${name}", { value: ${name} })`);

/** By reference, so that the functions of this cell and the later cells see one variable. */
const keepVariable = (name: string): Statement =>
  statement(`${KEEP}("${name}", { get: () => ${name}, set: (__value) => (${name} = __value) })`);

function namesIn({ name }: TypeScript.VariableDeclaration | TypeScript.BindingElement): string[] {
  if (!ts.isIdentifier(name))
    return [...name.elements].filter(ts.isBindingElement).flatMap(namesIn);
  // The compiler's own temporary variables have no text yet.
  return name.text ? [name.text] : [];
}

/** Keeps what a statement declares for the whole cell, which a `var` does from inside a block. */
function keepDeclared(top: Statement): Statement[] {
  const kept = ts.isClassDeclaration(top) ? [keep(top.name!.text)] : [];
  function search(node: Node): void {
    if (ts.isFunctionLike(node) || ts.isClassLike(node)) return;
    if (!ts.isVariableDeclarationList(node)) return ts.forEachChild(node, search);
    const isTop = ts.isVariableStatement(top) && top.declarationList === node;
    if (!isTop && node.flags & NodeFlags.BlockScoped) return;
    const names = node.declarations.flatMap(namesIn);
    kept.push(...names.map(node.flags & NodeFlags.Const ? keep : keepVariable));
  }
  search(top);
  return kept;
}

function returnLastValue(body: Statement[]): Statement[] {
  const last = body.at(-1);
  if (!last || !ts.isExpressionStatement(last)) return body;
  // An enum, say, also ends as an expression.
  if (!ts.isExpressionStatement(ts.getOriginalNode(last))) return body;
  return [
    ...body.slice(0, -1),
    ts.setTextRange(factory.createReturnStatement(last.expression), last),
  ];
}

export function cellAsFunctionBody(checker: TypeScript.TypeChecker): Transform {
  return (context) => (file) => {
    const visit = (node: Node): Node =>
      reachKept(node, checker) ?? joinDots(hookWaits(ts.visitEachChild(node, visit, context)));
    const imports = file.statements.filter(ts.isImportDeclaration);
    const body = file.statements
      .filter((node) => !ts.isImportDeclaration(node) && !ts.isExportDeclaration(node))
      .map((node) => visit(node) as Statement);
    const statements = [
      ...body.filter(ts.isFunctionDeclaration).map(({ name }) => keep(name!.text)),
      ...imports.flatMap(importAsConstants),
      ...returnLastValue(body).flatMap((node) => [node, ...keepDeclared(node)]),
    ];
    // The result cache reads a function's source, where a comment should count for nothing.
    for (const node of statements) ts.setEmitFlags(node, ts.EmitFlags.NoNestedComments);
    return factory.updateSourceFile(file, statements);
  };
}

/** For the user's own files, whose loops the stop button must reach too. */
export const forOwnFile: Transform = (context) => (file) => {
  const visit = (node: Node): Node =>
    ts.isMetaProperty(node) && node.keywordToken === ts.SyntaxKind.ImportKeyword
      ? code(`${MODULES}.meta`)
      : joinDots(hookWaits(ts.visitEachChild(node, visit, context)));
  return ts.visitEachChild(file, visit, context);
};

/** An ES module may declare a `require` of its own, which the compiler's calls must not find. */
export const requireThroughKernel: Transform = (context) => (file) => {
  function visit(node: Node): Node {
    if (ts.isFunctionLike(node)) return node;
    const isCompilers = ts.isIdentifier(node) && node.text === "require" && node.pos < 0;
    return isCompilers ? code(`${MODULES}.require`) : ts.visitEachChild(node, visit, context);
  }
  return ts.visitEachChild(file, visit, context);
};

/** Changes nothing, and lists the imports that are left once those of types are gone. */
export function listImports(names: string[]): Transform {
  return () => (file) => {
    for (const node of file.statements) {
      const { moduleSpecifier } = ts.getOriginalNode(node) as TypeScript.ExportDeclaration;
      if (moduleSpecifier) names.push((moduleSpecifier as TypeScript.StringLiteral).text);
    }
    return file;
  };
}
