import { cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { marked } from "marked";
import { homePath, packageRoot } from "../../lib/core/paths";
import type { Notebook } from "../../workbench/runner/notebook";
import { runNotebook } from "../../workbench/runner/runner";
import { scratchFolder } from "../helpers";

const folder = join(packageRoot, "notebooks");

export const names = readdirSync(folder).filter((name) => name.endsWith(".ipynb"));

export const readCommitted = (name: string): Notebook =>
  JSON.parse(readFileSync(join(folder, name), "utf8"));

export const sourceOf = ({ source }: Notebook["cells"][number]) => [source].flat().join("");

export const outputsOf = ({ cells }: Notebook) => cells.flatMap(({ outputs = [] }) => outputs);

export const showsFigure = (notebook: Notebook) =>
  outputsOf(notebook).some((output) => "data" in output && "image/png" in output.data);

/** What `checkAgreement` has found to differ. */
export const disagreements = (notebook: Notebook) =>
  outputsOf(notebook)
    .map((output) => ("data" in output ? [output.data["text/plain"]].flat().join("") : ""))
    .filter((text) => text.includes("differs from the library"));

/** The code blocks under a notebook's closing "Things to try". */
export function tweaksOf({ cells }: Notebook) {
  const tweaks: string[] = [];
  const [, section = ""] = sourceOf(cells.at(-1)!).split("## Things to try");
  marked.walkTokens(marked.lexer(section), (token) => {
    if (token.type === "code" && token.lang === "ts") tweaks.push(token.text);
  });
  return tweaks;
}

/** The runner of an installed copy that has lib/ and the workbench, and nothing of extras/. */
export function runnerWithoutExtras(): typeof runNotebook {
  const installed = join(scratchFolder(), "node_modules", "ortholab");
  for (const name of ["dist/lib", "dist/workbench", "lib", "setup", "package.json"]) {
    cpSync(join(packageRoot, name), join(installed, name), { recursive: true });
  }
  for (const name of ["node_modules", "data"]) {
    symlinkSync(join(packageRoot, name), join(installed, name));
  }
  process.env.ORTHOLAB_HOME = homePath();
  return module.require(join(installed, "dist/workbench/runner/runner.js")).runNotebook;
}

/** Runs a copy of a notebook, with more cells at its end. */
export function runAtSmoke(notebook: Notebook, more: string[] = [], run = runNotebook) {
  const blank = { cell_type: "code", metadata: {}, outputs: [], execution_count: null };
  const added = more.map((source, at) => ({ ...blank, id: `added-${at}`, source }));
  const copy = join(scratchFolder(), "copy.ipynb");
  writeFileSync(copy, JSON.stringify({ ...notebook, cells: [...notebook.cells, ...added] }));
  return run(copy, { preset: "smoke", timeoutSeconds: 600 });
}
