import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, test } from "node:test";
import { scratchFolder } from "../../helpers";
import { kernelForSuite } from "./cells";

describe("what a cell imports", { timeout: 240_000 }, () => {
  const project = scratchFolder();
  const cwd = join(project, "notebooks");
  mkdirSync(cwd);
  const { run, shown, help } = kernelForSuite({ cwd });

  function save(files: Record<string, string | Buffer>) {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(project, name)), { recursive: true });
      writeFileSync(join(project, name), content);
    }
  }

  test("a file in the folder above, with its own imports, as it is after each edit", async () => {
    save({
      "mine.ts": 'import { base } from "./more/base.js";\nexport default () => base + 1;',
      "more/base.ts": "export const base: number = 1;",
    });
    const code = 'import next from "../mine";\nnext()';
    assert.equal(await shown(code), "2");
    save({ "more/base.ts": "export const base: number = 5;" });
    assert.equal(await shown(code), "6");
    assert.equal(await shown('(await import("../more/base")).base'), "5");
    save({ "more/base.ts": "\nexport const base: number = 'five';" });
    assert.match(
      await shown(code),
      /not assignable.*\n {4}at .*more\/base.ts:2: export const base/,
    );
  });

  test("a file that has not changed is loaded once", async () => {
    save({ "notebooks/once.ts": 'console.log("loaded");' });
    assert.equal(await shown('import "./once";'), "loaded\n");
    assert.equal(await shown('import "./once";'), "");
  });

  test("an imported `let` follows its module, in this cell and the next", async () => {
    save({ "notebooks/tally.ts": "export let n = 0;\nexport const bump = () => void n++;" });
    const code = 'import { n as total, bump } from "./tally"; bump(); [total, { total }]';
    assert.equal(await shown(code), "[ 1, { total: 1 } ]");
    assert.equal(await shown("bump(); total"), "2");
  });

  test("JavaScript, JSON, and a cell marked @module", async () => {
    save({ "notebooks/plain.js": "export const a = 1;", "notebooks/data.json": '{ "b": 2 }' });
    await shown("/** @module memory */\nexport const c = 3;");
    const code = `import { a } from "./plain"; import data from "./data.json"; import { c } from "./memory";
      [a, data.b, c]`;
    assert.equal(await shown(code), "[ 1, 2, 3 ]");
  });

  const ESM = "export const six = 6; export default 7;";
  for (const [name, manifest, source] of [
    ["esm-by-main", { type: "module", main: "lib/main.js", types: "lib/main.d.ts" }, ESM],
    ["esm-import-only", { type: "module", exports: { import: "./lib/main.js" } }, ESM],
    ["esm-that-awaits", { type: "module", exports: "./lib/main.js" }, `await 0; ${ESM}`],
    [
      "cjs-by-exports",
      { exports: { ".": { require: "./lib/main.js" } } },
      "module.exports = { __esModule: true, six: 6, default: 7 };",
    ],
  ] as const) {
    test(`the package ${name}, with its types, once it is installed`, async () => {
      const code = `import seven, { six } from "${name}";\nsix * seven`;
      assert.match(await shown(code), /Cannot find module/);
      save({
        [`node_modules/${name}/package.json`]: JSON.stringify({ name, ...manifest }),
        [`node_modules/${name}/lib/main.js`]: source,
        [`node_modules/${name}/lib/main.d.ts`]: "export const six: 6; export default 7;",
        [`uses-${name}.ts`]: `import seven from "${name}";\nexport const eight = seven + 1, late = () => import("${name}");`,
      });
      assert.equal(await shown(code), "42");
      assert.match(await shown("six.length"), /CompileError/);
      assert.equal(await shown(`import { eight } from "../uses-${name}";\neight`), "8");
      assert.equal(await shown(`(await require("../uses-${name}").late()).six`), "6");
      assert.equal(await shown(`(await import("${name}")).default`), "7");
    });
  }

  test("the stop button reaches a loop in the user's own file", async () => {
    save({
      "notebooks/spin.ts": 'export async function spin() { console.log("go"); for (;;) await 0; }',
    });
    const { ename } = await run('import { spin } from "./spin";\nawait spin();', /go/);
    assert.equal(ename, "Interrupted");
  });

  test("an error in the user's own file gives its TypeScript line", async () => {
    save({
      "notebooks/boom.ts":
        "interface Gone {\n  a: 1;\n}\n\n/** Fails. */\nexport function boom(): Gone {\n  throw new RangeError('far');\n}",
      "notebooks/pattern.ts": "type Gone = 1;\n\nexport const pattern = /(a/;",
    });
    await shown('import { boom } from "./boom";');
    assert.match(
      await shown("boom();"),
      /^RangeError: far\n {4}at \S*boom\S* \(boom.ts:7:9\): throw new RangeError\('far'\);\n {4}at cell/,
    );
    assert.match(await help("boom(‸)", 1), /Fails.\n\nSource: boom.ts:6\n\nexport function boom/);
    assert.match(await shown('import "./pattern";'), /Invalid regular.*\n {4}at pattern.ts:3:/);
  });

  test("a file that is not UTF-8 is refused with the line", async () => {
    save({ "notebooks/old.ts": Buffer.from('\nexport const word = "Grüße";', "latin1") });
    assert.match(await shown('import { word } from "./old";'), /old.ts, line 2: expected UTF-8/);
  });
});
