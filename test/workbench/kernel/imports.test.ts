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

  test("a file may be named with its .ts, by a cell and by another file", async () => {
    save({
      "notebooks/helper.ts": 'export { make } from "./inner.ts";',
      "notebooks/inner.ts": "export class Made { n = 1; }\nexport const make = () => new Made();",
    });
    assert.equal(await shown('import { make } from "./helper.ts";\nconst made = make();'), "");
    assert.equal(await shown("made.n"), "1");
    assert.match(await shown("made.nothing"), /does not exist on type 'Made'/);
  });

  test("an edit is seen in every kind of file, and through every other kind", async () => {
    const leaves = (n: number) => ({
      "notebooks/leaf.mjs": `export const n = ${n};`,
      "notebooks/leaf.cjs": `exports.n = ${n};`,
      "notebooks/leaf.json": `{ "n": ${n} }`,
      "notebooks/typed.js": `exports.n = ${n};`,
    });
    const EDITED = Object.keys(leaves(1));
    save({
      ...leaves(1),
      "notebooks/typed.d.ts": "export const n: number;",
      "notebooks/by.cjs": `module.exports = ["./leaf.mjs", "./leaf.cjs", "./leaf.json", "./typed"]
        .map((name) => require(name).n);`,
      "notebooks/by.mjs": `#!/usr/bin/env node
        import { createRequire } from "node:module";
        import json from "./leaf.json" with { type: "json" };
        import { n } from "./leaf.mjs";
        const require = createRequire(import.meta.url);
        const typed = await import(new URL("typed.js", import.meta.url));
        export default [n, require("./leaf.cjs").n, json.n, typed.n];`,
    });
    const code = `import * as a from "./leaf.mjs"; import b from "./leaf.cjs";
      import c from "./leaf.json" with { type: "json" }; import * as d from "./typed";
      import byCommonJs from "./by.cjs"; import byModule from "./by.mjs";
      [[a.n, b.n, c.n, d.n], byCommonJs, byModule].map((all) => all.join("")).join(" ")`;
    assert.equal(await shown(code), "1111 1111 1111");
    for (const [at, name] of EDITED.entries()) {
      save({ [name]: leaves(2)[name as "notebooks/leaf.mjs"] });
      const seen = "2".repeat(at + 1).padEnd(4, "1");
      assert.equal(await shown(code), `${seen} ${seen} ${seen}`, name);
    }
    save({
      "notebooks/leaf.json": '{ "added": 3 }',
      "notebooks/leaf.mjs": "export const more = 4;",
    });
    const added =
      'import { added } from "./leaf.json"; import { more } from "./leaf.mjs"; added + more';
    assert.equal(await shown(added), "7");
    const rewritten = `require("fs").writeFileSync("leaf.json", '{ "added": 5 }');
      (await import("./leaf.json")).added`;
    assert.equal(await shown(rewritten), "5");
  });

  test("a file that failed loads again, and a mistake in JavaScript gives its line", async () => {
    save({
      "notebooks/flaky.mjs": "await 0;\nif (!globalThis.mended) throw new Error('not yet');",
      "notebooks/broken.cjs": "\nconst a = ;",
    });
    assert.match(await shown('import "./flaky.mjs";'), /not yet\n.*flaky.mjs:2/);
    await shown("Object.assign(globalThis, { mended: true });");
    assert.equal(await shown('import "./flaky.mjs";'), "");
    assert.match(await shown('import "./broken.cjs";'), /Expression expected.*\n.*broken.cjs:2/);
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
    save({ "notebooks/old.json": Buffer.from('["Grüße"]', "latin1") });
    assert.match(await shown('require("./old.json")'), /old.json, line 1: expected UTF-8/);
  });
});
