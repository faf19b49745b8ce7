import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { loadCharBert, saveCharBert } from "../../../lib/letters/bert/checkpoint";
import { fillMask } from "../../../lib/letters/bert/inference";
import { FIXTURES } from "./helpers";

const saved = join(FIXTURES, "model-v1");
const original = readFileSync(join(saved, "model.safetensors"));
const scratch = mkdtempSync(join(tmpdir(), "ortholab-checkpoint-"));
after(() => rmSync(scratch, { recursive: true }));

function open(bytes: Uint8Array) {
  writeFileSync(join(scratch, "model.safetensors"), bytes);
  return loadCharBert(scratch);
}

test("a format 1 model opens whole, and is saved again as Hugging Face opened it", async () => {
  const model = await loadCharBert(saved);
  assert.deepEqual(model.languages[1].spelling.get("γ"), ["γ"]);
  assert.equal(model.evaluations.length, 2);
  await saveCharBert(scratch, model);
  for (const file of ["model.safetensors", "config.json", "vocab.txt"]) {
    assert.deepEqual(readFileSync(join(scratch, file)), readFileSync(join(saved, file)), file);
  }
});

test("a file cut at any length gets a message", async () => {
  for (let length = 0; length < original.length; length += 397) {
    await assert.rejects(open(original.subarray(0, length)), { name: "InputError" });
  }
});

test("one changed bit in the weights is noticed", async () => {
  const changed = Buffer.from(original);
  changed[changed.length - 9] ^= 1;
  await assert.rejects(open(changed), /damaged/);
});

test("a newer format asks for an upgrade", async () => {
  const newer = original.toString("latin1").replace('"version":"1"', '"version":"2"');
  await assert.rejects(open(Buffer.from(newer, "latin1")), /format 2.*Upgrade/);
});

test("a letter that the model never saw, or too long a word, gets a message", async () => {
  const model = await loadCharBert(saved);
  assert.throws(() => fillMask(model, "ж_"), /never saw "ж" in latin/);
  assert.throws(() => fillMask(model, "abbaabba_"), /up to 6 tokens, not 9/);
});
