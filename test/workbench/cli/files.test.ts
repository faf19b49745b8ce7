import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { createRandom } from "../../../lib/core/random";
import { BIN, scratchFolder, start } from "../../helpers";
import { commandIn } from "./command";

const cwd = scratchFolder();
const env = { ...process.env, ORTHOLAB_CACHE: join(cwd, "cache") };
const induce = (...args: string[]) =>
  commandIn(cwd)("induce", ...args, "--method", "baseline", "--json");

function save(name: string, content: string | Uint8Array): string {
  writeFileSync(join(cwd, name), content);
  return name;
}

const random = createRandom(1);
const odd = ["café", "007", "null", "__proto__", "<b>", "=A1", "\xa0", "a\u2028b"];
const words = [...odd, ...Array.from({ length: 50 }, (_, numeral) => `${numeral}`)];
const rows = words.map((word) =>
  [word, ...Array.from({ length: 8 }, () => random.normal().toFixed(4))].join(" "),
);
const vectors = save("clean.vec", `${rows.length} 8\n${rows.join("\n")}\n`);

test("induce gives the same result from files as people save them as from clean ones", async () => {
  const pairs = (separator: string): string[] => odd.map((word) => word + separator + word);
  const sheet = ["\ufeffsource;target;score", ...pairs(";").map((pair) => `${pair};0,5`)];
  const runs = await Promise.all([
    induce(vectors, vectors, "--test", save("clean.tsv", pairs("\t").join("\n"))),
    induce(
      save("glove.txt", `\ufeff${rows.join(" \r\n\r\n")}`.normalize("NFD")),
      save("twice.vec.gz", gzipSync(`${rows.length + 1} 8\n${rows.join("\n")}\n${rows[0]}`)),
      "--test",
      save("sheet.csv", sheet.join("\r\n").normalize("NFD")),
    ),
  ]);
  const [clean, messy] = runs.map(({ stdout }) => ({ ...JSON.parse(stdout), seconds: 0 }));
  assert.deepEqual([clean.coverage, clean.accuracy, clean.sourceWords], [1, 1, words.length]);
  assert.deepEqual(messy, clean);
  assert.match(runs[1].stderr, /twice\.vec\.gz: duplicate words/);
});

test("a header that claims too much is refused under a memory cap", async () => {
  const capped = { ...env, NODE_OPTIONS: "--max-old-space-size=200" };
  const args = [BIN, "induce", save("huge.vec", "1000000000 300\n"), vectors];
  const { code, stderr } = await start(process.execPath, args, { cwd, env: capped }).ended;
  assert.equal(code, 1);
  assert.match(stderr, /^ortholab: .*claims 1000000000 rows.*\n$/);
});

test("a faulty file ends induce with its cause, and no stack trace", async () => {
  const faults: [string[], RegExp][] = [
    [[save("nan.vec", "2 2\na 1 2\nb nan 2\n"), vectors], /nan\.vec, line 3, word "b"/],
    [
      [vectors, vectors, "--test", save("old.txt", Buffer.from("café café", "latin1"))],
      /--encoding/,
    ],
  ];
  for (const [args, message] of faults) {
    const { code, stdout, stderr } = await induce(...args);
    assert.deepEqual([code, stdout], [1, ""]);
    assert.match(stderr, message);
    assert.doesNotMatch(stderr, /^\s+at /m);
  }
});
