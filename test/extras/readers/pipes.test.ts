import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { packageRoot } from "../../../lib/core/paths";
import { loadCorpus } from "../../../extras/readers/load-corpus";
import { start } from "../../helpers";
import { scratch } from "../../lib/io/scratch";

function namedPipe(name: string): string {
  execFileSync("mkfifo", [join(scratch, name)]);
  return join(scratch, name);
}

test("a named pipe is read to its end, though its writer comes later", async () => {
  const path = namedPipe("late");
  const text = "oak elm oak\n".repeat(20_000);
  for (const content of [text, gzipSync(text)]) {
    const [{ counts }] = await Promise.all([loadCorpus(path), writeFile(path, content)]);
    assert.deepEqual(counts, [40_000, 20_000]);
  }
});

const onLinux = { skip: process.platform !== "linux" };

test(
  "a stop ends the wait on a pipe with no writer or a silent one, and Node exits",
  onLinux,
  async () => {
    const program = `const { loadCorpus } = require("./dist/entries/io");
    const wait = () => loadCorpus(process.argv[1], { signal: AbortSignal.timeout(200) })
      .catch(({ name }) => console.log(name));
    wait().then(() => require("fs").openSync(process.argv[1], "r+")).then(wait);`;
    const args = ["-e", program, namedPipe("silent")];
    const { stdout } = await start(process.execPath, args, { cwd: packageRoot }).ended;
    assert.equal(stdout, "TimeoutError\nTimeoutError\n");
  },
);
