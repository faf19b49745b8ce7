// ESLint rules for the shape of lib/. They count type imports too, which the usual plugins skip.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import ts from "typescript";

const LIB = fileURLToPath(new URL("../lib", import.meta.url));

/**
 * The files of lib/ that a file imports, each with the place of its import.
 * @param {string} file
 */
function importsOf(file, text = readFileSync(file, "utf8")) {
  return ts.preProcessFile(text, true, true).importedFiles.flatMap(({ fileName, pos }) => {
    const base = join(dirname(file), fileName.replace(/\.js$/, ""));
    const path = [`${base}.ts`, join(base, "index.ts")].find(existsSync);
    return path && fileName.startsWith(".") ? [{ path, pos }] : [];
  });
}

/**
 * @param {string} from
 * @param {string} to
 * @returns {string[] | undefined}
 */
function findChain(from, to, visited = new Set()) {
  if (from === to) return [to];
  if (visited.has(from)) return undefined;
  visited.add(from);
  for (const { path } of importsOf(from)) {
    const rest = findChain(path, to, visited);
    if (rest) return [from, ...rest];
  }
}

/**
 * @param {(file: string, imported: string) => string | undefined} problem
 * @returns {import("eslint").Rule.RuleModule}
 */
const importRule = (problem) => ({
  create: ({ filename, sourceCode, report }) => ({
    Program() {
      for (const { path, pos } of importsOf(filename, sourceCode.text)) {
        const message = problem(filename, path);
        if (message) report({ message, loc: sourceCode.getLocFromIndex(pos) });
      }
    },
  }),
});

/**
 * @param {string[]} layers Folders of lib/, lowest first. Its root comes after them all.
 * @returns {import("eslint").ESLint.Plugin}
 */
export function importRules(layers) {
  /** @param {string} file */
  function levelOf(file) {
    const level = layers.findIndex((layer) => relative(LIB, file).startsWith(`${layer}/`));
    return level < 0 ? layers.length : level;
  }
  const direction = importRule((file, imported) =>
    levelOf(imported) > levelOf(file)
      ? `${layers[levelOf(file)]}/ may not import ${relative(LIB, imported)}, which comes after it.`
      : undefined,
  );
  const noCycle = importRule((file, imported) => {
    const chain = findChain(imported, file)?.map((path) => relative(LIB, path));
    return chain && `This import closes a cycle: ${chain.join(" → ")}`;
  });
  return { rules: { direction, "no-cycle": noCycle } };
}
