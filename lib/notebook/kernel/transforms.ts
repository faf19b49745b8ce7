import type * as TypeScript from "typescript";

type Compiler = typeof TypeScript;
type Transform = TypeScript.TransformerFactory<TypeScript.SourceFile>;

/** The global through which compiled cells pass whatever they await. */
export const AWAIT_HOOK = "__ortholabAwait";

function rewrite(ts: Compiler, change: (node: TypeScript.Node) => TypeScript.Node): Transform {
  return (context) => {
    const visit = (node: TypeScript.Node): TypeScript.Node =>
      change(ts.visitEachChild(node, visit, context));
    return (file) => ts.visitEachChild(file, visit, context);
  };
}

/** `await x` becomes `await hook(x)`, so that the stop button reaches a user's own loops. */
export function hookAwaits(ts: Compiler): Transform {
  const { factory } = ts;
  return rewrite(ts, (node) => {
    if (!ts.isAwaitExpression(node)) return node;
    const hook = factory.createIdentifier(AWAIT_HOOK);
    const call = factory.createCallExpression(hook, undefined, [node.expression]);
    return factory.updateAwaitExpression(node, call);
  });
}

/** `{ seed }` becomes `{ seed: exports.seed }` for an earlier cell's name, which tslab overlooks. */
export function expandShorthands(ts: Compiler, checker: TypeScript.TypeChecker): Transform {
  const { factory } = ts;
  return rewrite(ts, (node) => {
    if (!ts.isShorthandPropertyAssignment(node)) return node;
    const { text } = node.name;
    const symbol = checker.getShorthandAssignmentValueSymbol(node);
    const file = symbol?.declarations?.[0]?.getSourceFile().fileName;
    if (!file?.endsWith("/__prev__.d.ts")) return node;
    const value = factory.createPropertyAccessExpression(factory.createIdentifier("exports"), text);
    const fallback = node.objectAssignmentInitializer;
    return factory.createPropertyAssignment(
      text,
      fallback ? factory.createAssignment(value, fallback) : value,
    );
  });
}
