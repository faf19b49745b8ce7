import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Command } from "commander";
import { homePath, packageRoot } from "../../lib/core/paths";

/** setup/prepare.mjs, which is plain JavaScript because it runs before anything is built. */
export interface Setup {
  prepare(wanted?: { webgpu?: boolean }): Promise<boolean>;
  bestNode(): string;
  condaAdvice(): string | undefined;
  findConda(): string | undefined;
  findJupyter(): string | undefined;
  serveNotebooks(jupyter: string, folder: string, options: string[]): Promise<number>;
}

export function loadSetup(): Promise<Setup> {
  return import(pathToFileURL(join(packageRoot, "setup", "prepare.mjs")).href);
}

export function addSetup(program: Command): void {
  program
    .command("setup")
    .description("make the private environment, with JupyterLab and the native engine")
    .option("--webgpu", "also install what ORTHOLAB_ENGINE=webgpu needs")
    .option("--json", "print the result as one JSON object")
    .action(async ({ json, webgpu }: { json?: boolean; webgpu?: boolean }) => {
      const { prepare, bestNode, findJupyter } = await loadSetup();
      const ok = await prepare({ webgpu });
      const result = { ok, home: homePath(), node: bestNode(), jupyter: findJupyter() ?? null };
      if (json) console.log(JSON.stringify(result));
      else console.error(`Set-up is ${ok ? "done" : "not finished"}. See: npx ortholab doctor`);
      if (!ok) process.exitCode = 1;
    });
}
