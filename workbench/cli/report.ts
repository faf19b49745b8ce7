import { readdirSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { Command } from "commander";
import { warn } from "../../lib/core/host";
import { writeOutput } from "../../lib/core/outputs";
import { packageRoot } from "../../lib/core/paths";
import { checkFiles } from "./files";
import { defaultFolder, notebooksAt } from "./run";

/** The user's own notebooks, or else those that come with the package. */
function folderToRead(): string {
  const folder = defaultFolder();
  const hasOwn = readdirSync(folder).some((name) => name.endsWith(".ipynb"));
  return hasOwn ? folder : join(packageRoot, "notebooks");
}

async function buildReport(given: string[], flags: { out: string; json?: boolean }): Promise<void> {
  const { readSavedNotebook } = await import("../runner/notebook.js");
  const { renderReport } = await import("../report/report.js");
  const paths = (given.length > 0 ? given : [folderToRead()]).flatMap(notebooksAt);
  const report = resolve(flags.out, "index.html");
  await checkFiles(paths, [[report]]);
  const notebooks = paths.map((path) => {
    const notebook = readSavedNotebook(path);
    const code = notebook.cells.filter((cell) => cell.cell_type === "code" && cell.source.trim());
    const notRun = code.filter((cell) => !cell.execution_count).length;
    if (notRun > 0) warn(`${path} was saved with ${notRun} of ${code.length} code cells not run.`);
    return { name: basename(path), folder: dirname(path), notebook };
  });
  await writeOutput(report, renderReport(notebooks));
  const count = paths.length === 1 ? paths[0] : `${paths.length} notebooks`;
  console.error(`The report of ${count} is ${report}`);
  if (flags.json) console.log(JSON.stringify({ report, notebooks: paths }));
}

export function addReport(program: Command): void {
  program
    .command("report")
    .description("write the HTML report from the outputs that notebooks hold, and run nothing")
    .argument(
      "[notebooks...]",
      "files or folders (default: notebooks/, this folder, or else the package's own)",
    )
    .option("--out <folder>", "where index.html goes", "report")
    .option("--json", "print the result as one JSON object")
    .action(buildReport);
}
