#!/usr/bin/env node
// Runs twice: as a launcher that stays free to obey Ctrl-C, and under it to do the work.
import { createRequire } from "node:module";
import { ensureBuild, ensureDependencies } from "../setup/checkout.mjs";
import { bestNode } from "../setup/engine.mjs";
import { followLauncher, launch } from "../setup/launcher.mjs";
import { checkNode } from "../setup/platform.mjs";
import { exitOnSetupError } from "../setup/programs.mjs";

const load = createRequire(import.meta.url);
const launcher = Number(process.env.ORTHOLAB_LAUNCHER);
delete process.env.ORTHOLAB_LAUNCHER;

async function main() {
  if (!launcher) {
    checkNode();
    await ensureDependencies();
    await ensureBuild();
    return launch(bestNode(), [...process.execArgv, ...process.argv.slice(1)]);
  }
  followLauncher(launcher, load("../dist/lib/core/files.js").isSaving);
  return load("../dist/workbench/cli/main.js").main(process.argv);
}

process.exitCode = await main().catch(exitOnSetupError);
