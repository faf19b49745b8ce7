import assert from "node:assert/strict";
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { Request } from "zeromq";
import { packageRoot } from "../../../lib/core/paths";
import { scratchFolder, start } from "../../helpers";

test("a kernel that is stopped while it loads still comes up, here on the ipc transport", async (t) => {
  const cwd = scratchFolder();
  writeFileSync(
    join(cwd, "press.js"),
    `const Module = require("node:module"), load = Module._load;
    let presses = 0;
    if (require("node:worker_threads").isMainThread) {
      Module._load = (name, ...rest) => {
        if (/^(node:vm|zeromq|.*typescript.*)$/.test(name) && presses < 5) {
          console.log(++presses);
          process.kill(process.pid, "SIGINT");
        }
        return load(name, ...rest);
      };
    }`,
  );
  const ports = { shell_port: 1, iopub_port: 2, stdin_port: 3, control_port: 4, hb_port: 5 };
  const connection = { transport: "ipc", ip: join(cwd, "k"), key: "key", ...ports };
  writeFileSync(join(cwd, "ports.json"), JSON.stringify(connection));
  const launcher = join(packageRoot, "dist", "workbench", "kernel", "launcher.js");
  const command = ["--require", "./press.js", launcher, "ports.json", String(process.pid)];
  const { child, printed, ended } = start(process.execPath, command, { cwd });
  const heartbeat = new Request({ linger: 0, receiveTimeout: 120_000 });
  t.after(() => (heartbeat.close(), child.kill("SIGKILL")));
  // The address as jupyter_client writes it.
  heartbeat.connect(`ipc://${connection.ip}-5`);
  await heartbeat.send("ping");
  assert.equal(String(await Promise.race([heartbeat.receive(), ended])), "ping", printed.stderr);
  assert.match(printed.stdout, /^1\n2\n/);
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
