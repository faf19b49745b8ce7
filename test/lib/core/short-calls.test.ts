import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readdirSync } from "node:fs";
import { beforeEach, test } from "node:test";
import fc from "fast-check";
import { resultCache } from "../../../lib/core/cache";
import { cachePath, entriesWritten } from "../../../lib/core/cache-folder";
import { fingerprint } from "../../../lib/core/fingerprint";
import { setHost } from "../../../lib/core/host";
import { renderPng, shownPng } from "../../../lib/plots/renderer";
import { createMapping, type Mapping } from "../../../extras/lexicons/mapping/mapping";
import { scratchFolder } from "../../helpers";
import { makeLanguages } from "../words/languages";

const cached = resultCache("test", module);

beforeEach(() => {
  process.env.ORTHOLAB_CACHE = scratchFolder();
  setHost({ repeats: true });
});

async function countEntries(): Promise<number> {
  await entriesWritten();
  return readdirSync(cachePath()).length;
}

test("the hash of nested lists is that of their JSON", () => {
  const item = fc.oneof(fc.string(), fc.integer(), fc.constant(null), fc.array(fc.string()));
  const isSame = (lists: unknown): boolean =>
    fingerprint(lists) === createHash("sha256").update(JSON.stringify(lists)).digest("hex");
  fc.assert(fc.property(fc.array(fc.array(item)), isSame), { seed: 1 });
});

test("a short call is kept as it was given, whether it waits or not", async () => {
  cached.short({ a: 1 }, () => [1]).push(2);
  await cached.short({ a: 2 }, async () => [3]);
  await entriesWritten();
  assert.deepEqual(
    [1, 2, 3].map((a) => cached.short({ a }, () => [0])),
    [[1], [3], [0]],
  );
});

test("none is kept outside a notebook, or with a function that is not plain or that counts", async () => {
  let calls = 0;
  for (const rule of [() => Math.random(), () => calls++]) cached.short({ rule }, rule);
  setHost({});
  cached.short({}, () => 1);
  assert.equal(await countEntries(), 0);
});

test("cached translations follow the vectors, the retrieval and the options", async () => {
  const { source, target } = makeLanguages({ size: 600 });
  const hubness = (step: number) => Float32Array.from(target.words, (_, row) => (row % step) / 2);
  const mappings = await Promise.all([
    createMapping({ source, target }),
    createMapping({ source, target: { ...target, vectors: target.vectors.map((x) => -x) } }),
    createMapping({ source, target, retrieval: () => (dots) => dots.map(Math.abs) }),
    createMapping({ source, target, retrieval: { kind: "csls", hubness: hubness(2) } }),
    createMapping({ source, target, retrieval: { kind: "csls", hubness: hubness(3) } }),
  ]);
  const translations = () =>
    mappings.flatMap((mapping) => [1, 2].map((k) => mapping.translateAll(source.words, { k })));
  translations();
  assert.equal(await countEntries(), 10);
  const fromCache = translations();
  setHost({});
  assert.deepEqual(fromCache, translations());
});

test("a rule's old index is not filed under its new variables", async () => {
  const { source, target } = makeLanguages({ size: 600 });
  let sign = 1;
  function retrieval() {
    const own = sign;
    return (dots: Float32Array) => dots.map((dot) => own * dot);
  }
  const translations = (mapping: Mapping) => mapping.translateAll(source.words);
  const old = await createMapping({ source, target, retrieval });
  translations(old);
  sign = -1;
  translations(old);
  assert.equal(await countEntries(), 2);
  const fromCache = translations(await createMapping({ source, target, retrieval }));
  setHost({});
  assert.deepEqual(fromCache, translations(await createMapping({ source, target, retrieval })));
});

test("a cached picture is the one that would be drawn, in any script", async () => {
  const specs = ["one", "two", "שלום"].map((text) => ({
    data: [{ y: [0, 1] }],
    layout: { width: 300, height: 200, title: { text } },
  }));
  for (const spec of specs) await shownPng(spec);
  assert.equal(await countEntries(), 3);
  for (const spec of specs) assert.deepEqual(await shownPng(spec), await renderPng(spec, 1));
});
