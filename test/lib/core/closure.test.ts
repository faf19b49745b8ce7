import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, test } from "node:test";
import * as tf from "@tensorflow/tfjs";
import fc from "fast-check";
import { Matrix } from "ml-matrix";
import * as library from "../../..";
import { resultCache } from "../../../lib/core/cache";
import { hashClosure, NotPlain } from "../../../lib/core/closure";
import { setHost } from "../../../lib/core/host";
import { scratchFolder } from "../../helpers";

const cached = resultCache("test", module);
const file = join(scratchFolder(), "number.txt");
let said: string[];
beforeEach(() => {
  process.env.ORTHOLAB_CACHE = scratchFolder();
  said = [];
  const say = (line: string) => void said.push(line);
  setHost({ onWarning: say, onNotice: say });
});

const run = (rule: () => unknown) => cached({ rule }, {}, async () => rule());
const lent = { tf, Matrix, library, file, readFileSync, writeFileSync };
/** Compiled by V8 alone, as a cell is. */
const compile = (body: string) => new Function(...Object.keys(lent), body)(...Object.values(lent));

// Each holds the number n out of the sight of the function that reads it.
const PLAIN = {
  variable: "let v = n; read = () => v;",
  field: "const o = { a: { b: n } }; read = () => o.a.b;",
  destructured:
    "const o = { a: n }; read = () => { const { a } = o, { max } = Math; return max(a); };",
  computed: "const o = { a: n }; read = () => o['a'];",
  hidden: "const o = Object.defineProperty({}, 'a', { value: n }); read = () => o['a'];",
  symbol: "const s = Symbol(), o = { [s]: n }; read = () => o[s];",
  toJSON: "const o = { a: n, toJSON: () => 0 }, get = (x) => x.a; read = () => get(o);",
  arrayProperty: "const a = Object.assign([], { b: n }), get = (x) => x.b; read = () => get(a);",
  mapProperty: "const m = Object.assign(new Map(), { b: n }); read = () => m['b'];",
  functionProperty: "const f = Object.assign(() => 0, { b: n }); read = () => f['b'];",
  constructed: "function P() {} P.prototype = { k: n }; read = () => new P().k;",
  twinSymbols:
    "const s = [Symbol(), Symbol()], k = s[n % 2], o = { [s[0]]: 1 }; read = () => o[k];",
  generator: "function* g() { yield n; } read = () => [...g()];",
  keyOrder: "const o = n % 2 ? { a: 0, b: 0 } : { b: 0, a: 0 }; read = () => Object.keys(o)[0];",
  zero: "const z = n % 2 ? 0 : -0; read = () => 1 / z;",
  typed: "const a = new (n % 2 ? Int8Array : Uint8Array)([255]); read = () => a[0];",
  collections: "const m = new Map([[1, new Set([n])]]); read = () => [...m.get(1)];",
  regex: "const r = new RegExp('a'.repeat(n + 1)); read = () => r.test('aa');",
  matrix: "const m = Matrix.eye(2).mul(n); read = () => m.clone().sum();",
  shadowed: "let x = n; read = () => { for (const x of [1]) x; return x; };",
  defaultValue: "let v = n; read = (x = v) => x;",
  shorthand: "let v = n; read = () => ({ v });",
  method: "let v = n; read = { read() { return v; } }.read;",
  staticField: "class A { static k = n; } read = () => A.k;",
  alias: "const f = n % 2 ? isNaN : Number.isNaN; read = () => f('a');",
  global: "globalThis.scale = n; read = () => scale;",
  environment: "process.env.SCALE = n; read = () => process.env.SCALE;",
  wordThis: "let v = n; read = () => `this, ${v}`; // this",
  library: "const s = 'a'.repeat(n); read = () => library.editDistance(s, 'b');",
  tfjs: "let v = n; read = () => tf.tidy(() => tf.add(tf.scalar(v), 1).arraySync());",
};
const NOT_PLAIN = {
  baseClass: "class A { k() { return n; } } class B extends A {} read = () => new B().k();",
  functionBase: "function P() {} P.prototype = Object.create({ k: n }); read = () => new P().k;",
  wholeMemory:
    "const a = Int8Array.of(0, n).subarray(0, 1); read = () => new Int8Array(a.buffer)[1];",
  inherited: "class A { static k = n; } class B extends A {} read = () => B.k;",
  privateStatic: "class A { static #k = n; static k() { return A.#k; } } read = () => A.k();",
  instance:
    "class A { #k = n; k() { return this.#k; } toJSON() {} } const a = new A(); read = () => a.k();",
  prototype: "const o = Object.create({ k: n }); read = () => o.k;",
  self: "const o = { k: n, get() { return this.k; } }; read = () => o.get();",
  getter: "const o = { get k() { return n; } }; read = () => o.k;",
  typedProperty: "const a = Object.assign(new Float32Array(1), { b: n }); read = () => a['b'];",
  weakMap: "const k = {}, m = new WeakMap([[k, n]]); read = () => m.get(k);",
  date: "const d = new Date(n); read = () => d.getTime();",
  bound: "read = ((x) => x).bind(null, n);",
  proxy: "const p = new Proxy({}, { get: () => n }); read = () => p.k;",
  evaluated: "let v = n; read = () => eval('v');",
  tensor: "const t = tf.scalar(n); read = () => t.arraySync();",
  file: "writeFileSync(file, `${n}`); read = () => readFileSync(file, 'utf8');",
  loader: "writeFileSync(file, `${n}`); read = () => library.loadWords(file);",
};
const readerOf = (body: string, n: number): (() => unknown) =>
  compile(`const n = ${n}; let read; ${body}\nreturn read;`);

test("cached equals uncached, through any edits and helpers", async () => {
  const kinds = fc.constantFrom(...Object.values({ ...PLAIN, ...NOT_PLAIN }));
  const helpers = fc.array(
    fc.constantFrom(
      "return () => inner();",
      "const all = [inner]; return () => all[0]();",
      "const all = new Map([[0, { inner }]]); return async () => all.get(0).inner();",
      "const call = (f) => f(); return function () { return call(inner); };",
    ),
    { maxLength: 2 },
  );
  const edits = fc.array(fc.nat(3), { minLength: 2, maxLength: 3 });
  const property = fc.asyncProperty(kinds, helpers, edits, async (kind, around, values) => {
    for (const n of values) {
      const wrap = (inner: () => unknown, body: string) => new Function("inner", body)(inner);
      const rule = around.reduce(wrap, readerOf(kind, n));
      assert.deepEqual(await run(rule), await rule());
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test("what reaches only plain values is cached until one of them changes", async () => {
  for (const [kind, body] of Object.entries(PLAIN)) {
    said = [];
    for (const n of [1, 2, 1]) {
      const rule = readerOf(body, n);
      assert.deepEqual(await run(rule), rule(), kind);
    }
    assert.deepEqual(said, ["From the cache: test"], kind);
  }
});

test("anything else is computed, and one line says why", async () => {
  const random = ["Math.random()", "Math['random']()", "Matrix.rand(1, 1)", "tf.randomNormal([1])"];
  const others = [
    ...random,
    "((M) => M.random(1, 1))(Matrix)",
    "Date.now()",
    "console.count",
    "import('node:fs')",
  ];
  for (const body of [...Object.values(NOT_PLAIN), ...others.map((it) => `read = () => ${it}`)]) {
    said = [];
    assert.equal(await cached({ rule: readerOf(body, 1) }, {}, async () => body), body);
    assert.match(said.join("\n"), /^Not cached: "rule" .*\.$/, body);
  }
  said = [];
  await run(compile("const noise = () => Math.random(); return () => noise();"));
  assert.match(said[0], /"rule" reaches noise → Math.random, which may depend on more than/);
});

test("a method that a reader adds to a trusted class turns the cache off", async () => {
  for (const { name, prototype } of [Array, Float32Array, Matrix, tf.Tensor]) {
    Object.defineProperty(prototype, "mine", { value: () => 1, configurable: true });
    await run(() => 1).finally(() => Reflect.deleteProperty(prototype, "mine"));
    assert.match(said.pop()!, new RegExp(`^Not cached: "rule" may use ${name}.prototype.mine`));
  }
});

test("a function that keeps a log or a count is called every time", async () => {
  for (const change of ["log.push(1)", "log = [1]", "[log] = [[1]]"]) {
    for (let turn = 0; turn < 2; turn++) {
      const { rule, size } = compile(
        `let log = []; return { rule: () => void (${change}), size: () => log.length };`,
      );
      await run(rule);
      assert.equal(size(), 1);
      assert.equal(said.pop(), 'Not cached: "rule" changed a value outside itself.');
    }
  }
});

test("no function of the library that reads, writes, trains or draws is trusted", () => {
  const names = Object.keys(library).filter((name) =>
    /^(load|save|train|show|list|has)/.test(name),
  );
  assert.ok(names.length > 10);
  for (const name of names) {
    assert.throws(() => hashClosure(compile(`return () => library.${name};`)), NotPlain, name);
  }
});
