import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { InputError } from "../../../lib/core/errors";
import { loadCorpus } from "../../../extras/readers/load-corpus";
import { parseDecimals } from "../../../lib/io/formats/decimals";
import { loadDictionary } from "../../../extras/readers/load-dictionary";
import { loadEmbeddings } from "../../../extras/readers/load-embeddings";
import { file, word2vec } from "../../lib/io/scratch";

const RUNS = Number(process.env.FUZZ_RUNS ?? 300);
const PIECES = [...' \t\n\r",;.-e09<>\0\xa0\ufeff\u0301', "nan", "1e999", "99999999999", "source"];

const edit = fc.record({
  at: fc.nat(200),
  remove: fc.oneof(fc.nat(2), fc.nat(100)),
  insert: fc.oneof(
    fc.constantFrom("", ...PIECES).map((text) => Buffer.from(text)),
    fc.uint8Array({ maxLength: 3 }),
  ),
});

/** A damaged sample must give a sound result or a message, and never any other error. */
function fuzz(samples: (string | Buffer)[], check: (path: string) => Promise<void>): Promise<void> {
  const damaged = fc.tuple(
    fc.constantFrom(...samples),
    fc.array(edit, { minLength: 1, maxLength: 4 }),
  );
  const property = fc.asyncProperty(damaged, async ([sample, edits]) => {
    let bytes = Buffer.from(sample);
    for (const { at, remove, insert } of edits) {
      const cut = at % (bytes.length + 1);
      bytes = Buffer.concat([bytes.subarray(0, cut), insert, bytes.subarray(cut + remove)]);
    }
    await check(file(bytes)).catch((error) => {
      if (!(error instanceof InputError)) throw error;
    });
  });
  return fc.assert(property, { seed: 1, numRuns: RUNS });
}

test("damaged vector files give finite vectors of distinct words, or a message", () => {
  const text = "cat 0.5 -1.25\nnew york 1e-05 2\nλ 0 0\n";
  const binary = word2vec([
    ["cat", [0.5, 1]],
    ["λ", [0, -3]],
  ]);
  return fuzz([text, `3 2\n${text}`, binary, gzipSync(text)], async (path) => {
    const { words, width, vectors } = await loadEmbeddings(path);
    assert.ok(words.length > 0 && !words.includes("") && new Set(words).size === words.length);
    assert.equal(vectors.length, words.length * width);
    assert.ok(vectors.every(Number.isFinite));
  });
});

test("damaged dictionaries give pairs of words, or a message", () =>
  fuzz(
    ["a\tb\t1\nc d\té\n", 'source,target\n"a,b",c\nd,e\n', "Title\na b\nc d\n"],
    async (path) => {
      const pairs = await loadDictionary(path);
      assert.ok(pairs.length > 0);
      for (const [source, target] of pairs)
        assert.match(`${source}\n${target}`, /^[^\n]+\n[^\n]+$/);
    },
  ));

test("damaged corpora give words of letters with whole counts, or a message", () =>
  fuzz(
    ["the\t3\ncafé\t2\n𐐨\t1\n", "<P>The café,\n𐐨 1999.", "word,count\na,2\nb,1\n"],
    async (path) => {
      const { words, counts } = await loadCorpus(path, { foldAccents: true });
      for (const word of words) assert.match(word, /^\p{L}[\p{L}\p{M}]*$/u);
      assert.ok(counts.length > 0 && counts.every((count) => Number.isInteger(count) && count > 0));
    },
  ));

test("whatever bytes the number parser accepts, JavaScript reads as the same numbers", () => {
  const row = Buffer.from("-0.123456 9.87654321 1.5e-3 0.25 -7.0625 3");
  const change = fc.tuple(
    fc.nat(row.length - 1),
    fc.oneof(fc.nat(255), fc.integer({ min: 43, max: 58 })),
  );
  const property = fc.property(fc.array(change, { maxLength: 2 }), (changes) => {
    const bytes = Buffer.from(row);
    for (const [at, byte] of changes) bytes[at] = byte;
    const numbers = new Float32Array(6);
    if (!parseDecimals(bytes, numbers)) return assert.ok(changes.length > 0);
    const fields = bytes.toString("latin1").match(/\S+/g)!;
    assert.deepEqual(numbers, Float32Array.from(fields, Number));
  });
  fc.assert(property, { seed: 1, numRuns: 20 * RUNS });
});
