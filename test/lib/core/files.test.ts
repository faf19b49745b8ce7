import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { gunzipSync, gzipSync } from "node:zlib";
import { writeAtomically } from "../../../lib/core/files";
import { writeOutput } from "../../../lib/core/outputs";
import { packageRoot } from "../../../lib/core/paths";
import { scratchFolder } from "../../helpers";

const root = scratchFolder();
const newFolder = (): string => fs.mkdtempSync(join(root, "case-"));
const read = (path: string): string => fs.readFileSync(path, "utf8");

/** Node's arguments for `code`, which has `writeAtomically` as `write`. */
const script = (code: string): string[] => [
  "-e",
  `const write = require(process.argv[1]).writeAtomically; (async () => { ${code} })()`,
  join(packageRoot, "dist/lib/core/files.js"),
];

test("a write that fails midway leaves the old file, and nothing else", async () => {
  for (const name of ["kept.txt", "kept.gz"]) {
    const folder = newFolder();
    const path = join(folder, name);
    await writeAtomically(path, "old");
    function* failing() {
      yield "half of the new";
      throw new Error("no space left");
    }
    await assert.rejects(writeOutput(path, failing()), /no space left/);
    assert.equal(read(path), "old");
    assert.deepEqual(fs.readdirSync(folder), [name]);
  }
});

test("a link is written through, even to a file that is yet to be made", async () => {
  const folder = newFolder();
  const [link, loop] = [join(folder, "link"), join(folder, "loop")];
  fs.symlinkSync("file", link);
  for (const text of ["old", "new"]) {
    await writeAtomically(link, text);
    assert.equal(read(join(folder, "file")), text);
  }
  fs.symlinkSync("loop", loop);
  await assert.rejects(writeAtomically(loop, "text"), /ELOOP/);
});

test("a folder is refused, and the longest name is not", async () => {
  for (const path of [root, join(root, "new/"), ""]) {
    await assert.rejects(writeAtomically(path, "text"), /is a folder/);
  }
  await writeAtomically(join(root, "n".repeat(255)), "text");
});

test("a named pipe is written in place", async () => {
  const pipe = join(newFolder(), "pipe");
  execFileSync("mkfifo", [pipe]);
  const [received] = await Promise.all([readFile(pipe, "utf8"), writeAtomically(pipe, "text")]);
  assert.equal(received, "text");
  assert.ok(fs.statSync(pipe).isFIFO());
});

test("standard output and other descriptors go on from where the shell left them", () => {
  const cwd = newFolder();
  const args = script(`console.log("before");
    for (const path of ["/dev/stdout", "link", "/dev/fd/3", "/dev/fd/4"]) await write(path, path + "\\n");
    console.log("after")`);
  const line = `echo old | tee log > three; ln -s /dev/stdout link; "$@" 4>&1 >> log 3>> three | cat`;
  const piped = execFileSync("sh", ["-c", line, "sh", process.execPath, ...args], { cwd });
  assert.equal(read(join(cwd, "log")), "old\nbefore\n/dev/stdout\nlink\nafter\n");
  assert.equal(read(join(cwd, "three")), "old\n/dev/fd/3\n");
  assert.equal(String(piped), "/dev/fd/4\n");
});

test("a long output waits for its reader", () => {
  const args = script(`await write("/dev/stdout", Array(50).fill("x".repeat(1e5)))`);
  assert.equal(execFileSync(process.execPath, args, { maxBuffer: 1e7 }).length, 5e6);
});

test("overwriting keeps the permissions", async () => {
  const path = join(newFolder(), "file");
  await writeAtomically(path, "old");
  for (const mode of [0o600, 0o664, 0o755]) {
    fs.chmodSync(path, mode);
    await writeAtomically(path, "new");
    assert.equal(fs.statSync(path).mode & 0o777, mode);
  }
});

test("an output named .gz is gzipped, and bytes that already are stay as they are", async () => {
  const path = join(newFolder(), "words.tsv.GZ");
  for (const content of ["λόγος", Buffer.from("λόγος"), ["λό", Buffer.from("γος")]]) {
    await writeOutput(path, content);
    assert.equal(String(gunzipSync(fs.readFileSync(path))), "λόγος");
  }
  await writeAtomically(path, gzipSync("once"));
  assert.equal(String(gunzipSync(fs.readFileSync(path))), "once");
});

test("a killed writer's partial file is removed, but not a live one's or the user's", async (t) => {
  const cwd = newFolder();
  const elsewhere = (age: string): string => `${age}.ortholab_00000000_1_00000000.partial`;
  const kept = ["out.partial", "out.12345678.partial", elsewhere("recent")];
  for (const name of [...kept, elsewhere("old")]) fs.writeFileSync(join(cwd, name), "");
  for (const name of [kept[0], kept[1], elsewhere("old")]) fs.utimesSync(join(cwd, name), 0, 0);
  const args = script(`await write("out", (async function* () {
    yield "half"; console.log("writing"); await new Promise((end) => setTimeout(end, 60_000));
  })())`);
  const writer = spawn(process.execPath, args, { cwd });
  t.after(() => writer.kill());
  await once(writer.stdout, "data");
  await writeAtomically(join(cwd, "other"), "");
  assert.equal(fs.readdirSync(cwd).filter((name) => name.includes(`_${writer.pid}_`)).length, 1);
  writer.kill("SIGKILL");
  await once(writer, "exit");
  await writeAtomically(join(cwd, "other"), "");
  assert.deepEqual(fs.readdirSync(cwd).sort(), [...kept, "other"].sort());
});
