import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { writeAtomically } from "../../lib/core/files";

test("a write that fails midway leaves the old file, and nothing else", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "ortholab-files-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const path = join(folder, "kept.txt");
  await writeAtomically(path, "old");
  function* failing() {
    yield "half of the new";
    throw new Error("no space left");
  }
  await assert.rejects(writeAtomically(path, failing()), /no space left/);
  assert.equal(readFileSync(path, "utf8"), "old");
  assert.deepEqual(readdirSync(folder), ["kept.txt"]);
});

test("a link is written through, and a pipe is refused", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "ortholab-files-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const [file, link, pipe] = ["file", "link", "pipe"].map((name) => join(folder, name));
  await writeAtomically(file, "old");
  symlinkSync(file, link);
  await writeAtomically(link, "new");
  assert.equal(readFileSync(file, "utf8"), "new");
  execFileSync("mkfifo", [pipe]);
  await assert.rejects(writeAtomically(pipe, "text"), /pipe or device/);
});
