import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { version as typescriptVersion } from "typescript/package.json";
import { packageRoot } from "../../lib/core/paths";
import type { Notebook } from "../../workbench/runner/notebook";
import { PLOTLY } from "../../lib/plots/bundle";
import { saveNotebook, scratchFolder, start } from "../helpers";

// A new user's shell: nothing from the npm script that runs this test, and no private folder yet.
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(ORTHOLAB_|NODE_TEST|npm_(package|config_(local_)?prefix))/.test(name),
  ),
);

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

function testImports(project: string): void {
  test("the project's tsc is still its own", async () => {
    const printed = await run(project, "node_modules/.bin/tsc", "--version");
    assert.equal(printed, `Version ${typescriptVersion}\n`);
  });

  test("every source map leads to a file of lib/, and so does a stack trace", async () => {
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
    const [, file, line] = /\((.*ortholab\/lib\/.*\.ts):(\d+):/.exec(stack)!;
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
}

describe("installed from a tarball, with no install script", () => {
  const project = scratchFolder();
  before(async () => {
    await run(packageRoot, "npm", "pack", "--pack-destination", project);
    await install(project, "--ignore-scripts", `./${readdirSync(project)[0]}`);
  });
  testImports(project);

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
    await ortholab(mine, "setup");
    const { engine, jupyter } = await ortholab(mine, "doctor");
    assert.equal(engine, "native");
    assert.ok(jupyter.startsWith(join(project, ".ortholab")));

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
    "02-training.ipynb": {
      attention: "const attention: Attention = (q, k, v, mask) => tf.matMul(tf.softmax(mask), v);",
    },
    "10-results.ipynb": {
      "induction-rule":
        "const induction = async (scores: PairScores) => (await scores.bestSources(1)).flat();",
    },
  };
  for (const [name, edit] of Object.entries(EDITS)) {
    test(`replacing one cell of ${name} changes the paper's main figure`, async () => {
      const mine = join(project, "my notebooks");
      const original: Notebook = JSON.parse(readFileSync(join(mine, name), "utf8"));
      const tagged = (tag: string) =>
        original.cells.findIndex(({ metadata }) => String(metadata.tags).includes(tag));
      const cells = original.cells.slice(0, tagged("main-figure") + 1);
      async function plotted() {
        writeFileSync(join(mine, name), JSON.stringify({ ...original, cells }));
        const { notebooks } = await ortholab(mine, "run", name, "--preset", "smoke");
        const ran = JSON.parse(readFileSync(notebooks[0].copy, "utf8"));
        return ran.cells.at(-1).outputs.at(-1).data[PLOTLY].data;
      }
      const before = await plotted();
      for (const [tag, source] of Object.entries(edit)) cells[tagged(tag)].source = source;
      assert.notDeepEqual(await plotted(), before);
    });
  }
});

describe("installed from a git URL", () => {
  const project = scratchFolder();
  before(() => install(project, "--allow-git=root", `git+${pathToFileURL(packageRoot).href}`));
  testImports(project);
});
