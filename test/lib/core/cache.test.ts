import assert from "node:assert/strict";
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, beforeEach, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import * as tf from "@tensorflow/tfjs";
import { Matrix } from "ml-matrix";
import { resultCache } from "../../../lib/core/cache";
import { packageRoot } from "../../../lib/core/paths";

const scratch = mkdtempSync(join(tmpdir(), "ortholab-cache-"));
after(() => rmSync(scratch, { recursive: true }));

let folder: string;
let runs: number;
beforeEach(() => {
  process.env.ORTHOLAB_CACHE = folder = mkdtempSync(join(scratch, "cache-"));
  runs = 0;
});

const plus = (step: number) => (x: number) => x + step;
const cached = resultCache("test", module);
const compute = async () => ({ run: ++runs, values: new Map([["a", Float32Array.of(1, 2)]]) });

test("equal inputs share a result, in whatever order their keys come", async () => {
  const first = await cached({ a: 1, b: Float32Array.of(1) }, {}, compute);
  assert.deepEqual(await cached({ b: Float32Array.of(1), a: 1 }, {}, compute), first);
});

test("any change to the inputs computes again", async () => {
  const inputs = [1, "1", [1], NaN, null, Infinity, new Map([[1, 2]]), new Map([[1, 3]])];
  for (const value of [...inputs, Float32Array.of(1), Float32Array.of(2)]) {
    await cached({ value }, {}, compute);
  }
  assert.equal(runs, 10);
});

test("a function is cached until anything that it reaches changes", async () => {
  let scale = 1;
  let activation = tf.relu;
  let helper = (x: number) => x;
  const table = new Map([["a", Matrix.eye(2)]]);
  const rule = (x: number) => [helper(x * scale), table.get("a"), activation];
  const edits = [
    () => {},
    () => (scale = 2),
    () => (helper = (x) => -x),
    () => (helper = plus(1)),
    () => (helper = plus(2)),
    () => (activation = tf.tanh),
    () => table.get("a")!.set(0, 1, 5),
  ];
  for (const [done, edit] of edits.entries()) {
    edit();
    await cached({ options: { rule } }, {}, compute);
    await cached({ options: { rule } }, {}, compute);
    assert.equal(runs, done + 1, String(edit));
  }
});

test("a function whose state cannot be read bypasses the cache unless it has a key", async () => {
  const hidden = new WeakMap();
  for (const rule of [() => hidden, plus.bind(null, 1)]) {
    runs = 0;
    for (const cacheKey of [undefined, undefined, "a", "a", "b"]) {
      await cached({ options: { rule } }, { cacheKey }, compute);
    }
    assert.equal(runs, 4);
  }
});

test("past its limit the cache drops the longest unused entries, and no other file", async (t) => {
  process.env.ORTHOLAB_CACHE_MB = "0.25";
  t.after(() => delete process.env.ORTHOLAB_CACHE_MB);
  writeFileSync(join(folder, "thesis.txt"), Buffer.alloc(1e6));
  const computed = [];
  for (const name of ["a", "b", "a", "c", "a", "b"]) {
    await cached({ name }, {}, async () => (computed.push(name), new Uint8Array(1e5)));
    await setTimeout(20);
  }
  assert.deepEqual(computed, ["a", "b", "c", "b"]);
  assert.equal(readdirSync(folder).length, 3);
  assert.ok(readdirSync(folder).includes("thesis.txt"));
});

test("an edit to a module that the owner imports computes again", async () => {
  const copy = mkdtempSync(join(scratch, "copy-"));
  for (const path of ["lib/core", "package.json"]) {
    cpSync(join(packageRoot, path), join(copy, path), { recursive: true });
  }
  symlinkSync(join(packageRoot, "node_modules"), join(copy, "node_modules"));
  const library = join(copy, "extras");
  mkdirSync(library);
  const owner = join(library, "owner.js");
  const source = `require("./part"); exports.cached = require("../lib/core/cache").resultCache("x", module);`;
  writeFileSync(owner, source);
  for (const part of ["// one", "// one", "// two"]) {
    writeFileSync(join(library, "part.js"), part);
    for (const name of ["owner.js", "part.js"])
      delete require.cache[require.resolve(join(library, name))];
    await module.require(owner).cached({}, {}, compute);
  }
  assert.equal(runs, 2);
});

test("a damaged or cut entry is computed again", async () => {
  await cached({}, {}, compute);
  const path = join(folder, readdirSync(folder)[0]);
  const entry = readFileSync(path);
  writeFileSync(path, entry.subarray(0, 40));
  await cached({}, {}, compute);
  entry[entry.length - 6] ^= 1;
  writeFileSync(path, entry);
  assert.equal((await cached({}, {}, compute)).run, 3);
});

test("two writers at once leave one whole entry", async () => {
  await Promise.all([cached({}, {}, compute), cached({}, {}, compute)]);
  assert.equal(readdirSync(folder).length, 1);
  await cached({}, {}, compute);
  assert.equal(runs, 2);
});
