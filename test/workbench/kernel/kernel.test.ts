import assert from "node:assert/strict";
import { describe, test } from "node:test";
import type { Message } from "../../../workbench/kernel/protocol";
import { scratchFolder } from "../../helpers";
import { kernelForSuite } from "./cells";

// No cell here imports the library, whose types would slow every later cell.
describe("the kernel, in a folder with no node_modules", { timeout: 480_000 }, () => {
  const kernel = kernelForSuite({ cwd: scratchFolder() });
  const { run, shown, complete, help } = kernel;

  test("loses none of 5,000 lines, and sends too few messages for Jupyter to drop", async () => {
    const { texts, messages } = await run("for (let i = 0; i < 5000; i++) console.log(i);");
    assert.deepEqual(texts, [Array.from({ length: 5000 }, (_, i) => `${i}\n`).join("")]);
    assert.ok(messages < 2500);
  });

  test("keeps the order of 2,000 writes that take turns on two streams", async () => {
    const { texts } = await run(
      "for (let i = 0; i < 2000; i++) (i % 2 ? console.error : console.log)(i);",
    );
    assert.deepEqual(
      texts,
      Array.from({ length: 2000 }, (_, i) => `${i}\n`),
    );
  });

  test("an error names its TypeScript line in each cell on the way", async () => {
    const first = await run(
      "interface Unused {\n  a: 1;\n}\n\nasync function boom() {\n  await 0;\n  throw new RangeError('far');\n}",
    );
    const second = await run("type Gone = 1;\n\n// a comment\nawait boom();");
    assert.deepEqual(second.traceback, [
      "RangeError: far",
      `    at cell [${first.execution_count}], line 7: throw new RangeError('far');`,
      `    at cell [${second.execution_count}], line 4: await boom();`,
    ]);
    assert.deepEqual(second.texts, ["RangeError"]);
  });

  test("an earlier cell's name works in a shorthand property", async () => {
    await run("let seed = 7;");
    const { texts } = await run(
      "[{ seed }, ((seed) => ({ seed }))(8), ({ seed } = { seed: 9 }), seed]",
    );
    assert.deepEqual(texts, ["[ { seed: 7 }, { seed: 8 }, { seed: 9 }, 9 ]"]);
  });

  test("a client's own code takes no cell number, and shows nothing if silent", async () => {
    const before = await run("0");
    const seen: string[] = [];
    for (const flags of [{ silent: true }, { store_history: false }]) {
      await kernel.request("execute_request", { code: "1", ...flags }, ({ type }) =>
        seen.push(type),
      );
    }
    assert.deepEqual(seen, ["execute_input", "execute_result"]);
    assert.equal((await run("0")).execution_count, before.execution_count + 1);
  });

  test("a notice is a quiet line, and its repeats in one cell are counted there", async () => {
    const code = `const { onNotice } = globalThis[Symbol.for("ortholab.host")];
      for (const message of ["a", "<b>", "a", "a"]) onNotice(message);`;
    await run(code);
    const { outputs, texts } = await run(code);
    assert.deepEqual(texts, ["a (3 times)", "<b>"]);
    assert.ok(outputs.every(({ output_type }) => output_type === "display_data"));
    assert.match(JSON.stringify(outputs[1]), /<small[^>]*>&(lt|#60);b/);
  });

  test("an unhandled rejection fails its cell", async () => {
    const { status, evalue } = await run("void Promise.reject(new Error('lost'));");
    assert.deepEqual([status, evalue], ["error", "lost"]);
  });

  test("an error skips the cells that were sent with it, and no later one", async () => {
    const [failed, skipped] = await Promise.all([run("throw 1"), run("console.log('ran')")]);
    assert.deepEqual([skipped.status, skipped.texts], ["aborted", []]);
    assert.equal(skipped.execution_count, undefined);
    const next = await run("1 + 1");
    assert.deepEqual([next.texts, next.execution_count], [["2"], failed.execution_count + 1]);
  });

  for (const [kind, step] of [
    ["never awaits", ""],
    ["awaits timers", "await new Promise((resolve) => setTimeout(resolve, 1));"],
    ["awaits only settled values", "await 0;"],
    ["awaits what never comes", "await new Promise(() => {});"],
    [
      "reads an endless generator",
      "for await (const _ of (async function* () { for (;;) yield; })()) turns++;",
    ],
    [
      "reads an endless plain iterator",
      "for await (const _ of (function* () { for (;;) yield; })()) turns++;",
    ],
    ["catches every error", "try { await 0; } catch {}"],
  ]) {
    test(`the stop button ends a loop that ${kind}`, async () => {
      await run("let turns = 0;");
      const { texts } = await run(`console.log("go"); for (;;) { turns++; ${step} }`, /go/);
      assert.deepEqual(texts, ["go\n", "Interrupted"]);
      const later = await run(`const seen = turns;
        await new Promise((resolve) => setTimeout(resolve, 50));
        turns - seen`);
      assert.deepEqual(later.texts, ["0"]);
    });
  }

  test("no stop is lost at a cell's first await, or before the cell has started", async () => {
    for (let tries = 0; tries < 10; tries++) {
      const { texts } = await run(`console.log("go"); for (;;) await ${tries};`, /go/);
      assert.deepEqual(texts, ["go\n", "Interrupted"]);
    }
    const code = "for (;;) await 0;";
    const { ename } = await kernel.request<{ ename: string }>(
      "execute_request",
      { code },
      ({ type }) => {
        if (type === "execute_input") kernel.interrupt();
      },
    );
    assert.equal(ename, "Interrupted");
  });

  for (const step of ["await 0;", "try { await 0; } catch {}"]) {
    test(`a stop that breaks into plain code also ends a waiting loop of ${step}`, async () => {
      const code = `void (async () => { for (;;) { ${step} } })(); console.log("go"); for (;;);`;
      assert.deepEqual((await run(code, /go/)).texts, ["go\n", "Interrupted"]);
      assert.equal(await shown("1 + 1"), "2");
    });
  }

  const DECLARATIONS = [
    "const x = await later;",
    "const x = 2; await later;",
    "let x = 2; x++; await later;",
    "await later; var x = 2;",
    "for (var x = 2; x < 4; x++); await later;",
    "const { a: [x] } = { a: [2] }; await later;",
    "await later; function x() {}",
    "class x {} await later;",
    "enum x { a } await later;",
    "namespace x { export const a = 2; } await later;",
    'import { sep as x } from "node:path"; await later;',
    'import * as x from "node:path"; await later;',
  ];
  for (const [ending, later] of [
    ["fails", "Promise.reject(new Error('no'))"],
    [
      "is stopped",
      "new Promise((end) => globalThis[Symbol.for('ortholab.host')].signal.onabort = end)",
    ],
  ]) {
    test(`a cell that ${ending} leaves an earlier value alone, however it declares the name`, async () => {
      await run("const x = 1;");
      for (const declaration of DECLARATIONS) {
        const code = `console.log("go"); ${declaration.replace("later", later)}`;
        const { ename } = await run(code, ending === "fails" ? undefined : /go/);
        assert.equal(ename, ending === "fails" ? "Error" : "Interrupted", declaration);
        assert.equal(await shown("x + 1"), "2", declaration);
      }
    });
  }

  test("a cell that fails by its last value, or late, declares nothing", async () => {
    await run("const x = 1;");
    await run("const x = 2, fresh = 2; Promise.reject(1)");
    await run("const x = 3; void Promise.reject(1);");
    assert.equal(await shown("x"), "1");
    assert.match(await shown("fresh"), /Cannot find name 'fresh'/);
  });

  test("a stopped cell does not go on when what it awaited comes at last", async () => {
    await run("let x = 1, wake: () => void;");
    await run(
      `setImmediate(() => console.log("go"));
      try { await new Promise<void>((resolve) => (wake = resolve)); } catch {}
      x = 2;`,
      /go/,
    );
    assert.equal(
      await shown("wake(); await new Promise((resolve) => setTimeout(resolve, 20)); x"),
      "1",
    );
  });

  test("an earlier function sees a name that the running cell declares again", async () => {
    await run("const rate = 1;");
    await run("const twice = () => 2 * rate;");
    assert.equal(await shown("const old = twice(); const rate = 5; [old, twice()]"), "[ 2, 10 ]");
  });

  test("a `let` is one variable to its own cell's functions and to later cells", async () => {
    await run("let count = 0; const next = () => ++count;");
    assert.equal(await shown("count = 10; [next(), count]"), "[ 11, 11 ]");
  });

  test("`for await` works at the top level, and closes what it leaves", async () => {
    const code = `async function* two() { try { yield 1; yield 2; } finally { console.log("closed"); } }
      let sum = 0;
      for await (const n of two()) if ((sum += n)) break;
      for await (const n of [Promise.resolve(10), 100]) sum += n;
      sum`;
    assert.deepEqual((await run(code)).texts, ["closed\n", "111"]);
  });

  test("every kind of declaration lasts past the next cell, even with `export`", async () => {
    const code = `export const one = 1, __two = 2;
      export default function three() { return 3; }
      export namespace four { export const n = 4; }
      declare global { var five: number; }
      globalThis.five = 5;`;
    for (const cell of [code, code, "0"]) assert.equal((await run(cell)).status, "ok");
    assert.equal(await shown("[one, __two, three(), four.n, five]"), "[ 1, 2, 3, 4, 5 ]");
    await run("const four = 'again';");
    assert.equal(await shown("four.length"), "5");
  });

  test("an error in a chain, or an unclosed bracket, gives its own line", async () => {
    assert.match(await shown('const long = "a"\n  .trim()\n  .repeat(-1);'), /line 3: \.repeat/);
    assert.match(await shown("const open = ("), /line 1: const open = \($/);
  });

  test("a bad regular expression gives its line", async () => {
    assert.match(
      await shown("type Gone = 1;\n\nconst pattern = /(a/;"),
      /^SyntaxError: Invalid regular expression.*\n {4}at cell \[\d+\], line 3: const pattern = \/\(a\/;$/,
    );
  });

  test("Shift-Tab inside a call's brackets explains the call", async () => {
    await run(
      "/** Adds them up. */\nconst add = (a: number, b: string, c?: { deep: 1 }) => a + b;",
    );
    for (const code of [
      "add(‸)",
      "add(‸",
      "add(1, ‸",
      'add(1‸, "")',
      'add(1, "a‸b")',
      'add(Math.abs(1), "", {‸})',
      "‸add",
    ]) {
      assert.match(await help(code), /a: number.*Adds them up/s, code);
    }
    assert.match(await help("add(Math.abs(‸"), /Math\.abs/);
    assert.match(await help("new Map(‸)"), /Map/);
    assert.equal(await help("1 + ‸"), undefined);
  });

  test("cursor positions count code points", async () => {
    const { matches, cursor_start, cursor_end } = await complete('"𐌰𐌱𐌲𐌳𐌴𐌵"; Math.hypo‸');
    assert.deepEqual([matches, cursor_start, cursor_end], [["hypot"], 15, 19]);
    assert.match(await help('"𐌰𐌱𐌲𐌳𐌴𐌵"; Math.a‸bs'), /Math\.abs/);
  });

  test("a character may be split between two writes", async () => {
    const code =
      'for (const byte of Buffer.from("α語𐌰")) process.stdout.write(Uint8Array.of(byte));';
    assert.equal(await shown(code), "α語𐌰");
  });

  test("closes a comm that a client opens", async () => {
    const seen: Message[] = [];
    const content = { comm_id: "one", target_name: "unknown", data: {} };
    await kernel.request("comm_open", content, (message) => seen.push(message));
    assert.deepEqual(seen, [{ type: "comm_close", content: { comm_id: "one", data: {} } }]);
  });

  test("answers user_expressions, each by itself", async () => {
    const { status, user_expressions } = await kernel.request<{
      status: string;
      user_expressions: Record<string, { status: string; ename?: string }>;
    }>("execute_request", {
      code: "const six = 6;",
      user_expressions: { bad: "JSON.parse('{')", good: "{ product: six * 7 }" },
    });
    const { bad, good } = user_expressions;
    assert.deepEqual([status, bad.status, bad.ename], ["ok", "error", "SyntaxError"]);
    assert.deepEqual(good, {
      status: "ok",
      data: { "text/plain": "{ product: 42 }" },
      metadata: {},
    });
  });

  test("a global that one cell declares has its value in the next", async () => {
    await run("Object.assign(globalThis, { ambient: 5 }); declare const ambient: number;");
    assert.equal(await shown("ambient"), "5");
  });

  test("a variable may be named exports, require or module", async () => {
    const first = `import { sep } from "node:path";
      const exports = 1, require = 2, module = 3;
      [exports, require, module, six, sep]`;
    await run("const six = 6;");
    assert.equal(await shown(first), "[ 1, 2, 3, 6, '/' ]");
    const second = `import { delimiter } from "node:path";
      [exports, require, module, ((exports) => exports + six)(1), delimiter]`;
    assert.equal(await shown(second), "[ 1, 2, 3, 7, ':' ]");
  });
});
