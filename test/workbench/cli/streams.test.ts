import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import { saveEmbeddings } from "../../../lib/io/formats/vector-writer";
import { makeLanguages } from "../../lib/words/languages";
import { BIN, scratchFolder, start } from "../../helpers";

const cwd = scratchFolder();
const env = { ...process.env, ORTHOLAB_CACHE: join(cwd, "cache") };
const read = (name: string): string => readFileSync(join(cwd, name), "utf8");
/** Runs a line of bash, in which "$@" is ortholab. */
const shell = (line: string) =>
  start("bash", ["-c", line, "bash", process.execPath, BIN], { cwd, env }).ended;

const { source, target } = makeLanguages({ numerals: 60 });
const FLAGS = "--method baseline --limit 200";

before(async () => {
  await saveEmbeddings(join(cwd, "a.vec"), source);
  await saveEmbeddings(join(cwd, "b.vec"), target);
  await shell(`"$@" induce a.vec b.vec ${FLAGS} --out plain.tsv`);
  assert.equal(read("plain.tsv").split("\n").length, 201);
});

test("--out /dev/stdout adds the lexicon, and nothing else, to a log", async () => {
  const { code, stderr } = await shell(
    `echo old > log; "$@" induce a.vec b.vec ${FLAGS} --out /dev/stdout >> log`,
  );
  assert.deepEqual([code, read("log")], [0, `old\n${read("plain.tsv")}`]);
  assert.match(stderr, /^Objective/m);
});

test("process substitution and low descriptors reach the command, to read and to write", async () => {
  const { code, stderr } = await shell(
    `"$@" induce <(cat a.vec) /dev/fd/3 ${FLAGS} --out=/dev/fd/4 3< b.vec 4> four.tsv`,
  );
  assert.equal(code, 0, stderr);
  assert.equal(read("four.tsv"), read("plain.tsv"));
});

test("a descriptor that the shell did not open is refused, though Node may use its number", async () => {
  for (const descriptor of [3, 5, 11, 99]) {
    const { code, stderr } = await shell(`"$@" align /dev/fd/${descriptor} en`);
    assert.equal(code, 1);
    assert.match(stderr, /^ortholab: \/dev\/fd\/\d+ is not open/);
  }
});

test("a failed write to standard output fails the command", async (t) => {
  const halfway = await shell(`ulimit -f 1; "$@" fetch --json > cut.json`);
  assert.equal(halfway.code, 1);
  assert.match(halfway.stderr, /^ortholab: cannot write to standard output: EFBIG/);
  if (!existsSync("/dev/full")) return t.skip();
  for (const command of [
    "--help",
    "cache --json",
    `induce a.vec b.vec ${FLAGS} --out /dev/stdout`,
  ]) {
    const { code, stderr } = await shell(`"$@" ${command} > /dev/full`);
    assert.equal(code, 1);
    assert.match(stderr, /^ortholab: .*ENOSPC.*\n$/m);
  }
});

test("a reader that has left ends the command quietly, but not as a success", async () => {
  const { child, ended } = start(process.execPath, [BIN, "cache"], { env });
  child.stdout.destroy();
  const { code, stderr } = await ended;
  assert.deepEqual([code, stderr], [141, ""]);
});

test("a run goes on when nobody reads its standard error", async () => {
  const args = `induce a.vec b.vec ${FLAGS} --no-cache --out quiet.tsv`.split(" ");
  const { child, ended } = start(process.execPath, [BIN, ...args], { cwd, env });
  child.stderr.destroy();
  assert.equal((await ended).code, 0);
  assert.equal(read("quiet.tsv"), read("plain.tsv"));
});
