import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { KernelClient } from "../../../lib/notebook/kernel/client";
import type { Output } from "../../../lib/notebook/kernel/notebook";
import type { ErrorContent, ExecuteReply } from "../../../lib/notebook/kernel/protocol";
import { createRecorder } from "../../../lib/notebook/kernel/recorder";
import { scratchFolder } from "../../workbench";

describe("the kernel, in a folder with no node_modules", { timeout: 240_000 }, () => {
  const cwd = scratchFolder();
  const record = createRecorder();
  let kernel: KernelClient;
  before(async () => void (kernel = await KernelClient.start({ cwd })));
  after(() => kernel.close());

  /** Presses the stop button at the first message that matches `stopAt`. */
  async function run(code: string, stopAt?: RegExp) {
    const outputs: Output[] = [];
    let messages = 0;
    const reply = await kernel.request<ExecuteReply & Partial<ErrorContent>>(
      "execute_request",
      { code },
      (message) => {
        messages++;
        record(outputs, message);
        if (message.type === "execute_input" || !stopAt?.test(JSON.stringify(message))) return;
        stopAt = undefined;
        // Not at once: Node can mislay a signal that comes at the instant of a cell's first await.
        setTimeout(() => kernel.interrupt(), 500);
      },
    );
    const texts = outputs.map((output) =>
      "data" in output ? output.data["text/plain"] : "text" in output ? output.text : output.ename,
    );
    return { ...reply, outputs, texts, messages };
  }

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
    const { matches } = await kernel.request<{ matches: string[] }>("complete_request", at);
    assert.deepEqual(matches, ["loadCorpus"]);
    const help = await kernel.request<{ data: object }>("inspect_request", {
      ...at,
      code: `${code}us`,
    });
    assert.match(JSON.stringify(help.data), /Promise<.*Corpus>/);
  });

  test("an earlier cell's name works in a shorthand property", async () => {
    await run("let seed = 7;");
    const { texts } = await run(
      "[{ seed }, ((seed) => ({ seed }))(8), ({ seed } = { seed: 9 }), seed]",
    );
    assert.deepEqual(texts, ["[ { seed: 7 }, { seed: 8 }, { seed: 9 }, 9 ]"]);
  });

  test("imports a TypeScript file that lies beside the notebook, once it is there", async () => {
    assert.deepEqual((await run('import { far } from "./mine";')).texts, ["CompileError"]);
    writeFileSync(
      join(cwd, "mine.ts"),
      'import { editDistance } from "ortholab";\nexport const far = async (): Promise<number> => await editDistance("a", "bcd");',
    );
    await run("await new Promise((resolve) => setTimeout(resolve, 500));");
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

  test("keeps a value whose type its package does not export", async () => {
    const kept = await run(`import { DataFrame } from "danfojs-node";
      import { scalar } from "@tensorflow/tfjs";
      const grouped = new DataFrame([{ a: 1, b: 2 }, { a: 1, b: 3 }]).groupby(["a"]);
      const others = () => [scalar(1).shape, scalar(1).bufferSync()] as const;`);
    assert.deepEqual(kept.texts, []);
    assert.deepEqual((await run("grouped.sum().values")).texts, ["[ [ 1, 5 ] ]"]);
    assert.deepEqual((await run("grouped.nothing()")).texts, ["CompileError"]);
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
    const next = await run("1 + 1");
    assert.deepEqual([next.texts, next.execution_count], [["2"], failed.execution_count + 1]);
  });

  for (const [kind, step] of [
    ["never awaits", ""],
    ["awaits timers", "await new Promise((resolve) => setTimeout(resolve, 1));"],
    ["awaits only settled values", "await 0;"],
    ["awaits what never comes", "await new Promise(() => {});"],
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

  test("the stop button ends training, and training can start again", async () => {
    await run(`import { loadCorpus, trainCharBert } from "ortholab";
      const pair = [await loadCorpus("en"), await loadCorpus("el")] as const;
      const train = (tokens: number) => trainCharBert(pair, { layers: 1, tokens, cache: false });`);
    const stopped = await run("await train(1e9)", /left/);
    assert.equal(stopped.ename, "Interrupted");
    assert.match(String(stopped.texts.at(-2)), /stopped after/);
    const again = await run("(await train(2000)).curve.length > 0");
    assert.equal(again.texts.at(-1), "true");
  });
});
