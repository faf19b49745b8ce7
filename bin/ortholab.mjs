#!/usr/bin/env node
import { realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { ensureBuild, ensureDependencies } from "../setup/checkout.mjs";
import { bestNode } from "../setup/engine.mjs";
import { attend, exitOnSetupError } from "../setup/programs.mjs";

const node = bestNode();
const launcher = Number(process.env.ORTHOLAB_LAUNCHER);
delete process.env.ORTHOLAB_LAUNCHER;

if (!launcher) await ensureDependencies().then(ensureBuild).catch(exitOnSetupError);

if (!launcher && realpathSync(node) !== realpathSync(process.execPath)) {
  const env = { ...process.env, ORTHOLAB_LAUNCHER: String(process.pid) };
  const { code } = await attend(node, [...process.execArgv, ...process.argv.slice(1)], { env });
  process.exitCode = code;
} else {
  // SIGKILL cannot be passed on, so watch for the launcher's end.
  const follow = () => process.ppid !== launcher && process.kill(process.pid, "SIGTERM");
  if (launcher) setInterval(follow, 100).unref();
  const { main } = createRequire(import.meta.url)("../dist/cli/main.js");
  process.exitCode = await main(process.argv).catch(exitOnSetupError);
}
