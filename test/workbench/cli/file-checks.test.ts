import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync, linkSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { checkFiles, encodingOf, type Output } from "../../../workbench/cli/files";
import { scratchFolder } from "../../helpers";

const folder = scratchFolder();
const at = (name: string): string => join(folder, name);
writeFileSync(at("file"), "");
symlinkSync(at("file"), at("link"));
linkSync(at("file"), at("hard link"));

const check = (outputs: string[], inputs: string[] = []) =>
  checkFiles(
    inputs,
    outputs.map((path): Output => [path]),
  );

test("an output may replace an empty file, or lie in folders that are yet to be made", async () => {
  await assert.doesNotReject(check([at("file"), at("new/deep/file")], ["en"]));
});

test("a pipe or a device may be named, even twice", async () => {
  execFileSync("mkfifo", [at("pipe")]);
  await assert.doesNotReject(check([at("pipe"), "/dev/null", "/dev/null"]));
});

test("a new file cannot be named twice through a linked folder", async () => {
  symlinkSync(folder, at("here"));
  await assert.rejects(check([at("new/x"), at("here/new/x")]), /named twice/);
});

test("a folder, an empty name and a path through a file are refused", async () => {
  for (const path of [folder, at("new/"), ""]) {
    await assert.rejects(check([path]), /Expected a file to write/);
  }
  await assert.rejects(check([at("file/deep/x")]), /file is not a folder/);
});

test("an input that is read through a link cannot be written over", async () => {
  for (const link of ["link", "hard link"]) {
    await assert.rejects(check([at("file")], [at(link)]), /named twice/);
  }
});

test("a read-only folder is refused", { skip: process.getuid?.() === 0 }, async () => {
  mkdirSync(at("locked"));
  chmodSync(at("locked"), 0o555);
  await assert.rejects(check([at("locked/x")]), /EACCES.*locked/);
});

test("an input's own encoding comes before that of all, and must name an input", async () => {
  const flags = { encoding: [`${at("link")}=latin1`, `${at("a=b")}=koi8-r`, "utf-16le"] };
  assert.deepEqual(
    ["file", "a=b", "other"].map((name) => encodingOf(at(name), flags)),
    ["latin1", "koi8-r", "utf-16le"],
  );
  await assert.rejects(checkFiles([at("file")], [], flags), /a=b, which is not an input/);
});
