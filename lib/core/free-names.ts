import { parse, type AnyNode, type MemberExpression, type Program } from "acorn";
import { ancestor } from "acorn-walk";
import { analyze } from "eslint-scope";

const PARSING = { ecmaVersion: 2024, ranges: true } as const;

/** A method's source is no expression by itself. */
function parseFunction(source: string): Program {
  try {
    return parse(`(${source})`, PARSING);
  } catch {
    return parse(`({${source}})`, PARSING);
  }
}

/** The properties that are read straight from a name: `a.b.c`, or `const { b, c } = a`. */
function pathsFrom(path: string[], [node, parent, ...above]: AnyNode[]): string[][] {
  if (parent.type === "MemberExpression" && !parent.computed && parent.object === node) {
    const { name } = parent.property as { name: string };
    return pathsFrom([...path, name], [parent, ...above]);
  }
  if (parent.type !== "VariableDeclarator" || parent.id.type !== "ObjectPattern") return [path];
  return parent.id.properties.map((part) =>
    part.type === "Property" && !part.computed && part.key.type === "Identifier"
      ? [...path, part.key.name]
      : path,
  );
}

/** The members of plain values that are not plain: a Matrix's random makers, and a view's whole memory. */
function leakOf({ property, computed }: MemberExpression, parent: AnyNode): string[][] {
  const { name, value } = property as { name?: string; value?: unknown };
  const key = String(computed ? value : name);
  const isLeak = /^(rand|randInt|buffer)$/.test(key) || (key === "random" && "callee" in parent);
  return isLeak ? [[`.${key}`]] : [];
}

/**
 * All that a function takes from outside itself, such as ["tf", "matMul"], ["this"] or [".rand"].
 * Throws if the source cannot stand alone, as when it reads a private field.
 */
export function freeNames(source: string): string[][] {
  const program = parseFunction(source);
  const { through } = analyze(program as never, PARSING).globalScope!;
  const free = new Set<unknown>(through.map(({ identifier }) => identifier));
  const paths: string[][] = [];
  const visit = (node: AnyNode, _: unknown, ancestors: AnyNode[]): void => {
    if (node.type === "Identifier" && free.has(node)) {
      paths.push(...pathsFrom([node.name], ancestors.toReversed()));
    }
  };
  ancestor(program, {
    Identifier: visit,
    Pattern: visit,
    MemberExpression: (node, _, ancestors) => paths.push(...leakOf(node, ancestors.at(-2)!)),
    ThisExpression: () => paths.push(["this"]),
    Super: () => paths.push(["super"]),
    ImportExpression: () => paths.push(["import"]),
  });
  return paths;
}
