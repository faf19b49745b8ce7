import assert from "node:assert/strict";
import { cpSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { describe, test } from "node:test";
import { homePath, packageRoot } from "../../../lib/core/paths";
import { scratchFolder } from "../../helpers";
import { kernelForSuite } from "./cells";

const lineOf = (path: string, line: string) =>
  readFileSync(path, "utf8").split("\n")[Number(line) - 1].trim();

describe(
  "an installed copy of the library, from a notebook elsewhere",
  { timeout: 480_000 },
  () => {
    const installed = join(scratchFolder(), "node_modules", "ortholab");
    mkdirSync(installed, { recursive: true });
    for (const name of ["dist", "lib", "extras", "setup", "package.json"]) {
      cpSync(join(packageRoot, name), join(installed, name), { recursive: true });
    }
    symlinkSync(join(packageRoot, "node_modules"), join(installed, "node_modules"));
    const { shown, run, complete, help } = kernelForSuite(
      { cwd: scratchFolder(), env: { ORTHOLAB_HOME: homePath() } },
      () =>
        createRequire(join(installed, "a.js"))("./dist/workbench/runner/client.js").KernelClient,
    );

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
      const trace = await shown(
        'import { editDistance } from "ortholab";\neditDistance(null, null)',
      );
      const frames = [...trace.matchAll(/at \S+ \((.*\.ts):(\d+):\d+\): (.*)/g)];
      assert.ok(frames.length > 0, trace);
      for (const [, path, line, text] of frames) {
        assert.ok(path.startsWith(join(installed, "lib")), path);
        assert.equal(lineOf(path, line), text);
      }
      assert.doesNotMatch(trace, /\.js:|kernel\//);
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
  },
);

describe("the cache, given a cell's function", { timeout: 480_000 }, () => {
  const options = { cwd: scratchFolder(), env: { ORTHOLAB_CACHE: scratchFolder() } };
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
    const path = ${JSON.stringify(join(packageRoot, "dist", "lib", "core", "cache.js"))};
    const cached = require(path).resultCache("probe", require.cache[path]);
    console.log(await cached({ method }, {}, () => method(1)));
  }`;
  const CELLS = [CONSTANT, "let offset = 0;", HELPER, METHOD];
  const HIT = "From the cache: probe\n";

  describe("in one kernel", () => {
    const { shown } = kernelForSuite(options);

    test("computes once", async () => {
      for (const cell of CELLS) assert.equal(await shown(cell), "");
      assert.equal(await shown(CALL), "4\n");
    });
  });

  describe("in a new kernel", () => {
    const { shown } = kernelForSuite(options);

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
});
