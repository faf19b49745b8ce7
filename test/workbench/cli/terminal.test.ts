import assert from "node:assert/strict";
import { test } from "node:test";
import { packageRoot } from "../../../lib/core/paths";
import { start } from "../../helpers";

test("on a terminal, a warning gets a line of its own, and wrapping stays on", async () => {
  const program = `process.stderr.isTTY = true;
    require("./workbench/cli/terminal").useTerminal();
    require("./lib/core/task").runTask({ label: "Reading", total: 2 }, {}, async (advance) => {
      await advance(1);
      require("./lib/core/host").warn("Mind this.");
    });`;
  const args = ["--import", "tsx", "-e", program];
  const { stderr } = await start(process.execPath, args, { cwd: packageRoot }).ended;
  assert.match(stderr, /Reading.*\nMind this\.\n$/s);
  assert.ok(!stderr.includes("\x1b[?7l"));
});
