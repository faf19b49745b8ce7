import assert from "node:assert/strict";
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { describe, test } from "node:test";
import { homePath, packageRoot } from "../../../lib/core/paths";
import { scratchFolder } from "../../helpers";
import { kernelForSuite } from "./cells";

const lineOf = (path: string, line: string) =>
  readFileSync(path, "utf8").split("\n")[Number(line) - 1].trim();

const installed = join(scratchFolder(), "node_modules", "ortholab");
mkdirSync(installed, { recursive: true });
for (const name of ["dist", "lib", "extras", "setup", "package.json"]) {
  cpSync(join(packageRoot, name), join(installed, name), { recursive: true });
}
for (const name of ["node_modules", "data"]) {
  symlinkSync(join(packageRoot, name), join(installed, name));
}

const cwd = scratchFolder();
const env = { ORTHOLAB_HOME: homePath(), ORTHOLAB_CACHE: scratchFolder() };
const installedKernel = () =>
  kernelForSuite(
    { cwd, env },
    () => createRequire(join(installed, "a.js"))("./dist/workbench/runner/client.js").KernelClient,
  );

const CONSTANT = "const scale = 2;";
const HELPER = `import { Matrix } from "ml-matrix";
    function helper(x: number) { return Matrix.eye(2).mul(x * scale).sum(); }`;
const METHOD = `import * as tf from "@tensorflow/tfjs";
    async function method(x: number) {
      // A tf in a comment, or before a line break, does not stand for all of tfjs.
      const sum = tf
        .scalar(helper(x))
        .add(offset);
      return (await sum.data())[0];
    }`;
const CALL = `{
    const path = ${JSON.stringify(join(installed, "dist", "lib", "core", "cache.js"))};
    const cached = require(path).resultCache("probe", require.cache[path]);
    console.log(await cached({ method }, {}, () => method(1)));
  }`;
const CELLS = [CONSTANT, "let offset = 0;", HELPER, METHOD];
const HIT = "From the cache: probe\n";

describe("an installed copy, from a notebook elsewhere", { timeout: 480_000 }, () => {
  const { shown, run, request, complete, help } = installedKernel();

  test("tfjs is the library's own, and already on its engine", async () => {
    await run('import * as tf from "@tensorflow/tfjs";\nconst backend = tf.getBackend();');
    const code = `import { startEngine } from "ortholab";
      [backend === { native: "tensorflow", wasm: "wasm" }[await startEngine()], backend === tf.getBackend()]`;
    assert.equal(await shown(code), "[ true, true ]");
  });

  test("tensors, matrices, DataFrames and the library's values keep their types", async () => {
    const kept = `import { Matrix, MatrixTransposeView, SVD } from "ml-matrix";
      import { DataFrame } from "danfojs-node";
      import { createRandom, lexiconPreset } from "ortholab/papers";
      const tensor = tf.tensor2d([[1, 2]]), buffer = tensor.bufferSync(), weights = tf.variable(tensor);
      const svd = new SVD(Matrix.eye(2)), view = new MatrixTransposeView(Matrix.eye(2));
      const frame = new DataFrame([{ a: 1, b: 2 }]), groups = frame.groupby(["a"]);
      const random = createRandom(1), preset = lexiconPreset("smoke");`;
    assert.equal(await shown(kept), "");
    const used = "[weights.add(tensor).sum().arraySync(), svd.rank, view.rows, frame.shape[1]]";
    assert.equal(await shown(used), "[ 6, 2, 2, 2 ]");
    const names = [
      "tensor",
      "buffer",
      "weights",
      "svd",
      "view",
      "frame.shape",
      "groups",
      "random",
      "preset",
    ];
    const { traceback } = await run(names.map((name) => `${name}.nothing;`).join("\n"));
    assert.deepEqual(
      traceback!.map((text) => /([\w.]+)\.nothing;$/.exec(text)![1]),
      names,
    );
  });

  test("every group imports, completes and is type-checked", async () => {
    const { exports } = JSON.parse(readFileSync(join(packageRoot, "package.json"), "utf8"));
    for (const path of Object.keys(exports).filter((path) => /^\.\/\w+$/.test(path))) {
      const line = `import * as group from "${join("ortholab", path)}";\n`;
      const names = (await shown(`${line}Object.keys(group).sort().join()`)).split(",");
      assert.deepEqual((await complete(`${line}group.‸`)).matches.sort(), names);
      assert.match(await shown(`${line}group.nothing`), /Property 'nothing' does not exist/);
    }
    const { matches } = await complete('import { presetNa‸ } from "ortholab/experiments";');
    assert.ok(matches.includes("presetName"));
  });

  test("a stack trace leads to lines of lib/", async () => {
    const trace = await shown('import { editDistance } from "ortholab";\neditDistance(null, null)');
    const frames = [...trace.matchAll(/at \S+ \((.*\.ts):(\d+):\d+\): (.*)/g)];
    assert.ok(frames.length > 0, trace);
    for (const [, path, line, text] of frames) {
      assert.ok(path.startsWith(join(installed, "lib")), path);
      assert.equal(lineOf(path, line), text);
    }
    assert.doesNotMatch(trace, /\.js:|kernel\//);
  });

  test("Shift-Tab leads to extras/ too", async () => {
    assert.match(
      await help('import { induceLexicon } from "ortholab";\ninduceLexicon(‸)'),
      /Source: .*ortholab\/extras\/.*\.ts:\d+$/,
    );
  });

  test("Shift-Tab gives a function's doc comment and its source", async () => {
    const brief = await help("startEngine(‸)");
    const [, path, line] = /\n\nSource: (.*):(\d+)$/.exec(brief)!;
    assert.equal(path, join(installed, "lib", "engine", "backend.ts"));
    assert.match(lineOf(path, line), /^export function startEngine/);
    const source = readFileSync(path, "utf8");
    const [, comment, whole] =
      /\/\*\*\s+(?:\* )?([^\n*]*)(?:(?!\/\*\*).)*?\*\/\n(export function startEngine.*?\n})/s.exec(
        source,
      )!;
    assert.ok(brief.includes(comment.trim()), brief);
    assert.equal(await help("startEngine(‸)", 1), `${brief}\n\n${whole}`);
  });

  test("a wrong call of the library is a compile error, and nothing runs", async () => {
    const { texts, traceback } = await run(
      'import { createRandom } from "ortholab";\nconsole.log("ran");\ncreateRandom("one");',
    );
    assert.deepEqual(texts, ["CompileError"]);
    assert.match(traceback![0], /'string' is not assignable.*\n {4}at line 3: createRandom/);
  });

  test("the library's typed arrays keep their types in a cell", async () => {
    const { evalue } = await run(
      'import { trainCharBert } from "ortholab";\nconst wrong: string = (await trainCharBert(null)).parameters;',
    );
    assert.match(evalue!, /'Float32Array' is not assignable to type 'string'/);
  });

  test("completes and explains the library's names", async () => {
    const code = 'import * as lab from "ortholab";\nlab.loadCorp';
    const at = { code, cursor_pos: code.length };
    const { matches } = await request<{ matches: string[] }>("complete_request", at);
    assert.deepEqual(matches, ["loadCorpus"]);
    const help = await request<{ data: object }>("inspect_request", {
      ...at,
      code: `${code}us`,
    });
    assert.match(JSON.stringify(help.data), /Promise<.*Corpus>/);
  });

  test("imports a TypeScript file that lies beside the notebook, once it is there", async () => {
    assert.deepEqual((await run('import { far } from "./mine";')).texts, ["CompileError"]);
    writeFileSync(
      join(cwd, "mine.ts"),
      'import { editDistance } from "ortholab";\nexport const far = async (): Promise<number> => await editDistance("a", "bcd");',
    );
    const { texts } = await run('import { far } from "./mine";\nfar()');
    assert.deepEqual(texts, ["3"]);
  });

  test("draws figures in their place among the text, before the cell ends", async () => {
    const { outputs } = await run(`import { lineChart, show, table } from "ortholab";
      console.log("before");
      show(lineChart([{ name: "line", x: [1, 2], y: [3, 4] }]));
      console.log("after");
      table([{ a: 1 }])`);
    assert.deepEqual(
      outputs.map((output) => ("data" in output ? Object.keys(output.data).sort() : output)),
      [
        { output_type: "stream", name: "stdout", text: "before\n" },
        ["application/vnd.plotly.v1+json", "image/png", "text/plain"],
        { output_type: "stream", name: "stdout", text: "after\n" },
        ["text/html", "text/plain"],
      ],
    );
  });

  test("draws a DataFrame as a table, and danfo leaves the engine alone", async () => {
    const { outputs } = await run(`import { DataFrame } from "danfojs-node";
      new DataFrame([{ word: "<b>" }])`);
    assert.equal(outputs.length, 1);
    assert.match(JSON.stringify(outputs), /<table.*<td[^>]*>&(lt|#60);b/);
  });

  test("danfo's statistics, printing and workbooks load their packages when called", async () => {
    const code = `import { Series, toExcel, readExcel } from "danfojs-node";
      const spread = new Series([1, 3, 5]);
      toExcel(spread, { filePath: "spread.xlsx" });
      [spread.std(), String(spread).includes("║"), ((await readExcel("spread.xlsx")) as any).shape[0]]`;
    assert.equal(await shown(code), "[ 2, true, 3 ]");
  });

  test("keeps a value whose type its package does not export", async () => {
    const kept = await run(`import { DataFrame } from "danfojs-node";
      import { scalar } from "@tensorflow/tfjs";
      const grouped = new DataFrame([{ a: 1, b: 2 }, { a: 1, b: 3 }]).groupby(["a"]);
      const others = () => [scalar(1).shape, scalar(1).bufferSync()] as const;`);
    assert.deepEqual(kept.texts, []);
    assert.deepEqual((await run("grouped.sum().values")).texts, ["[ [ 1, 5 ] ]"]);
    assert.deepEqual((await run("grouped.nothing()")).texts, ["CompileError"]);
  });

  test("an `await` that could be a call or an index goes with a value of an imported type", async () => {
    await run('import { createRandom } from "ortholab/papers";');
    for (const wait of ["await (6)", "(await [6])[0]", "+(await `6`)", "-(await -6)"]) {
      assert.equal(await shown(`const random = createRandom(1);\n${wait}`), "6", wait);
      assert.match(await shown("random.nothing"), /does not exist on type 'Random'/);
    }
  });

  test("the stop button ends training, and training can start again", async () => {
    const prepared = await run(`import { loadCorpus, trainCharBert } from "ortholab";
      const pair = [await loadCorpus("en"), await loadCorpus("el")] as const;
      const train = (tokens: number) => trainCharBert(pair, { layers: 1, tokens, cache: false });`);
    assert.equal(prepared.traceback, undefined);
    const stopped = await run("await train(1e9)", /left/);
    assert.equal(stopped.ename, "Interrupted");
    assert.match(String(stopped.texts.at(-2)), /stopped after/);
    const again = await run("(await train(2000)).curve.length > 0");
    assert.equal(again.texts.at(-1), "true");
  });

  test("the cache computes a cell's function once", async () => {
    for (const cell of CELLS) assert.equal(await shown(cell), "");
    assert.equal(await shown(CALL), "4\n");
  });
});

describe("the cache, given that function in a new kernel", { timeout: 480_000 }, () => {
  const { shown } = installedKernel();

  test("hits, and misses after an edit to a constant, a variable or a helper", async () => {
    for (const cell of ["const unrelated = 1;", ...CELLS]) await shown(cell);
    assert.equal(await shown(CALL), `${HIT}4\n`);
    for (const [edit, result] of [
      [CONSTANT.replace("2", "3"), "6\n"],
      [HELPER.replace("eye(2)", "eye(3)"), "9\n"],
      ["offset = 1;", "10\n"],
    ]) {
      await shown(edit);
      assert.equal(await shown(CALL), result);
    }
    for (const cell of CELLS) await shown(cell);
    assert.equal(await shown(CALL), `${HIT}4\n`);
  });
});
