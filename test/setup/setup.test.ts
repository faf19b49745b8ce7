import assert from "node:assert/strict";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { homePath, packageRoot } from "../../lib/core/paths";
import { findProgram } from "../../setup/programs.mjs";
import { BIN, saveNotebook, scratchFolder, start, until } from "../helpers";

function script(path: string, body: string): void {
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, `#!/bin/sh\nPATH=/usr/bin:/bin\n${body}\n`, { mode: 0o755 });
}

/** A private folder, and a PATH that holds only the stand-ins that a test writes to `tools`. */
function machine() {
  const cwd = scratchFolder();
  const [home, tools] = [join(cwd, "home"), join(cwd, "tools")];
  const env = { ORTHOLAB_HOME: home, PATH: tools, HOME: cwd };
  const node = (...args: string[]) => start(process.execPath, args, { cwd, env });
  const conda = pathToFileURL(join(packageRoot, "setup", "conda.mjs")).href;
  return {
    cwd,
    home,
    tools,
    env,
    node,
    ortholab: (...args: string[]) => node(BIN, ...args),
    makeEnvironment: () =>
      node("-e", `import("${conda}").then((c) => c.ensureEnvironment(c.mainEnvironment()))`),
    // The fifth argument is the prefix.
    standInConda: (rest = "") =>
      script(
        join(tools, "conda"),
        `echo "$@" >> calls\n[ -e "$5" ] && exit 9\nmkdir -p "$5"\n${rest}`,
      ),
    calls: () => fs.readFileSync(join(cwd, "calls"), "utf8").trim().split("\n"),
  };
}

test("two set-ups at once make the environment once, from environment.yml", async () => {
  const { standInConda, makeEnvironment, calls } = machine();
  standInConda("sleep 0.5");
  const ends = await Promise.all([makeEnvironment().ended, makeEnvironment().ended]);
  assert.deepEqual([ends[0].code, ends[1].code, calls().length], [0, 0, 1]);
  assert.match(calls()[0], /--channel conda-forge nodejs=22 jupyterlab=4 plotly=7$/);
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

test("each platform asks for its own CPU build of libtensorflow, apart from JupyterLab", async () => {
  const engine = pathToFileURL(join(packageRoot, "setup", "engine.mjs")).href;
  for (const [platform, arch, version] of [
    ["linux", "x64", "2.19.1"],
    ["linux", "arm64", "2.19.1"],
    ["darwin", "x64", "2.18.0"],
    ["darwin", "arm64", "2.18.0"],
  ]) {
    const { home, standInConda, node, calls } = machine();
    standInConda("exit 4");
    await node(
      "-e",
      `Object.defineProperties(process, { platform: { value: "${platform}" }, arch: { value: "${arch}" } });
      import("${engine}").then(({ ensureEngine }) => ensureEngine())`,
    ).ended;
    const channel = "--override-channels --channel conda-forge";
    assert.deepEqual(calls(), [
      `create --yes --quiet --prefix ${home}/engine/tensorflow ${channel} libtensorflow=${version}=cpu*`,
    ]);
  }
});

test("JupyterLab opens although the engine fails, and is not made again for a second try", async () => {
  const { cwd, standInConda, ortholab, calls } = machine();
  script(join(cwd, "bin", "jupyter-lab"), "echo serving");
  standInConda('case "$*" in *libtensorflow*) exit 4;; esac\ncp -R bin "$5"');
  const lab = await ortholab("lab").ended;
  assert.deepEqual([lab.code, lab.stdout], [0, "serving\n"]);
  assert.match(lab.stderr, /incomplete, without the native engine: conda failed/);
  const { ok, jupyter } = JSON.parse((await ortholab("setup", "--json").ended).stdout);
  assert.deepEqual([ok, fs.existsSync(jupyter)], [false, true]);
  assert.deepEqual(
    calls().map((call) => call.includes("jupyterlab")),
    [true, false, false],
  );
});

test("an edit to setup/*.cc builds the binding again, and downloads nothing", async () => {
  const { cwd, home, tools, standInConda, node, calls } = machine();
  fs.cpSync(join(packageRoot, "setup"), join(cwd, "setup"), { recursive: true });
  const note = (word: string) => `echo ${word} >> "$HOME/calls"`;
  standInConda();
  script(join(tools, "npm"), `${note("npm")}\nmkdir -p node_modules/@tensorflow/tfjs-node/binding`);
  script(join(tools, "g++"), `case "$*" in *quiet-logs*) ${note("binding")};; esac`);
  script(join(home, "env", "bin", "node"), "");
  const setUp = async () => {
    const code = 'import("./setup/engine.mjs").then(({ ensureEngine }) => ensureEngine())';
    assert.equal((await node("-e", code).ended).code, 0);
    return calls().map((call) => call.split(" ")[0]);
  };
  await setUp();
  assert.deepEqual(await setUp(), ["create", "npm", "binding"]);
  fs.appendFileSync(join(cwd, "setup", "graph-threads.cc"), "// An edit.\n");
  assert.deepEqual(await setUp(), ["create", "npm", "binding", "binding"]);
});

const canProbe =
  process.arch === "x64" && findProgram("g++", "clang++") && fs.existsSync(homePath("env"));

test("a libtensorflow for a newer processor is never loaded", { skip: !canProbe }, async () => {
  const { home, env, node, ortholab } = machine();
  env.PATH = process.env.PATH!;
  const [records, engine] = ["conda-meta", "engine/node_modules/@tensorflow/tfjs-node"].map(
    (name) => join(home, name),
  );
  for (const folder of [records, engine]) fs.mkdirSync(folder, { recursive: true });
  fs.symlinkSync(homePath("env"), join(home, "env"));
  fs.symlinkSync(join(packageRoot, "node_modules"), join(home, "node_modules"));
  fs.writeFileSync(join(engine, "index.js"), 'throw new Error("it was loaded");');
  const processor = pathToFileURL(join(packageRoot, "setup", "processor.mjs")).href;
  // Every processor that runs Node has level 2, and none has 5.
  for (const [level, reason] of [
    [2, /it was loaded/],
    [5, /this processor lacks\)\. Give this machine an ORTHOLAB_HOME of its own/],
  ] as const) {
    const depends = ["libgcc >=14", `_x86_64-microarch-level >=${level}`];
    fs.writeFileSync(join(records, "libtensorflow.json"), JSON.stringify({ depends }));
    await node("-e", `import("${processor}").then((p) => p.ensureProbe(process.argv[1]))`, home)
      .ended;
    const { stdout, stderr } = await ortholab("doctor", "--json").ended;
    assert.equal(JSON.parse(stdout).engine, "wasm");
    assert.match(stderr, reason);
  }
});

test("an environment that already holds all that is asked is kept", async () => {
  const { home, makeEnvironment } = machine();
  const path = join(home, "env");
  const recipe = ["nodejs=22", "libtensorflow=2.19.1", "jupyterlab=4", "plotly=7"];
  fs.mkdirSync(path, { recursive: true });
  fs.writeFileSync(join(path, ".ortholab-ready"), JSON.stringify({ path, recipe }));
  assert.equal((await makeEnvironment().ended).code, 0);
});

test("a moved project is told to run set-up, which makes its environment again", async () => {
  const { cwd, env, standInConda, makeEnvironment, ortholab, calls } = machine();
  standInConda();
  await makeEnvironment().ended;
  fs.renameSync(env.ORTHOLAB_HOME, (env.ORTHOLAB_HOME = join(cwd, "moved")));
  const { stderr } = await ortholab("doctor").ended;
  assert.match(stderr, /has moved since its set-up\. .* run: npx ortholab setup\n/);
  await makeEnvironment().ended;
  assert.ok(calls()[1].includes(join(cwd, "moved", "env")));
});

test("with no conda tool, `setup` fails with the command that gets one, and then finds it", async () => {
  const { cwd, ortholab } = machine();
  const { code, stderr } = await ortholab("setup").ended;
  assert.equal(code, 1);
  assert.match(stderr, /To get micromamba, run: .*curl.*\nSet-up is not finished/);
  script(join(cwd, ".local", "bin", "micromamba"), "exit 4");
  assert.match((await ortholab("setup").ended).stderr, /micromamba failed with exit code 4/);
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

/** Runs the command line after `pretence`, which makes this machine look like another. */
function ortholabAs(pretence: string, ...args: string[]) {
  const { cwd, node, env } = machine();
  fs.writeFileSync(join(cwd, "pretence.cjs"), pretence);
  saveNotebook(join(cwd, "a.ipynb"), "1");
  Object.assign(env, { ORTHOLAB_ENGINE: "webgpu" });
  return node("--require", "./pretence.cjs", BIN, ...args).ended;
}

test("exactly the versions of Node that package.json leaves out are refused", async () => {
  const { engines } = JSON.parse(fs.readFileSync(join(packageRoot, "package.json"), "utf8"));
  assert.equal(engines.node, "^20.19.0 || >=22.12.0");
  const as = (version: string) =>
    ortholabAs(`Object.defineProperty(process.versions, "node", { value: "${version}" })`, "-V");
  for (const version of ["18.20.8", "20.18.3", "21.7.3", "22.11.0"]) {
    const { code, stderr } = await as(version);
    assert.equal(code, 1);
    assert.match(stderr, new RegExp(`^ortholab: This is Node ${version}.* needs 20.19.*\n$`));
  }
  for (const version of ["20.19.0", "24.0.0"]) assert.equal((await as(version)).code, 0);
});

test("on Windows, set-up and notebooks point to WSL", async () => {
  // zeromq picks its binary by the platform, so it is loaded first.
  const pretence = `require(${JSON.stringify(require.resolve("zeromq"))});
    Object.defineProperty(process, "platform", { value: "win32" });`;
  for (const command of ["setup", "lab", "run"]) {
    const { code, stderr } = await ortholabAs(pretence, command);
    assert.equal(code, 1);
    assert.match(stderr, /^ortholab: .*not work on Windows.*inside WSL\.\n$/);
  }
});

test("where Dawn cannot load, WebGPU is refused with what it needs, and is not downloaded", async () => {
  const oldLinux = `Object.defineProperty(process, "platform", { value: "linux" });
    process.report.getReport = () => ({ header: { glibcVersionRuntime: "2.4" } });`;
  const oldMac = `Object.defineProperty(process, "platform", { value: "darwin" });
    require("os").release = () => "24.6.0";`;
  for (const [pretence, args, message] of [
    [oldLinux, ["setup", "--webgpu"], /without WebGPU: WebGPU needs glibc 2.34.*has 2.4\./],
    [oldMac, ["setup", "--webgpu"], /without WebGPU: WebGPU needs macOS 26/],
    [oldLinux, ["doctor"], /^ortholab: WebGPU needs glibc 2.34.*Unset ORTHOLAB_ENGINE/m],
  ] as const) {
    const { code, stderr } = await ortholabAs(pretence, ...args);
    assert.equal(code, 1);
    assert.match(stderr, message);
    assert.doesNotMatch(stderr, /Installing/);
  }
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
  // See environment.md.
  const { packages } = JSON.parse(text);
  assert.equal(packages["node_modules/@tensorflow/tfjs-node"].optional, true);
  const withTsc = Object.keys(packages).filter((path) => packages[path].bin?.tsc);
  assert.deepEqual(withTsc, [
    "node_modules/tslab/node_modules/@tslab/typescript-for-tslab",
    "node_modules/typescript",
  ]);
});
