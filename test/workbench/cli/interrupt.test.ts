import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { packageRoot } from "../../../lib/core/paths";
import { BIN, scratchFolder, start, until } from "../../helpers";

const cwd = scratchFolder();
const env = { ...process.env, ORTHOLAB_CACHE: join(cwd, "cache") };
const timeout = 60_000;

/** Starts the command line with `body` as the work of its `init`, and Ctrl-C once it has printed. */
async function interrupt(body: string) {
  const preload = join(cwd, "preload.cjs");
  writeFileSync(
    preload,
    `const load = (name) => require(${JSON.stringify(join(packageRoot, "dist"))} + "/" + name);
    if (process.env.ORTHOLAB_LAUNCHER) {
      load("workbench/cli/init").addInit = (program) => program.command("init").action(async () => { ${body} });
    }`,
  );
  const args = ["--require", preload, BIN, "init"];
  const { child, printed, ended } = start(process.execPath, args, { cwd, env });
  await until(() => printed.stdout);
  child.kill("SIGINT");
  return ended;
}

test("Ctrl-C ends an SVD that is 4,096 wide", { timeout }, async () => {
  const { code, stdout, stderr } = await interrupt(`await load("lib/engine/backend").startEngine();
    const random = load("lib/core/random").createRandom(1);
    const data = new Float32Array(4096 ** 2).map(() => random.uniform());
    console.log(process.pid);
    load("lib/engine/svd").svd({ rows: 4096, columns: 4096, data });
    console.log("finished");`);
  assert.equal(code, 130);
  assert.match(stderr, /^Stopped/m);
  assert.match(stdout, /^\d+\n$/);
  assert.throws(() => process.kill(Number(stdout), 0), { code: "ESRCH" });
});

test("Ctrl-C ends the wait on a named pipe, with or without set-up", { timeout }, async () => {
  for (const [pipe, home] of [
    ["a", {}],
    ["b", { ORTHOLAB_HOME: join(cwd, "none") }],
  ] as const) {
    execFileSync("mkfifo", [pipe], { cwd });
    const args = [BIN, "align", pipe, "en"];
    const { child, ended } = start(process.execPath, args, { cwd, env: { ...env, ...home } });
    // This waits until the command has opened the other end.
    const writer = await open(join(cwd, pipe), "w");
    child.kill("SIGINT");
    assert.equal((await ended).code, 130);
    await writer.close();
  }
});

test("a stopped run saves its checkpoint, however slow the disk", { timeout }, async () => {
  const { code, stderr } = await interrupt(`const { setTimeout } = require("timers/promises");
    async function* slowly() { yield "check"; await setTimeout(3000); yield "point"; }
    console.log("running");
    await setTimeout(60_000, 0, { signal: load("lib/core/host").currentHost().signal }).finally(
      () => load("lib/core/files").writeAtomically("saved/state", slowly()));`);
  assert.deepEqual([code, stderr], [130, "Stopped.\n"]);
  assert.deepEqual(readdirSync(join(cwd, "saved")), ["state"]);
  assert.equal(readFileSync(join(cwd, "saved", "state"), "utf8"), "checkpoint");
});

test("Ctrl-C during self-learning leaves a checkpoint in the cache", { timeout }, async () => {
  const args = [BIN, ..."induce en it --method baseline --solver exact --out no.tsv".split(" ")];
  const { child, printed, ended } = start(process.execPath, args, { cwd, env });
  // The first checkpoint lies after the first round.
  await until(() => /Self-learning.*objective.*scanned/.test(printed.stderr));
  child.kill("SIGINT");
  assert.equal((await ended).code, 130);
  assert.match(readdirSync(join(cwd, "cache")).join(), /\.stopped/);
  assert.ok(!existsSync(join(cwd, "no.tsv")));
});
