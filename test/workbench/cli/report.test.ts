import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { packageRoot } from "../../../lib/core/paths";
import { BIN, saveNotebook, scratchFolder, start } from "../../helpers";
import { commandIn } from "./command";

test("with no set-up and no notebook of one's own, report shows the package's, and no link is broken", async () => {
  const [cwd, home] = [scratchFolder(), scratchFolder()];
  const env = { ORTHOLAB_HOME: home, HOME: cwd, PATH: "" };
  const { code, stdout, stderr } = await start(process.execPath, [BIN, "report", "--json"], {
    cwd,
    env,
  }).ended;
  assert.equal(code, 0, stderr);
  assert.doesNotMatch(stderr, /no such heading|lacks the picture/);
  const page = readFileSync(JSON.parse(stdout).report, "utf8");
  const names = readdirSync(join(packageRoot, "notebooks")).filter((name) => /\.ipynb$/.test(name));
  const [first, ...rest] = page.match(/(?<=class="file"><code>)[^<]*/g)!;
  assert.equal(first, "14-scoreboard.ipynb");
  assert.deepEqual(rest, names.filter((name) => name !== first).sort());
  assert.match(page, /<img src="data:image\/png/);
  assert.ok(!existsSync(join(home, "env")));
});

test("report runs no cell, says which were never run, and keeps a page that was edited", async () => {
  const cwd = scratchFolder();
  const ortholab = commandIn(cwd);
  saveNotebook(join(cwd, "a.ipynb"), 'require("fs").writeFileSync("ran", "");');
  const { code, stderr } = await ortholab("report", "--out", "site");
  assert.equal(code, 0);
  assert.match(stderr, /a.ipynb was saved with 1 of 1 code cells not run/);
  assert.match(readFileSync(join(cwd, "site", "index.html"), "utf8"), /writeFileSync/);
  assert.ok(!existsSync(join(cwd, "ran")));
  assert.equal((await ortholab("report", "--out", "site")).code, 0);

  writeFileSync(join(cwd, "site", "index.html"), "mine");
  assert.equal((await ortholab("report", "--out", "site")).code, 1);
  assert.equal(readFileSync(join(cwd, "site", "index.html"), "utf8"), "mine");
  writeFileSync(join(cwd, "b.ipynb"), "{");
  assert.match((await ortholab("report")).stderr, /^ortholab: b.ipynb is not a Jupyter notebook/m);
});
