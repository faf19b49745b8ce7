import { existsSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import type { Command } from "commander";
import { writeAtomically } from "../../lib/core/files";
import { packageRoot } from "../../lib/core/paths";

async function init(folder: string, { json }: { json?: boolean }): Promise<void> {
  const originals = join(packageRoot, "notebooks");
  const names = (await readdir(originals)).filter((name) => name.endsWith(".ipynb")).sort();
  const kept = names.filter((name) => existsSync(join(folder, name)));
  const copied = names.filter((name) => !kept.includes(name));
  for (const name of copied) {
    await writeAtomically(join(folder, name), await readFile(join(originals, name)));
  }
  if (json) return console.log(JSON.stringify({ folder: resolve(folder), copied, kept }));
  console.log(`Copied ${copied.length} of ${names.length} notebooks to ${folder}.`);
  if (kept.length > 0) console.log(`Left as they were: ${kept.join(", ")}.`);
  console.log("To open them, run `npx ortholab lab` with that folder's name.");
}

export function addInit(program: Command): void {
  program
    .command("init")
    .description("copy the notebooks into a folder of your own, replacing nothing")
    .argument("<folder>")
    .option("--json", "print the result as one JSON object")
    .action(init);
}
