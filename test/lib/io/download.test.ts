import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync } from "node:fs";
import { createServer, type RequestListener, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { afterEach, beforeEach, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { homePath } from "../../../lib/core/paths";
import { download, type TransferOptions } from "../../../lib/io/datasets/download";
import { findPart } from "../../../lib/io/datasets/resumable";
import { refuses, scratch } from "./scratch";

const [OLD, NEW] = [randomBytes(9000), randomBytes(9000)];
const servers: Server[] = [];

beforeEach(() => {
  for (const name in process.env) if (/_proxy$/i.test(name)) delete process.env[name];
  process.env.ORTHOLAB_HOME = mkdtempSync(join(scratch, "home-"));
  mkdirSync(homePath("data"));
});
afterEach(() => servers.splice(0).forEach((server) => server.close().closeAllConnections()));

async function serve(listener: RequestListener): Promise<string> {
  servers.push(createServer(listener).listen(0, "127.0.0.1"));
  await once(servers.at(-1)!, "listening");
  return `127.0.0.1:${(servers.at(-1)!.address() as AddressInfo).port}`;
}

async function get(url: string, options?: TransferOptions): Promise<Buffer> {
  const path = homePath(url.split("/").at(-1)!);
  await download(url, path, { retrySeconds: 0, ...options });
  return readFileSync(path);
}

/** A server of one file, whose behaviour a test changes as it goes. */
async function fileServer(header = "etag") {
  const site = {
    url: "",
    content: OLD,
    cutAfter: Infinity,
    stalls: false,
    heeds: "if-range",
    starts: [] as number[],
  };
  const host = await serve(async ({ headers }, response) => {
    const { content, cutAfter } = site;
    const version = content === OLD ? '"old"' : '"new"';
    const isRange =
      site.heeds === "range" || (site.heeds === "if-range" && headers["if-range"] === version);
    const start = isRange ? Number(/\d+/.exec(headers.range ?? "0")) : 0;
    site.starts.push(start);
    const range = start > 0 && { "content-range": `bytes ${start}-8999/9000` };
    response.writeHead(range ? 206 : 200, {
      [header]: version,
      "content-length": 9000 - start,
      ...range,
    });
    if (start + cutAfter >= 9000) return void response.end(content.subarray(start));
    response.write(content.subarray(start, start + cutAfter));
    // The cut comes once the bytes are on the disk, so that the test knows where the next try starts.
    while ((await findPart(site.url))?.size !== start + cutAfter) await setTimeout(5);
    if (!site.stalls) response.destroy();
  });
  site.url = `http://${host}/file.bin`;
  return site;
}

for (const header of ["etag", "last-modified"]) {
  test(`a download that is cut again and again goes on where it was, by its ${header}`, async () => {
    const site = await fileServer(header);
    site.cutAfter = 1200;
    assert.deepEqual(await get(site.url), OLD);
    assert.deepEqual(site.starts, [0, 1200, 2400, 3600, 4800, 6000, 7200, 8400]);
    assert.deepEqual(readdirSync(homePath("data")), []);
  });

  test(`a file that changes during a cut is not joined to the old one, by its ${header}`, async () => {
    const site = await fileServer(header);
    site.cutAfter = 4000;
    servers[0].once("request", () => Object.assign(site, { content: NEW, cutAfter: Infinity }));
    assert.deepEqual(await get(site.url), NEW);
  });
}

for (const [when, change, starts] of [
  ["resumes", {}, [0, 4000]],
  ["starts again if the file has changed", { content: NEW }, [0, 0]],
  ["starts again if the server hides a change", { content: NEW, heeds: "range" }, [0, 4000, 0]],
  ["starts again if the server knows no ranges", { heeds: "nothing" }, [0, 0]],
] as const) {
  test(`after a stop, the next run ${when}`, async () => {
    const site = Object.assign(await fileServer(), { cutAfter: 4000, stalls: true });
    const stop = new AbortController();
    const stopped = assert.rejects(get(site.url, { signal: stop.signal }), { name: "AbortError" });
    while ((await findPart(site.url))?.size !== 4000) await setTimeout(20);
    await setTimeout(20);
    stop.abort();
    await stopped;
    Object.assign(site, { cutAfter: Infinity }, change);
    assert.deepEqual(await get(site.url), site.content);
    assert.deepEqual(site.starts, starts);
    assert.deepEqual(readdirSync(homePath("data")), []);
  });
}

test("a busy server is asked five times, and a missing file once", async () => {
  const statuses = [503, 429, 200, 404, 500, 502, 503, 504, 503];
  const host = await serve((_, response) => {
    response.statusCode = statuses.shift()!;
    response.end("text");
  });
  assert.equal(String(await get(`http://${host}/a.txt`)), "text");
  await refuses(get(`http://${host}/a.txt`), /answered 404/);
  await refuses(get(`http://${host}/a.txt`), /answered 503/);
  assert.deepEqual(statuses, []);
});

test("a stop ends the wait between two tries", async () => {
  const stop = new AbortController();
  const host = await serve((_, response) => {
    response.writeHead(503).end(() => setTimeout(50).then(() => stop.abort()));
  });
  const stopped = get(`http://${host}/a.txt`, { signal: stop.signal, retrySeconds: 1 });
  await assert.rejects(stopped, { name: "AbortError" });
});

test("gzip as an encoding is taken off, and a file's own gzip is not", async () => {
  const zipped = gzipSync(OLD);
  let [body, encoding] = [zipped, "gzip"];
  const host = await serve((_, response) => {
    response.writeHead(200, { "content-encoding": encoding }).end(body);
  });
  assert.deepEqual(await get(`http://${host}/a.txt`), OLD);
  assert.deepEqual(await get(`http://${host}/a.gz`), zipped);
  body = gzipSync(zipped);
  assert.deepEqual(await get(`http://${host}/a.gz`), zipped);
  body = zipped.subarray(0, -9);
  await refuses(get(`http://${host}/a.txt`), /unexpected end/);
  body = gzipSync(Buffer.alloc(100_000));
  await refuses(get(`http://${host}/a.txt`, { maxBytes: 10_000 }), /passes the limit/);
  encoding = "br";
  await refuses(get(`http://${host}/a.txt`), /encoded it with br/);
});

test("HTTP_PROXY forwards, HTTPS_PROXY tunnels, and NO_PROXY goes past both", async () => {
  const origin = await serve((_, response) => response.end("direct"));
  const proxy = await serve(({ url, headers }, response) => {
    if (url!.endsWith("old.txt")) response.writeHead(302, { location: "/a.txt" }).end();
    else response.end(`${url} for ${atob(headers["proxy-authorization"]!.slice(6))}`);
  });
  const tunnels: string[] = [];
  servers[1].on("connect", ({ url }, socket) => {
    tunnels.push(url!);
    socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });

  process.env.HTTPS_PROXY = proxy;
  await refuses(get(`https://${origin}/a.txt`), /Proxy response \(403\)/);
  assert.deepEqual(tunnels, [origin]);
  assert.equal(String(await get(`http://${origin}/a.txt`)), "direct");
  process.env.HTTP_PROXY = `http://ann:word@${proxy}`;
  assert.equal(
    String(await get(`http://${origin}/old.txt`)),
    `http://${origin}/a.txt for ann:word`,
  );
  process.env.NO_PROXY = "127.0.0.1";
  assert.equal(String(await get(`http://${origin}/a.txt`)), "direct");
});
