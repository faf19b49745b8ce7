import assert from "node:assert/strict";
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, test } from "node:test";
import { packageRoot } from "../../../lib/core/paths";
import { scratchFolder, start } from "../../helpers";
import { kernelForSuite } from "./cells";

describe("a stop while the kernel loads its modules", { timeout: 240_000 }, () => {
  const cwd = scratchFolder();
  writeFileSync(
    join(cwd, "press.js"),
    `const Module = require("node:module"), load = Module._load;
    globalThis.presses = 0;
    if (require("node:worker_threads").isMainThread) {
      Module._load = (name, ...rest) => {
        if (/^(node:vm|zeromq|.*typescript.*)$/.test(name) && presses < 5) {
          presses++;
          process.kill(process.pid, "SIGINT");
        }
        return load(name, ...rest);
      };
    }`,
  );
  const { shown } = kernelForSuite({ cwd, env: { NODE_OPTIONS: "--require ./press.js" } });

  test("does not end it", async () => assert.equal(await shown("globalThis.presses > 1"), "true"));
});

test("a stop while a checkout is built ends neither the build nor the kernel", async () => {
  const root = scratchFolder();
  cpSync(join(packageRoot, "setup"), join(root, "setup"), { recursive: true });
  for (const [name, content] of Object.entries({
    "lib/a.ts": "",
    "index.ts": "",
    "tsconfig.json": "{}",
    "package.json": "{}",
    "package-lock.json": "{}",
    "note-pid.js": "process.env.KERNEL_PID ??= process.pid;",
    // Jupyter signals the kernel's whole process group.
    "node_modules/typescript/bin/tsc": `process.kill(-process.env.KERNEL_PID, "SIGINT");
      setTimeout(() => require("fs").writeFileSync("dist/.tsbuildinfo", ""), 200);`,
    "dist/workbench/kernel/launcher.js":
      "exports.launchKernel = (file, parent, warning) => console.log(file, parent, warning);",
  })) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), content);
  }
  const command = ["--require", "./note-pid.js", "setup/kernel.mjs", "ports.json"];
  const kernel = start(process.execPath, command, { cwd: root, detached: true });
  const { code, stdout } = await kernel.ended;
  assert.deepEqual([code, stdout], [0, `ports.json ${process.pid} undefined\n`]);
});
