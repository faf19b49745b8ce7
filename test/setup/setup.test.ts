import assert from "node:assert/strict";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { packageRoot } from "../../lib/core/paths";
import { BIN, scratchFolder, start, until } from "../workbench";

function script(path: string, body: string): void {
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, `#!/bin/sh\nPATH=/usr/bin:/bin\n${body}\n`, { mode: 0o755 });
}

/** A private folder, and a PATH that holds only the stand-ins that a test writes to `tools`. */
function machine() {
  const cwd = scratchFolder();
  const [home, tools] = [join(cwd, "home"), join(cwd, "tools")];
  const node = (...args: string[]) =>
    start(process.execPath, args, { cwd, env: { ORTHOLAB_HOME: home, PATH: tools } });
  const conda = pathToFileURL(join(packageRoot, "setup", "conda.mjs")).href;
  return {
    cwd,
    home,
    tools,
    ortholab: (...args: string[]) => node(BIN, ...args),
    makeEnvironment: () =>
      node("-e", `import("${conda}").then((c) => c.ensureEnvironment(c.mainEnvironment()))`),
    // The fifth argument is the prefix.
    standInConda: (rest = "") =>
      script(join(tools, "conda"), `echo "$@" >> calls\nmkdir "$5" || exit 9\n${rest}`),
    calls: () => fs.readFileSync(join(cwd, "calls"), "utf8").trim().split("\n"),
  };
}

test("two set-ups at once make the environment once, from environment.yml", async () => {
  const { standInConda, makeEnvironment, calls } = machine();
  standInConda("sleep 0.5");
  const ends = await Promise.all([makeEnvironment().ended, makeEnvironment().ended]);
  assert.deepEqual([ends[0].code, ends[1].code, calls().length], [0, 0, 1]);
  assert.match(
    calls()[0],
    /--channel conda-forge nodejs=22 libtensorflow=\S+ jupyterlab=4 plotly=7$/,
  );
});

test("an interrupted set-up starts its step again, even past a dead process's lock", async () => {
  const { home, standInConda, makeEnvironment, calls } = machine();
  const half = join(home, "env", "half");
  standInConda('touch "$5/half"\nexec sleep 60');
  const { child, ended } = makeEnvironment();
  await until(() => fs.existsSync(half));
  child.kill("SIGINT");
  assert.equal((await ended).code, 130);

  fs.mkdirSync(join(home, "env.lock"));
  fs.utimesSync(join(home, "env.lock"), 0, 0);
  standInConda();
  assert.equal((await makeEnvironment().ended).code, 0);
  assert.deepEqual([calls().length, fs.existsSync(half)], [2, false]);
});

test("a failed conda tool fails `setup` with a message", async () => {
  const { standInConda, ortholab } = machine();
  standInConda("echo noise\nexit 4");
  const { code, stdout, stderr } = await ortholab("setup", "--json").ended;
  assert.deepEqual([code, JSON.parse(stdout).ok], [1, false]);
  assert.match(stderr, /conda failed with exit code 4/);
});

test("with no conda tool, `lab` says what is missing and uses the user's JupyterLab", async () => {
  const { cwd, home, tools, ortholab } = machine();
  script(join(tools, "jupyter-lab"), 'echo "$JUPYTER_PATH" "$@"');
  const { code, stdout, stderr } = await ortholab("lab").ended;
  assert.equal(code, 0);
  assert.match(stderr, /^No micromamba, mamba or conda is on PATH.*\n$/);
  assert.ok(
    stdout.startsWith(`${home}/jupyter --ServerApp.ip=127.0.0.1 --ServerApp.root_dir=${cwd}`),
  );
  const spec = fs.readFileSync(join(home, "jupyter/kernels/ortholab/kernel.json"), "utf8");
  assert.equal(JSON.parse(spec).argv[0], process.execPath);
});

test("a command runs under the environment's Node, which gets its signals", async () => {
  const { cwd, home, ortholab } = machine();
  script(
    join(cwd, "mine/bin/node"),
    'trap "exit 7" TERM\necho "$2|$3"\nfor i in $(seq 300); do sleep 0.1; done',
  );
  fs.mkdirSync(home);
  for (const name of ["env", "engine"]) fs.symlinkSync(join(cwd, "mine"), join(home, name));
  const { child, printed, ended } = ortholab("run", "a $b.ipynb");
  assert.equal(await until(() => printed.stdout), "run|a $b.ipynb\n");
  child.kill("SIGTERM");
  assert.equal((await ended).code, 7);
});

test("doctor prints one object, with the engine and the bundled data", async () => {
  const env = { ...process.env, ORTHOLAB_ENGINE: "wasm" };
  const { stdout } = await start(process.execPath, [BIN, "doctor", "--json"], { env }).ended;
  const { engine, data } = JSON.parse(stdout);
  assert.equal(engine, "wasm");
  assert.deepEqual(
    data.find(({ name, kind }: Record<string, string>) => name === "en" && kind === "vectors"),
    { name: "en", kind: "vectors", bundled: true, present: true },
  );
});

test("init copies the notebooks, and keeps one that the user has changed", async () => {
  const { cwd, ortholab } = machine();
  const [first, ...rest] = JSON.parse(
    (await ortholab("init", "a/b", "--json").ended).stdout,
  ).copied;
  fs.writeFileSync(join(cwd, "a/b", first), "mine");
  assert.equal((await ortholab("init", "a/b").ended).code, 0);
  assert.equal(fs.readFileSync(join(cwd, "a/b", first), "utf8"), "mine");
  assert.deepEqual(fs.readdirSync(join(cwd, "a/b")), [first, ...rest]);
});

test("the lock file names no host, lets the download of tfjs-node fail, and has one tsc", () => {
  const text = fs.readFileSync(join(packageRoot, "package-lock.json"), "utf8");
  assert.doesNotMatch(text, /"resolved":/);
  // `npm dedupe` would undo both. See environment.md.
  const { packages } = JSON.parse(text);
  assert.equal(packages["node_modules/@tensorflow/tfjs-node"].optional, true);
  assert.equal(packages["node_modules/@tslab/typescript-for-tslab"], undefined);
});
