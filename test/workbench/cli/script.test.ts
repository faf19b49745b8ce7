import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { startEngine } from "../../../lib/engine/backend";
import { BIN, scratchFolder, start, until } from "../../helpers";
import { commandIn } from "./command";

// No node_modules lies here or above.
const cwd = scratchFolder();
const ortholab = commandIn(cwd);
const env = { ...process.env, ORTHOLAB_CACHE: join(cwd, "cache") };

function write(files: Record<string, string>): void {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), text);
  }
}

test("a script gets its arguments, its neighbours and the library's own tfjs, and sets the exit code", async () => {
  write({
    "jobs/helper.ts": "export const twice = (n: number): number => 2 * n;",
    "jobs/job.ts": `import * as tf from "@tensorflow/tfjs";
      import { lineChart, show, startEngine, table, toTensor } from "ortholab";
      import * as papers from "ortholab/papers";
      import { twice } from "./helper";
      const isShared = papers.table === table && toTensor([[1]]) instanceof tf.Tensor;
      console.log(await startEngine(), isShared, papers.presetName(), process.argv.slice(2).join());
      const figure = lineChart([{ name: "a", x: [1, 2], y: [3, 4] }], { title: "Rise" });
      show(table([{ n: twice(21) }]), figure);
      await figure.save("rise.svg");
      setTimeout(() => (process.exitCode = 7), 10);`,
  });
  const args = [BIN, "run", "jobs/job.ts", "--preset", "smoke", "--", "a b", "--out", "c.ts"];
  const { code, stdout, stderr } = await start(process.execPath, args, { cwd, env }).ended;
  assert.equal(code, 7, stderr);
  const [first, ...shown] = stdout.trimEnd().split("\n");
  assert.equal(first, `${await startEngine()} true smoke a b,--out,c.ts`);
  assert.match(shown.join("\n"), /^ n\n--\n42\n\[.*: Rise\]$/);
  assert.match(readFileSync(join(cwd, "rise.svg"), "utf8"), /^<svg.*Rise/s);
});

test("each kind of file runs as itself, and knows that it is the one that was run", async () => {
  write({
    "same.ts": 'console.log("the other file");',
    "same.js": 'if (require.main === module) console.log(require("./other.mjs").isMain, "js");',
    "other.mjs": "export const isMain = import.meta.main;",
    "same.mts": 'if (import.meta.main) console.log(await (Promise.resolve("mts" as string)));',
  });
  assert.equal((await ortholab("run", "same.js")).stdout, "false js\n");
  assert.equal((await ortholab("run", "same.mts")).stdout, "mts\n");
});

test("an error gives the lines of the user's files alone, and ends the run at once", async () => {
  write({
    "boom.ts":
      'type Unused = 1;\n\nexport function boom(): never {\nthrow new RangeError("far");\n}',
    "fails.ts": 'import { boom } from "./boom.ts";\nsetInterval(() => {}, 9);\nawait 0;\nboom();',
    "late.ts": 'interface A {}\nsetTimeout(async () => {\nthrow new Error("late");\n});',
    "typo.ts": "const a = 1;\nconst b = ;",
    "stuck.ts": "await new Promise(() => {});",
  });
  for (const [script, expected] of [
    ["fails.ts", /^RangeError: far\n.*boom\.ts:4:7.*\n.*fails\.ts:4:\d+\)?: boom\(\);\n$/],
    ["late.ts", /^Error: late\n.*late\.ts:3:7.*\n$/],
    ["typo.ts", /^CompileError: .*\n +at typo\.ts:2: const b = ;\n$/],
    ["stuck.ts", /can never settle/],
  ] as const) {
    const { code, stderr } = await ortholab("run", script);
    assert.match(stderr, expected);
    assert.equal(code, 1);
  }
});

test("a mistaken command says what to do", async () => {
  for (const [args, expected] of [
    ["none.ts", /no script named none\.ts/],
    ["job.ts --out here", /--out is for notebooks.*after --/],
    ["job.ts --epochs 3", /unknown option.*after --/s],
    ["a.ipynb job.ts", /run it by itself/],
  ] as const) {
    const { code, stderr } = await ortholab("run", ...args.split(" "));
    assert.match(stderr, expected);
    assert.equal(code, 1);
  }
});

const LEARN = `import { loadNamedEmbeddings, selfLearn, type InductionRule } from "ortholab/papers";
  import { keep } from "./rule";
  const induction: InductionRule = async (scores) => (await scores.bestTargets(1)).flat().slice(0, keep);
  const [en, it] = await Promise.all(["en", "it"].map((name) => loadNamedEmbeddings(name, { limit: 300 })));
  const options = { seeds: "identical", induction, maxRounds: 2, warnings: false } as const;
  console.log((await selfLearn(en, it, options)).training.objective);`;

test("a script's own function is cached, until what it reaches is edited", async () => {
  write({ "learn.ts": LEARN, "rule.ts": "export const keep = 200;" });
  const [first, again] = [await ortholab("run", "learn.ts"), await ortholab("run", "learn.ts")];
  write({ "rule.ts": "export const keep = 100;" });
  const edited = await ortholab("run", "learn.ts");
  assert.deepEqual(
    [first, again, edited].map(({ stderr }) => /cache/.test(stderr)),
    [false, true, false],
  );
  assert.equal(again.stdout, first.stdout);
  assert.ok(Number(edited.stdout) < Number(first.stdout));
});

test("Ctrl-C stops the library's call and the script's own loop, and keeps the checkpoint", async () => {
  write({
    "long.ts": `import { setTimeout } from "node:timers/promises";
      import { loadNamedEmbeddings, selfLearn } from "ortholab/papers";
      const [en, it] = await Promise.all(["en", "it"].map((name) => loadNamedEmbeddings(name, { limit: 4000 })));
      const onProgress = ({ done }) => done >= 2 && console.log("under way");
      async function loop() { for (;;) await setTimeout(10); }
      await Promise.all([loop(), selfLearn(en, it, { seeds: "identical", solver: "exact", onProgress })]);`,
  });
  const { child, printed, ended } = start(process.execPath, [BIN, "run", "long.ts"], { cwd, env });
  await until(() => printed.stdout);
  child.kill("SIGINT");
  const { code, stderr } = await ended;
  assert.deepEqual([code, stderr.trimEnd().split("\n").at(-1)], [130, "Stopped."]);
  assert.match(readdirSync(join(cwd, "cache")).join(), /\.stopped/);
});
