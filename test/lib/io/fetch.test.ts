import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, writeFileSync } from "node:fs";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { after, before, beforeEach, test, type TestContext } from "node:test";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import { Header, type HeaderData } from "tar";
import { homePath } from "../../../lib/core/paths";
import { hasData, listData } from "../../../lib/io/datasets/catalogue";
import { loadCorpus } from "../../../extras/readers/load-corpus";
import { loadDictionary } from "../../../extras/readers/load-dictionary";
import { loadEmbeddings } from "../../../extras/readers/load-embeddings";
import { fetchData, type FetchOptions } from "../../../lib/io/datasets/fetch";
import { RECIPES } from "../../../lib/io/datasets/recipes";
import { refuses, scratch } from "./scratch";

type Answer = string | Buffer | ((response: ServerResponse) => void);

let site: Record<string, Answer>;
let mirror: string;
const server = createServer(({ url }, response) => {
  const answer = site[url!.slice(1)];
  if (typeof answer === "function") answer(response);
  else if (answer === undefined) response.writeHead(404).end();
  else response.end(answer);
});

before(async () => {
  await once(server.listen(0, "127.0.0.1"), "listening");
  mirror = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
});
after(() => server.close().closeAllConnections());
beforeEach(() => {
  for (const name in process.env) if (/_proxy$/i.test(name)) delete process.env[name];
  process.env.ORTHOLAB_HOME = mkdtempSync(join(scratch, "home-"));
});

const get = (name: string, options?: FetchOptions) =>
  fetchData(name, { mirror, retrySeconds: 0, ...options });
const kept = (): string[] => readdirSync(homePath("data"));

function tarball(entries: [path: string, content: string, more?: HeaderData][]): Buffer {
  const blocks = entries.flatMap(([path, content, more]) => {
    const size = Buffer.byteLength(content);
    const header = new Header({
      path,
      size,
      type: "File",
      mode: 0o644,
      mtime: new Date(0),
      ...more,
    });
    header.encode();
    return [header.block!, Buffer.from(content), Buffer.alloc(-size & 511)];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]));
}

const VECTORS = gzipSync("2 2\nder 1 2\nund 3 4\n");
const MUSE = { "en-de.0-5000.txt": "the der\n", "en-de.5000-6500.txt": "cat katze\n" };

test("every data set that is not bundled has a recipe", () => {
  for (const { name, kind } of listData().filter((set) => !set.bundled)) {
    assert.ok(`${kind} ${name.split("-").at(-1)}` in RECIPES, name);
  }
});

test("a set that is missing names the command, and loads once it is fetched", async () => {
  await refuses(loadEmbeddings("de-dinu"), /ortholab fetch de-dinu/);
  site = { "de.emb.txt.gz": (r) => r.writeHead(302, { location: "/moved" }).end(), moved: VECTORS };
  assert.equal(await get("de-dinu"), true);
  assert.deepEqual((await loadEmbeddings("de-dinu")).words, ["der", "und"]);
  site = {};
  assert.equal(await get("de-dinu"), false);
});

test("a published training dictionary becomes the dev part", async () => {
  const archive = tarball([
    ["./en-de.train.txt", "a b\n"],
    ["lists/en-de.test.txt", "c d\n"],
  ]);
  site = { ...MUSE, "dictionaries.tar.gz": archive };
  await get("en-de-muse");
  await get("en-de-dinu");
  assert.deepEqual(await loadDictionary("en-de-muse", "dev"), [["the", "der"]]);
  assert.deepEqual(await loadDictionary("en-de-muse", "test"), [["cat", "katze"]]);
  assert.deepEqual(await loadDictionary("en-de-dinu", "dev"), [["a", "b"]]);
  assert.deepEqual(await loadDictionary("en-de-dinu", "test"), [["c", "d"]]);
});

test("Europarl is kept as cased word counts in the language's own script", async () => {
  site = {
    "el-en.tgz": tarball([["europarl-v7.el-en.el", "Η Ευρώπη, η Eυρώπη (NATO) η"]]),
    "de-en.tgz": tarball([
      ["europarl-v7.de-en.de", "Bär"],
      ["europarl-v7.de-en.en", "bear α"],
    ]),
  };
  await get("el-europarl");
  const { words, counts } = await loadCorpus("el-europarl", { lowerCase: false });
  assert.deepEqual({ words, counts }, { words: ["η", "Ευρώπη", "Η"], counts: [2, 1, 1] });
  await get("de-europarl");
  assert.deepEqual((await loadCorpus("en-europarl")).words, ["bear"]);
  assert.deepEqual(kept(), ["de-europarl.tsv", "el-europarl.tsv", "en-europarl.tsv"]);
});

const raw =
  (text: string): Answer =>
  (response) =>
    response.socket!.end(`HTTP/1.1 200 OK\r\n${text}`);
const faults: [string, Answer | undefined, RegExp][] = [
  ["a missing file", undefined, /answered 404/],
  ["a cut body", raw("Content-Length: 99\r\n\r\ncat kat"), /Could not download/],
  [
    "a cut body on a closing connection",
    raw("Connection: close\r\nContent-Length: 99\r\n\r\ncat kat"),
    /Could not download/,
  ],
  ["a body of no stated length", raw("Connection: close\r\n\r\ncat kat"), /no length/],
  ["a dropped connection", (response) => response.destroy(), /Could not download/],
  ["a login page", raw("Content-Type: text/html\r\nContent-Length: 6\r\n\r\nLog in"), /web page/],
  ["a huge file", raw("Content-Length: 99999999999\r\n\r\n"), /passes the limit/],
  ["an empty file", "", /empty file/],
];
for (const [fault, answer, message] of faults) {
  test(`${fault} gets a message and leaves nothing behind`, async () => {
    site = { ...MUSE, "en-de.5000-6500.txt": answer! };
    await refuses(get("en-de-muse"), message);
    assert.equal(hasData("en-de-muse"), false);
    assert.deepEqual(kept(), []);
  });
}

test("a gzip file that was cut before it was served is refused, and the old copy stays", async () => {
  site = { "de.emb.txt.gz": VECTORS };
  await get("de-dinu");
  site = {
    "de.emb.txt.gz": VECTORS.subarray(0, -3),
    "el-en.tgz": tarball([["a", "b"]]).subarray(0, -3),
  };
  await refuses(get("de-dinu", { force: true }), /not a whole gzip/);
  await refuses(get("el-europarl"), /cut or damaged/);
  assert.deepEqual(kept(), ["de-dinu.vec.gz"]);
  assert.equal((await loadEmbeddings("de-dinu")).words.length, 2);
});

test("a stop in mid-download leaves nothing behind", async () => {
  site = { "de.emb.txt.gz": (response) => response.write(VECTORS.subarray(0, 9)) };
  const stop = new AbortController();
  const fetching = get("de-dinu", { signal: stop.signal, onProgress: () => stop.abort() });
  await assert.rejects(fetching, { name: "AbortError" });
  assert.deepEqual(kept(), []);
});

test("an archive's own paths and links are never followed", async () => {
  const outside = join(scratch, "en-de.test.txt");
  site = {
    "dictionaries.tar.gz": tarball([
      ["../../stray.txt", "x"],
      ["en-de.test.txt", "", { type: "SymbolicLink", linkpath: outside }],
      ["../../en-de.train.txt", "a b\n"],
      [outside, "c d\n"],
    ]),
  };
  await get("en-de-dinu");
  assert.deepEqual(readdirSync(homePath()), ["data"]);
  assert.deepEqual(kept(), ["en-de-dinu.dev.txt", "en-de-dinu.test.txt"]);
  assert.equal(existsSync(outside), false);
});

test("an archive that unpacks past the limit, or lacks its files, is refused", async () => {
  site = { "el-en.tgz": tarball([["other", "a".repeat(500_000)]]) };
  await refuses(get("el-europarl", { maxBytes: 100_000 }), /unpacks to more than the limit/);
  await refuses(get("el-europarl"), /Expected europarl-v7\.el-en\.el/);
  site = { "el-en.tgz": gzipSync("no archive ".repeat(200)) };
  await refuses(get("el-europarl"), /cut or damaged/);
  assert.deepEqual(kept(), []);
});

/** Leaves only `folder` to find programs in. */
function hideConda(t: TestContext, folder: string): void {
  const before = { ...process.env };
  t.after(() => {
    for (const name of ["PATH", "HOME"]) process.env[name] = before[name];
  });
  Object.assign(process.env, { PATH: folder, HOME: folder, MAMBA_EXE: "", CONDA_EXE: "" });
}

test("the full vectors say what they need when there is no conda tool", async (t) => {
  hideConda(t, scratch);
  await refuses(get("en-full"), /micromamba, mamba or conda/);
  await refuses(get("en-ful"), /no data set "en-ful".*en-full/);
});

test("the full vectors come from the mirror as their only conda channel", async (t) => {
  const folder = mkdtempSync(join(scratch, "bin-"));
  writeFileSync(join(folder, "micromamba"), '#!/bin/sh\necho "$@" >&2; exit 1', { mode: 0o755 });
  hideConda(t, folder);
  await refuses(get("en-full"), new RegExp(`--override-channels --channel ${mirror} python`));
});

test("ortholab fetch --json reports what it fetched, and the state of every set", async () => {
  site = MUSE;
  const program = `require("./workbench/cli/main").main(["", "", ...process.argv.slice(1)])`;
  const words = ["fetch", "en-de-muse", "en", "--mirror", mirror, "--json"];
  const { stdout } = await promisify(execFile)(process.execPath, [
    "--import",
    "tsx",
    "-e",
    program,
    ...words,
  ]);
  assert.deepEqual(JSON.parse(stdout), { fetched: ["en-de-muse"], data: listData() });
  assert.ok(hasData("en-de-muse"));
});
