import assert from "node:assert/strict";
import { mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, test } from "node:test";
import { scratchFolder } from "../../helpers";
import { kernelForSuite } from "./cells";

const cwd = scratchFolder();
const env = { ORTHOLAB_CACHE: scratchFolder() };

function save(name: string, text: string): void {
  mkdirSync(dirname(join(cwd, name)), { recursive: true });
  writeFileSync(join(cwd, name), text);
}

/** A cell that is compiled is written again, as a new file. */
const entries = (): string[] =>
  readdirSync(env.ORTHOLAB_CACHE).map(
    (name) => `${name} ${statSync(join(env.ORTHOLAB_CACHE, name)).ino}`,
  );

save("node_modules/size/index.js", "exports.size = 3;");
save("node_modules/size/index.d.ts", "export declare const size: number;");
const IMPORT = 'import { size } from "size";\nconst area: number = size * size;\narea';
const THROW = 'interface Unused {}\nthrow new RangeError("far");';

describe("a first kernel", () => {
  const { shown } = kernelForSuite({ cwd, env });

  test("stores the cells that compile", async () => {
    assert.equal(await shown(IMPORT), "9");
    assert.match(await shown(THROW), /line 2: throw/);
    assert.equal(entries().filter((name) => /^cell-[0-9a-f]{64}/.test(name)).length, 2);
  });
});

describe("a second kernel", () => {
  const { shown } = kernelForSuite({ cwd, env });

  test("runs them from the cache, with the lines of their errors", async () => {
    const before = entries();
    assert.equal(await shown(IMPORT), "9");
    assert.match(await shown(THROW), /line 2: throw/);
    assert.deepEqual(entries(), before);
  });

  test("checks a new cell against the cached ones", async () => {
    assert.match(await shown("area.trim()"), /CompileError: Property 'trim' does not exist/);
  });

  test("checks a cell again once a file that it imports has changed", async () => {
    // In a block it declares nothing, so the same cell has the same key.
    const cell = '{ console.log((await import("./mine")).name.length); }';
    save("mine.ts", 'export const name = "four";');
    assert.equal(await shown(cell), "4\n");
    assert.equal(await shown(cell), "4\n");
    save("mine.ts", "export const name = 4;");
    assert.match(await shown(cell), /CompileError: Property 'length' does not exist/);
    save("node_modules/size/index.d.ts", "export declare const size: string;");
  });
});

describe("a kernel after a package's types have changed", () => {
  const { shown } = kernelForSuite({ cwd, env });

  test("reports the error that they now give", async () => {
    assert.match(await shown(IMPORT), /CompileError: The left-hand side of an arithmetic/);
  });
});
