import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { packageRoot } from "../../../lib/core/paths";
import { scratchFolder, start } from "../../helpers";
import { file, scratch } from "./scratch";

test("a write with no room names its file, and leaves the old one", async () => {
  const folder = scratchFolder();
  const path = join(folder, "full.txt");
  writeFileSync(path, "old");
  const program = `process.on("SIGXFSZ", () => {});
    require("./dist/lib/core/files").writeAtomically(process.argv[1], Buffer.alloc(1e6))
      .catch(({ message }) => console.log(message));`;
  const args = ["-c", 'ulimit -f 8 && exec "$@"', "sh", process.execPath, "-e", program, path];
  const { stdout } = await start("sh", args, { cwd: packageRoot }).ended;
  assert.match(stdout, /^EFBIG.*full\.txt'/);
  assert.equal(readFileSync(path, "utf8"), "old");
  assert.deepEqual(readdirSync(folder), ["full.txt"]);
});

test("a kill in the middle of a save leaves the old file, and a part under another name", async () => {
  const path = file("old", "kept.vec");
  const program = `const { saveEmbeddings } = require("./lib/io/formats/vector-writer");
    const words = Array.from({ length: 3000 }, (_, row) => "w" + row);
    let now = 0;
    performance.now = () => (now += 1000); // so that every step is reported
    const onProgress = ({ done }) => done > 0 && process.kill(process.pid, "SIGKILL");
    const vectors = new Float32Array(300_000);
    saveEmbeddings(process.argv[1], { words, width: 100, vectors }, { onProgress });`;
  const args = ["--import", "tsx", "-e", program, path];
  const { child, ended } = start(process.execPath, args, { cwd: packageRoot });
  const { stderr } = await ended;
  assert.equal(child.signalCode, "SIGKILL", stderr);
  assert.equal(readFileSync(path, "utf8"), "old");
  assert.match(readdirSync(scratch).join(), /^kept\.vec,kept\.vec\.\w+\.partial$/);
});
