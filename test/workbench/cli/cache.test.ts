import assert from "node:assert/strict";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { BIN, scratchFolder, start } from "../../helpers";

const folder = scratchFolder();
const env = { ...process.env, ORTHOLAB_CACHE: folder, ORTHOLAB_CACHE_MB: "5" };
const cache = async (...flags: string[]): Promise<string> =>
  (await start(process.execPath, [BIN, "cache", ...flags], { env }).ended).stdout;

test("cache adds up each kind, and --clear leaves only the user's own files", async () => {
  const [a, b] = ["a".repeat(64), "b".repeat(64)];
  const sizes = {
    [`bert-${a}`]: 1e5,
    [`bert-${b}`]: 2e5,
    [`self-learning-${a}.stopped`]: 7,
    mine: 9,
  };
  for (const [name, bytes] of Object.entries(sizes)) {
    writeFileSync(join(folder, name), Buffer.alloc(bytes));
  }
  assert.deepEqual(JSON.parse(await cache("--json")), {
    folder,
    entries: 3,
    bytes: 300_007,
    limitBytes: 5e6,
    kinds: [
      { kind: "bert", entries: 2, bytes: 300_000 },
      { kind: "self-learning checkpoint", entries: 1, bytes: 7 },
    ],
  });
  assert.match(
    await cache(),
    /0\.3 MB in 3 entries\. Its limit is 5\.0 MB\.\n {2}bert: 0\.3 MB in 2/,
  );
  const { bytes, cleared } = JSON.parse(await cache("--clear", "--json"));
  assert.deepEqual([bytes, cleared], [0, { entries: 3, bytes: 300_007 }]);
  assert.deepEqual(readdirSync(folder), ["mine"]);
});
