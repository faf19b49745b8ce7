import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { loadCharBert, saveCharBert } from "../../../../lib/letters/bert/checkpoint";
import { fillMask } from "../../../../lib/letters/bert/inference";
import { trainCharBert } from "../../../../lib/letters/bert/train";
import { decodeSafetensors } from "../../../../lib/io/formats/safetensors";
import { encipher } from "../../../../lib/spelling/fake-language";
import { FIXTURES, latin, tiny } from "./helpers";

const saved = join(FIXTURES, "model-v1");
const original = readFileSync(join(saved, "model.safetensors"));
const scratch = mkdtempSync(join(tmpdir(), "ortholab-checkpoint-"));
after(() => rmSync(scratch, { recursive: true }));

function open(bytes: Uint8Array) {
  writeFileSync(join(scratch, "model.safetensors"), bytes);
  return loadCharBert(scratch);
}

test("a format 1 model opens whole, and is saved again with only a row for [UNK] added", async () => {
  const model = await loadCharBert(saved);
  assert.deepEqual(model.languages[1].spelling.get("γ"), ["γ"]);
  assert.equal(model.evaluations.length, 2);
  await saveCharBert(scratch, model);
  assert.deepEqual(await loadCharBert(scratch), model);

  const [before, now] = [saved, scratch].map((folder) => ({
    ...decodeSafetensors(readFileSync(join(folder, "model.safetensors"))),
    config: JSON.parse(readFileSync(join(folder, "config.json"), "utf8")),
    vocabulary: readFileSync(join(folder, "vocab.txt"), "utf8"),
  }));
  const rows = model.vocabulary.length + 1;
  assert.equal(now.vocabulary, `${before.vocabulary}[UNK]\n`);
  assert.deepEqual(now.config, { ...before.config, vocab_size: rows, ortholab_format_version: 2 });
  assert.equal(now.metadata.model, before.metadata.model);
  for (const [name, row] of [
    ["bert.embeddings.word_embeddings.weight", Array(model.config.width).fill(0)],
    ["cls.predictions.bias", [-1e4]],
  ] as const) {
    const { shape, values } = before.tensors.get(name)!;
    before.tensors.set(name, {
      shape: shape.with(0, rows),
      values: Float32Array.of(...values, ...row),
    });
  }
  assert.deepEqual(now.tensors, before.tensors);
});

test("the saved tokenizer has the model's ids, and splits all but whole longer tokens", async () => {
  const fake = encipher(latin, (letter, number) => [letter === "a" ? "a+" : `${number}`]);
  const model = await trainCharBert([latin, fake], { ...tiny, tokens: 128, graph: false });
  await saveCharBert(scratch, model);
  const tokenizer = JSON.parse(readFileSync(join(scratch, "tokenizer.json"), "utf8"));
  const ids = [...model.vocabulary, "[UNK]"].map((token, id) => [token, id]);
  assert.deepEqual(tokenizer.model.vocab, Object.fromEntries(ids));
  const { Regex } = tokenizer.pre_tokenizer.pretokenizers.at(-1).pattern;
  const pattern = new RegExp(Regex.replace("\\A", "^").replace("\\z", "$"), "gu");
  const split = ["cab", "101", "a+", "aa"].map((piece) => piece.match(pattern)!.join(" "));
  assert.deepEqual(split, ["c a b", "101", "a+", "a a"]);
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
  const newer = original.toString("latin1").replace('"version":"1"', '"version":"3"');
  await assert.rejects(open(Buffer.from(newer, "latin1")), /format 3.*Upgrade/);
});

test("a letter that the model never saw, or too long a word, gets a message", async () => {
  const model = await loadCharBert(saved);
  assert.throws(() => fillMask(model, "ж_"), /never saw "ж" in latin/);
  assert.throws(() => fillMask(model, "abbaabba_"), /up to 6 tokens, not 9/);
});
