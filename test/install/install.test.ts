import assert from "node:assert/strict";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { version as typescriptVersion } from "typescript/package.json";
import { homePath, packageRoot } from "../../lib/core/paths";
import type { Notebook } from "../../workbench/runner/notebook";
import { PLOTLY } from "../../lib/plots/bundle";
import { libraryFolder } from "../../setup/engine.mjs";
import { findProgram } from "../../setup/programs.mjs";
import { saveNotebook, scratchFolder, start } from "../helpers";

// A new user's shell: nothing from the npm script that runs this test, and no private folder yet.
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(ORTHOLAB_|NODE_TEST|npm_(package|config_(local_)?prefix))/.test(name),
  ),
);
// tfjs-node's own download then fails at once, which an install must survive.
env.TFJS_NODE_CDN_STORAGE = "file:///nowhere/";

async function run(cwd: string, program: string, ...args: string[]): Promise<string> {
  const { code, stdout, stderr } = await start(program, args, { cwd, env }).ended;
  assert.equal(code, 0, `${program} ${args.join(" ")}\n${stdout}\n${stderr}`);
  return stdout;
}

const ortholab = async (cwd: string, ...args: string[]) =>
  JSON.parse(await run(cwd, "npx", "--no", "ortholab", ...args, "--json"));

/** Into a project that has a TypeScript of its own. */
async function install(project: string, ...args: string[]): Promise<void> {
  writeFileSync(join(project, "package.json"), "{}");
  await run(project, "npm", "install", `typescript@${typescriptVersion}`, ...args);
}

/** Links this checkout's JupyterLab and libtensorflow as a user's own environment, to save 1.6 GB. */
function lendEnvironment(project: string): void {
  const [lent, library] = [scratchFolder(), libraryFolder()];
  mkdirSync(join(lent, "include"));
  for (const name of new Set(["node", ...readdirSync(join(library, "include"))])) {
    const owner = name === "node" ? homePath("env") : library;
    symlinkSync(join(owner, "include", name), join(lent, "include", name));
  }
  for (const name of ["lib", "conda-meta"]) symlinkSync(join(library, name), join(lent, name));
  symlinkSync(homePath("env", "bin"), join(lent, "bin"));
  symlinkSync(lent, join(project, ".ortholab", "env"));
}

/** A machine with Node and npm, and no conda tool or Jupyter. */
function bareMachine(): NodeJS.ProcessEnv {
  const tools = scratchFolder();
  for (const name of ["node", "npm", "sh"]) symlinkSync(findProgram(name)!, join(tools, name));
  const npm = {
    npm_config_userconfig: join(homedir(), ".npmrc"),
    npm_config_cache: join(homedir(), ".npm"),
  };
  return { ...npm, ...env, PATH: tools, HOME: tools, MAMBA_EXE: "", CONDA_EXE: "" };
}

/** The first command that needs the kernel installs it. */
function testFirstRun(project: string, command: "run" | "lab"): void {
  test(`${command} works with no set-up and no conda tool, and the project's tsc stays its own`, async () => {
    saveNotebook(
      join(project, "00-tour.ipynb"),
      'import { display } from "tslab";\nimport { editDistance } from "ortholab/papers";',
      'display.text(`${editDistance("kitten", "sitting")} edits`);',
    );
    const options = { cwd: project, env: bareMachine() };
    const { code, stderr } = await start("node_modules/.bin/ortholab", [command], options).ended;
    assert.equal(code, 0, stderr);
    assert.match(readFileSync(join(project, "report", "index.html"), "utf8"), /3 edits/);
    const printed = await run(project, "node_modules/.bin/tsc", "--version");
    assert.equal(printed, `Version ${typescriptVersion}\n`);
    assert.ok(!existsSync(join(project, "node_modules", "tslab")));
  });
}

describe("installed from a tarball, with no install script", () => {
  const project = scratchFolder();
  before(async () => {
    await run(packageRoot, "npm", "pack", "--pack-destination", project);
    await install(project, "--ignore-scripts", `./${readdirSync(project)[0]}`);
  });
  test("report shows the package's notebooks, with no set-up and no conda tool", async () => {
    const options = { cwd: project, env: bareMachine() };
    const { code, stderr } = await start("node_modules/.bin/ortholab", ["report"], options).ended;
    assert.equal(code, 0, stderr);
    const html = readFileSync(join(project, "report", "index.html"), "utf8");
    assert.match(html, /14-scoreboard\.ipynb/);
    assert.match(html, /<img src="data:image\/png/);
  });
  testFirstRun(project, "run");

  test("a script in TypeScript runs from a folder outside the project", async () => {
    const elsewhere = scratchFolder();
    writeFileSync(
      join(elsewhere, "job.ts"),
      `import * as tf from "@tensorflow/tfjs";
      import { toTensor } from "ortholab/papers";
      const ones: tf.Tensor = toTensor([[1, 1]]);
      console.log(await tf.sum(ones).array(), process.argv[2]);`,
    );
    const args = ["--no", "ortholab", "run", join(elsewhere, "job.ts"), "--", "--mine"];
    assert.equal(await run(project, "npx", ...args), "2 --mine\n");
  });

  test("every source map leads to a source file, and so does a stack trace", async () => {
    const dist = join(project, "node_modules", "ortholab", "dist");
    const files = readdirSync(dist, { recursive: true, encoding: "utf8" });
    const compiled = files.filter((name) => /\.(js|d\.ts)$/.test(name));
    assert.ok(compiled.includes("index.js") && compiled.includes("index.d.ts"));
    for (const name of compiled) {
      const [source] = JSON.parse(readFileSync(join(dist, `${name}.map`), "utf8")).sources;
      assert.ok(existsSync(join(dist, dirname(name), source)), source);
    }
    const fail = 'require("ortholab").loadMapping("none").catch(({ stack }) => console.log(stack))';
    const stack = await run(project, "node", "--enable-source-maps", "-e", fail);
    const [, file, line] = /\((.*ortholab\/(?:lib|extras)\/.*\.ts):(\d+):/.exec(stack)!;
    assert.match(readFileSync(file, "utf8").split("\n")[+line - 1], /new InputError/);
  });

  test("import and require both work, with types", async () => {
    const use = `const distance: number = editDistance("kitten", "sitting");
      // @ts-expect-error
      const wrong = () => editDistance(1, 2);
      const preset: string = presetName("smoke");
      console.log(distance, preset);`;
    writeFileSync(
      join(project, "a.mts"),
      `import { editDistance } from "ortholab";
      import { presetName } from "ortholab/experiments";\n${use}`,
    );
    writeFileSync(
      join(project, "b.cts"),
      `import lab = require("ortholab");
      import experiments = require("ortholab/experiments");
      const [{ editDistance }, { presetName }] = [lab, experiments];\n${use}`,
    );
    const tsc = "node_modules/.bin/tsc";
    const options = ["--strict", "--skipLibCheck", "--module", "node16", "--target", "es2022"];
    await run(project, "node", tsc, ...options, "a.mts", "b.cts");
    for (const file of ["a.mjs", "b.cjs"])
      assert.equal(await run(project, "node", file), "3 smoke\n");
  });

  test("induce and align run before any set-up", async () => {
    const prepare = `const lab = require("ortholab");
      for (const name of ["en", "it"]) {
        lab.loadEmbeddings(name, { limit: 2000 }).then((vectors) => lab.saveEmbeddings(name + ".vec", vectors));
        lab.loadCorpus(name).then(({ words }) => fs.writeFileSync(name + ".txt", words.slice(0, 3000).join("\\n")));
      }`;
    await run(project, "node", "-e", prepare);
    const induced = await ortholab(project, "induce", "en.vec", "it.vec", "--seeds", "identical");
    assert.equal(induced.sourceWords, 2000);
    const { pairs } = await ortholab(project, "align", "en.txt", "it.txt");
    assert.equal(pairs.find(({ source }: { source: string }) => source === "m").target, "m");
  });

  test("init and setup give notebooks that run on the native engine, danfo included", async () => {
    const mine = join(project, "my notebooks");
    await ortholab(project, "init", mine);
    lendEnvironment(project);
    await ortholab(mine, "setup");
    const { engine, addon, jupyter } = await ortholab(mine, "doctor");
    assert.equal(engine, "native");
    assert.ok(addon && jupyter.startsWith(join(project, ".ortholab")));

    saveNotebook(
      join(mine, "danfo.ipynb"),
      'import { DataFrame } from "danfojs-node";\nimport { startEngine } from "ortholab";',
      "new DataFrame([{ engine: await startEngine() }])",
    );
    const { report, notebooks } = await ortholab(
      mine,
      "run",
      "00-tour.ipynb",
      "danfo.ipynb",
      "--preset",
      "smoke",
    );
    const html = readFileSync(report, "utf8");
    assert.match(html, /<img src="data:image\/png/);
    assert.match(html, />native<\/td>/);
    // Only here: the tour warns that the smoke preset caps its rounds.
    assert.doesNotMatch(readFileSync(notebooks[1].copy, "utf8"), /"stderr"/);
  });

  const EDITS = {
    "02-training.ipynb": [
      "attention",
      "const attention: Attention = (q, k, v, mask) => tf.matMul(tf.softmax(mask), v);",
    ],
    "10-results.ipynb": [
      "induction-rule",
      "const induction = async (scores: PairScores) => (await scores.bestSources(1)).flat();",
    ],
  };
  for (const [name, edit] of Object.entries(EDITS)) {
    test(`replacing one cell of ${name} changes the paper's main figure`, async () => {
      const mine = join(project, "my notebooks");
      const original: Notebook = JSON.parse(readFileSync(join(mine, name), "utf8"));
      const tagged = (tag: string) =>
        original.cells.findIndex(({ metadata }) => String(metadata.tags).includes(tag));
      const cells = original.cells.slice(0, tagged("main-figure") + 1);
      // As a reader does: run all, edit the cell, and run it and those below.
      const [tag, source] = edit;
      const [edited, ...below] = cells.slice(tagged(tag));
      const twice = [...cells, { ...edited, source }, ...below];
      writeFileSync(join(mine, name), JSON.stringify({ ...original, cells: twice }));
      const { notebooks } = await ortholab(mine, "run", name, "--preset", "smoke");
      const ran = JSON.parse(readFileSync(notebooks[0].copy, "utf8"));
      const plotted = (at: number) => ran.cells.at(at).outputs.at(-1).data[PLOTLY].data;
      assert.notDeepEqual(plotted(-1), plotted(cells.length - 1));
    });
  }
});

describe("installed from a git URL", () => {
  const project = scratchFolder();
  before(() => install(project, "--allow-git=root", `git+${pathToFileURL(packageRoot).href}`));
  testFirstRun(project, "lab");
});
