import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { loadEmbeddings } from "../../../entries/io";
import { trainVectors } from "../../../extras/lexicons/train-vectors";
import { setHost } from "../../../lib/core/host";
import { createRandom } from "../../../lib/core/random";
import { BIN, scratchFolder, start, until } from "../../helpers";
import { dot, vectorOf } from "../../lib/words/languages";
import { COMMAND, commandIn } from "./command";

const cwd = scratchFolder();
const text = join(cwd, "text.txt");

const random = createRandom(1);
const topics = ["cat dog horse goat mouse sheep", "red blue green pink grey black"];
const line = (n: number): string =>
  Array.from({ length: 12 }, () => topics[n % 2].split(" ")[random.integer(6)]).join(" ");
writeFileSync(text, Array.from({ length: 3000 }, (_, n) => line(n)).join(".\n"));

test("vectors puts words of one topic together, and says that the text is short", async () => {
  const flags = "--out text.vec --width 10 --threads 1".split(" ");
  const { stderr } = await commandIn(cwd)("vectors", text, ...flags);
  assert.match(stderr, /has 36000 words, which is too little/);
  const vectors = await loadEmbeddings(join(cwd, "text.vec"));
  const [cat, dog, red] = ["cat", "dog", "red"].map((word) => vectorOf(vectors, word));
  assert.equal(vectors.words.length, 12);
  assert.ok(dot(cat, dog) / Math.hypot(...dog) > dot(cat, red) / Math.hypot(...red));
});

test("each seed gives its own vectors", async () => {
  setHost({ onWarning() {} });
  const small = { width: 4, epochs: 1, threads: 1, cache: false };
  const runs = await Promise.all([0, 1, 2].map((seed) => trainVectors(text, { ...small, seed })));
  assert.equal(new Set(runs.map(({ vectors }) => vectors.join())).size, 3);
});

for (const [signal, name, program] of [
  ["SIGINT", "the launcher", [BIN]],
  ["SIGTERM", "the launcher", [BIN]],
  ["SIGKILL", "the launcher", [BIN]],
  ["SIGKILL", "the process that started it", COMMAND],
] as const) {
  test(`${signal} to ${name} ends fastText, and leaves no copy of the text`, async (t) => {
    const scratch = mkdtempSync(join(cwd, "tmp-"));
    const flags = "--out never.vec --epochs 20000 --threads 1 --no-cache".split(" ");
    const env = { ...process.env, TMPDIR: scratch };
    const { child } = start(process.execPath, [...program, "vectors", text, ...flags], {
      cwd,
      env,
    });
    t.after(() => child.kill("SIGKILL"));
    const isRunning = () => `${execFileSync("ps", ["-Awwo", "args"])}`.includes(scratch);
    await until(isRunning, 60);
    child.kill(signal);
    await until(() => !isRunning() && !readdirSync(scratch).join().includes("vectors"), 20);
    assert.ok(!readdirSync(cwd).includes("never.vec"));
  });
}
