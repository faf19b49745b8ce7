import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setHost } from "../../../lib/core/host";
import { packageRoot } from "../../../lib/core/paths";
import {
  bertSetup,
  bertTrial,
  compare,
  lexiconSetup,
  lexiconTrial,
} from "../../../entries/experiments";
import { sweep } from "../../../entries/experiments";
import { loadCharBert, saveCharBert } from "../../../entries/letters";
import { loadMapping, saveMapping } from "../../../entries/words";
import { scratchFolder } from "../../helpers";

process.env.ORTHOLAB_CACHE = scratchFolder();
process.env.ORTHOLAB_PRESET = "smoke";
const { version } = JSON.parse(readFileSync(join(packageRoot, "package.json"), "utf8"));

test("every combination gets a flat row, and named values appear by name", async () => {
  const grid = { x: [1, 2], f: { double: (x: number) => 2 * x, negate: (x: number) => -x } };
  const run = ({ x, f }: { x: number; f(x: number): number }) => ({ y: f(x), list: [x] });
  const rows = await sweep(run, grid);
  assert.deepEqual(rows, [
    { x: 1, f: "double", y: 2 },
    { x: 1, f: "negate", y: -1 },
    { x: 2, f: "double", y: 4 },
    { x: 2, f: "negate", y: -2 },
  ]);
  assert.deepEqual(rows[3].result.list, [2]);
  assert.deepEqual(await sweep(({ x }: { x: number }) => x * x, { x: [3] }), [{ x: 3, value: 9 }]);
});

test("an option with no list of values is refused before any run", async () => {
  for (const seed of [[], 3, "123", undefined]) {
    await assert.rejects(sweep(assert.fail as never, { seed } as never), /values for "seed"/);
  }
});

test("a stopped sweep repeats no finished run", async () => {
  const setup = await bertSetup("EngFake");
  const [stop, notices] = [new AbortController(), [] as string[]];
  setHost({ onNotice: (notice) => notices.push(notice) });
  const run = async (options: { seed: number }) => {
    const trial = await bertTrial(setup, options);
    if (options.seed === 2) stop.abort();
    return trial;
  };
  await assert.rejects(sweep(run, { seed: [1, 2, 3] }, { signal: stop.signal }), /abort/i);
  const rows = await sweep(run, { seed: [1, 2, 3] });
  assert.equal(notices.filter((notice) => notice.includes("From the cache")).length, 2);
  assert.equal(compare(rows[0], rows[1]).words, 26);
  assert.equal(compare(rows[0], rows[1]).after, rows[1].accuracy);
  assert.deepEqual([rows[2].seed, rows[2].version], [3, version]);
});

test("each seed of the exact loop starts from other numerals", async () => {
  const setup = await lexiconSetup("de");
  const rows = await sweep((options) => lexiconTrial(setup, options), {
    solver: ["exact" as const],
    seed: [0, 1, 2],
  });
  const [all, ...resampled] = rows.map(({ result }) => result.mapping.training);
  for (const { seeds } of resampled) assert.equal(seeds, Math.ceil(0.9 * all.seeds));
  assert.equal(new Set([all, ...resampled].map(({ objective }) => objective)).size, 3);
  assert.equal(new Set(rows.map(({ data }) => data)).size, 1);
});

test("a mapping says what made it, also after saving, and other data has another hash", async () => {
  const [german, italian] = [await lexiconSetup("de"), await lexiconSetup("it")];
  const features = (word: string) => [word[0]];
  const { mapping, provenance } = await lexiconTrial(german, { extension: 0.25, features });
  const { extension, threshold, seeds, features: source } = provenance!.options;
  assert.deepEqual([extension, threshold, seeds, source], [0.25, 1e-6, "numerals", `${features}`]);
  assert.match(provenance!.engine, /^(native|wasm)$/);
  assert.notEqual((await lexiconTrial(italian)).provenance!.data, provenance!.data);
  const path = join(scratchFolder(), "mapping.safetensors");
  await saveMapping(path, mapping);
  assert.deepEqual((await loadMapping(path)).training!.provenance, provenance);
});

test("a model says what made it, and keeps what was measured on the way", async () => {
  const measure = ({ parameters }: { parameters: Float32Array }) => ({ first: parameters[0] });
  const { model } = await bertTrial(await bertSetup("EngFake"), { epochs: 0.001, measure });
  const [early, last] = model.evaluations.map(({ measured }) => measured!.first);
  assert.equal(last, model.parameters[0]);
  assert.notEqual(early, last);
  assert.equal(model.provenance!.options.learningRate, 0.002);
  const folder = scratchFolder();
  await saveCharBert(folder, model);
  assert.deepEqual((await loadCharBert(folder)).provenance, model.provenance);
});
