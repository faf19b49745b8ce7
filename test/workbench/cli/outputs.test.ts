import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { checkOutputs } from "../../../workbench/cli/outputs";
import { scratchFolder } from "../../helpers";

const folder = scratchFolder();
const at = (name: string): string => join(folder, name);
writeFileSync(at("file"), "");

test("an output may replace a file, or lie in folders that are yet to be made", () => {
  assert.doesNotThrow(() => checkOutputs([at("file"), at("new/deep/file")], ["en"]));
});

test("a pipe or a device may be named, even twice", () => {
  execFileSync("mkfifo", [at("pipe")]);
  assert.doesNotThrow(() => checkOutputs([at("pipe"), "/dev/null", "/dev/null"], []));
});

test("a new file cannot be named twice through a linked folder", () => {
  symlinkSync(folder, at("here"));
  assert.throws(() => checkOutputs([at("new/x"), at("here/new/x")], []), /named twice/);
});

test("a folder, an empty name and a path through a file are refused", () => {
  for (const path of [folder, at("new/"), ""]) {
    assert.throws(() => checkOutputs([path], []), /Expected a file to write/);
  }
  assert.throws(() => checkOutputs([at("file/deep/x")], []), /file is not a folder/);
});

test("an input that is read through a link cannot be written over", () => {
  symlinkSync(at("file"), at("link"));
  assert.throws(() => checkOutputs([at("file")], [at("link")]), /named twice/);
});

test("a read-only folder is refused", { skip: process.getuid?.() === 0 }, () => {
  mkdirSync(at("locked"));
  chmodSync(at("locked"), 0o555);
  assert.throws(() => checkOutputs([at("locked/x")], []), /EACCES.*locked/);
});
