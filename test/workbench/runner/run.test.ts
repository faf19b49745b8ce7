import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { BIN, saveNotebook, scratchFolder, start, until } from "../../helpers";

const run = (cwd: string, ...args: string[]) =>
  start(process.execPath, [BIN, "run", ...args], { cwd });
const read = (...path: string[]) => readFileSync(join(...path), "utf8");

test("run writes a copy and a report, and leaves the notebook alone", async () => {
  const folder = scratchFolder();
  const path = saveNotebook(
    join(folder, "a.ipynb"),
    'import { newDisplay } from "tslab";\nconst line = newDisplay();\nline.text("old");',
    "",
    'console.log("αβ");\nconsole.log(process.env.ORTHOLAB_PRESET);\nline.text("new");\n6 * 7',
  );
  const original = read(path);
  const { code, stdout } = await run(folder, "--preset", "smoke", "--json").ended;
  assert.equal(code, 0);
  assert.equal(read(path), original);
  assert.match(read(JSON.parse(stdout).report), /αβ\nsmoke/);

  const { cells, nbformat_minor } = JSON.parse(read(folder, "report", "a.ipynb"));
  assert.equal(nbformat_minor, 5);
  assert.equal(
    new Set(cells.map(({ id }: { id: string }) => /^[\w-]{1,64}$/.exec(id)![0])).size,
    3,
  );
  assert.deepEqual(
    cells.map(({ execution_count, outputs }: Record<string, unknown>) => [
      execution_count,
      outputs,
    ]),
    [
      [1, [{ output_type: "display_data", data: { "text/plain": ["new"] }, metadata: {} }]],
      [null, []],
      [
        2,
        [
          { output_type: "stream", name: "stdout", text: ["αβ\n", "smoke\n"] },
          {
            output_type: "execute_result",
            data: { "text/plain": ["42"] },
            metadata: {},
            execution_count: 2,
          },
        ],
      ],
    ],
  );
});

test("a placeholder is saved with what a later cell showed in it", async () => {
  const folder = scratchFolder();
  saveNotebook(
    join(folder, "a.ipynb"),
    'import { note, placeholder } from "ortholab/papers";\nconst top = placeholder("Wait.");',
    'top.show(note("one"), note("two"));',
  );
  assert.equal((await run(folder).ended).code, 0);
  const [first, last] = JSON.parse(read(folder, "report", "a.ipynb")).cells;
  assert.equal(first.outputs.length, 1);
  assert.deepEqual(first.outputs[0].data["text/plain"], ["one\n", "two"]);
  assert.deepEqual(last.outputs, []);
});

test("with --in-place, a notebook that fails is left as it was, and the others still run", async () => {
  const folder = scratchFolder();
  const failing = [
    [
      /code cell 2: Error: late/,
      "let fail;\nvoid new Promise((_, reject) => (fail = reject));",
      "fail(new Error('late'));",
    ],
    [/code cell 1: The kernel died \(exit code 3\)/, "process.exit(3)"],
  ] as const;
  const paths = failing.map(([, ...cells], i) =>
    saveNotebook(join(folder, `${i}.ipynb`), ...cells),
  );
  const originals = paths.map((path) => read(path));
  // With this tag a cell keeps its error, and the run goes on.
  const good = saveNotebook(join(folder, "good.ipynb"), "throw new RangeError('meant')", "1 + 1");
  const tagged = '"metadata":{"tags":["raises-exception"]}';
  writeFileSync(good, read(good).replace('"metadata":{}', tagged));
  const cells = [{ cell_type: "markdown", source: "Grüße" }];
  writeFileSync(join(folder, "4.ipynb"), JSON.stringify({ nbformat: 4, cells }, null, 1), "latin1");
  writeFileSync(join(folder, "3.ipynb"), originals[0].slice(0, 50));

  const { code, stderr } = await run(folder, "--in-place").ended;
  assert.equal(code, 1);
  for (const [message] of failing) assert.match(stderr, message);
  assert.match(stderr, /3.ipynb is not a Jupyter notebook/);
  assert.match(stderr, /4.ipynb, line 6: expected UTF-8/);
  assert.deepEqual(
    paths.map((path) => read(path)),
    originals,
  );
  const [first, second] = JSON.parse(read(good)).cells;
  assert.deepEqual([first.outputs[0].ename, second.execution_count], ["RangeError", 2]);
  assert.deepEqual(second.outputs[0].data, { "text/plain": ["2"] });
});

for (const out of ["report", "."]) {
  test(`with --in-place --out ${out}, an edit saved meanwhile is kept, with the run beside it`, async () => {
    const folder = scratchFolder();
    const path = saveNotebook(
      join(folder, "a.ipynb"),
      'require("fs").writeFileSync("a.ipynb", "my edit");\n1 + 1',
    );
    writeFileSync(join(folder, "a.run.ipynb"), "an older run");
    const { code, stdout, stderr } = await run(
      folder,
      "a.ipynb",
      "--in-place",
      "--out",
      out,
      "--json",
    ).ended;
    assert.equal(code, 0);
    assert.match(stderr, /a.ipynb changed while it ran.*a.run2.ipynb/);
    assert.deepEqual([read(path), read(folder, "a.run.ipynb")], ["my edit", "an older run"]);
    const { cells } = JSON.parse(read(JSON.parse(stdout).notebooks[0].saved));
    assert.deepEqual(cells[0].outputs[0].data, { "text/plain": ["2"] });
  });
}

test("a runner that is killed leaves no kernel behind, even a busy one", async () => {
  const folder = scratchFolder();
  const pidFile = join(folder, "pid");
  saveNotebook(
    join(folder, "a.ipynb"),
    'require("fs").writeFileSync("pid", `${process.pid} ${process.ppid}`);\nawait 0;\nfor (;;);',
  );
  const { ended } = run(folder);
  const pids = await until(() => existsSync(pidFile) && read(pidFile));
  const [kernel, runner] = String(pids).split(" ").map(Number);
  process.kill(runner, "SIGKILL");
  const giveUp = setTimeout(() => process.kill(kernel, "SIGKILL"), 30_000);
  const started = performance.now();
  // The kernel shares the runner's standard error, which closes only when both have ended.
  await ended;
  clearTimeout(giveUp);
  assert.ok(performance.now() - started < 29_000);
});

test("the report has a picture that lies beside a notebook in another folder", async () => {
  const folder = scratchFolder();
  const cells = [{ cell_type: "markdown", source: "![A page](page.png)" }];
  writeFileSync(join(folder, "a.ipynb"), JSON.stringify({ nbformat: 4, cells }));
  writeFileSync(join(folder, "page.png"), "page");
  const { stdout } = await run(scratchFolder(), folder, "--json").ended;
  assert.ok(read(JSON.parse(stdout).report).includes(`"data:image/png;base64,${btoa("page")}"`));
});

test("a cell that passes --timeout fails its notebook", async () => {
  const folder = scratchFolder();
  saveNotebook(join(folder, "a.ipynb"), "for (;;);");
  const { code, stderr } = await run(folder, "--timeout", "1").ended;
  assert.equal(code, 1);
  assert.match(stderr, /code cell 1: still running after 1 s/);
});

test("a disk that fills while a notebook is saved leaves it as it was", async () => {
  const folder = scratchFolder();
  const path = saveNotebook(join(folder, "a.ipynb"), 'console.log("x".repeat(100_000));');
  const original = read(path);
  const command = [process.execPath, BIN, "run", "--in-place", "--out", "."];
  const withSmallDisk = ["-c", 'ulimit -f 16; exec "$@"', "sh", ...command];
  const { code, stderr } = await start("sh", withSmallDisk, { cwd: folder }).ended;
  assert.equal(code, 1);
  assert.match(stderr, /ortholab: EFBIG/);
  assert.deepEqual([read(path), readdirSync(folder)], [original, ["a.ipynb"]]);
});

test("Ctrl-C ends the run and its kernel, and writes nothing", async () => {
  const folder = scratchFolder();
  const pidFile = join(folder, "pid");
  saveNotebook(
    join(folder, "a.ipynb"),
    'require("fs").writeFileSync("pid", String(process.pid));\nawait 0;\nfor (;;);',
  );
  const { child, ended } = run(folder, "--in-place");
  const pid = await until(() => existsSync(pidFile) && Number(read(pidFile)));
  child.kill("SIGINT");
  assert.equal((await ended).code, 130);
  assert.throws(() => process.kill(Number(pid), 0), { code: "ESRCH" });
  assert.deepEqual(readdirSync(folder), ["a.ipynb", "pid"]);
});

test("a mistake on the command line is refused before any kernel starts", async () => {
  const folder = scratchFolder();
  saveNotebook(join(folder, "a.ipynb"), "1");
  for (const [message, ...args] of [
    [/would replace a.ipynb/, "--out", "."],
    [/no notebook or folder named b.ipynb/, "a.ipynb", "b.ipynb"],
    [/Allowed choices are smoke/, "--preset", "huge"],
  ] as const) {
    const { code, stderr } = await run(folder, ...args).ended;
    assert.equal(code, 1);
    assert.match(stderr, message);
    assert.doesNotMatch(stderr, /^\s+at /m);
  }
});
