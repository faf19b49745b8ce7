import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { packageRoot } from "../../lib/core/paths";
import { saveNotebook, scratchFolder, start } from "../workbench";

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

async function install(project: string, source: string): Promise<void> {
  writeFileSync(join(project, "package.json"), "{}");
  await run(project, "npm", "install", source);
}

function testImports(project: string): void {
  test("import and require both work, with types", async () => {
    const use = `const distance: number = editDistance("kitten", "sitting");
      // @ts-expect-error
      const wrong = () => editDistance(1, 2);
      console.log(distance);`;
    writeFileSync(join(project, "a.mts"), `import { editDistance } from "ortholab";\n${use}`);
    writeFileSync(
      join(project, "b.cts"),
      `import lab = require("ortholab");\nconst { editDistance } = lab;\n${use}`,
    );
    const tsc = require.resolve("typescript/bin/tsc");
    const options = ["--strict", "--skipLibCheck", "--module", "node16", "--target", "es2022"];
    await run(project, "node", tsc, ...options, "a.mts", "b.cts");
    for (const file of ["a.mjs", "b.cjs"]) assert.equal(await run(project, "node", file), "3\n");
  });
}

describe("installed from a tarball", () => {
  const project = scratchFolder();
  before(async () => {
    const packed = await run(packageRoot, "npm", "pack", "--json", "--pack-destination", project);
    await install(project, `./${JSON.parse(packed)[0].filename}`);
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
});

describe("installed from a git URL", () => {
  const project = scratchFolder();
  before(() => install(project, `git+${pathToFileURL(packageRoot).href}`));
  testImports(project);
});
