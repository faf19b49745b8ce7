import assert from "node:assert/strict";
import { readdirSync, readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { createRandom } from "../../../lib/core/random";
import { loadEmbeddings, type EmbeddingsOptions } from "../../../extras/readers/load-embeddings";
import { ordinarySpelling } from "../../../extras/text/normalisation";
import { saveEmbeddings } from "../../../lib/io/formats/vector-writer";
import { file, refuses, scratch, withWarnings, word2vec } from "../../lib/io/scratch";

type Rows = [string, number[]][];

const CLEAN = "3 2\ncat 0.5 -1.25\nBär 0.00001 2\n007 0 0\n";
const ROWS: Rows = [
  ["cat", [0.5, -1.25]],
  ["Bär", [Math.fround(1e-5), 2]],
  ["007", [0, 0]],
];

async function read(content: string | Uint8Array, options?: EmbeddingsOptions): Promise<Rows> {
  const { words, width, vectors } = await loadEmbeddings(file(content), options);
  assert.equal(vectors.length, words.length * width);
  return words.map((word, row) => [word, [...vectors.subarray(row * width, (row + 1) * width)]]);
}

const sameAsClean: Record<string, string | Uint8Array> = {
  "a clean file with a zero vector": CLEAN,
  "trailing spaces": CLEAN.replaceAll("\n", " \n"),
  "leading and doubled spaces": ` ${CLEAN.replaceAll(" ", "  ").replaceAll("\n", "\n ")}`,
  tabs: CLEAN.replaceAll(" ", "\t"),
  CRLF: CLEAN.replaceAll("\n", "\r\n"),
  "a byte order mark": `\ufeff${CLEAN}`,
  "blank lines": `\n${CLEAN.replaceAll("\n", "\n\r\n \n")}`,
  "no final newline": CLEAN.trimEnd(),
  gzip: gzipSync(CLEAN),
  "other spellings of numbers": "3 2\ncat .5 -125E-2\nBär 1e-05 +2.\n007 0.0 0e0\n",
  "decomposed accents": CLEAN.normalize("NFD"),
  "no header": CLEAN.slice(4),
  "no header but a byte order mark": `\ufeff${CLEAN.slice(4)}`,
  "UTF-16 with a byte order mark": Buffer.from(`\ufeff${CLEAN}`, "utf16le").swap16(),
  "words in quotes": CLEAN.replace(/^(cat|Bär|007)/gm, "'$1'"),
  "R's table": `"V1" "V2"\n${CLEAN.slice(4).replace(/^\S+/gm, '"$&"')}`,
  "word2vec binary": word2vec(ROWS),
  "word2vec binary without line feeds": word2vec(ROWS, ""),
  "gzipped word2vec binary": gzipSync(word2vec(ROWS)),
};
for (const [form, content] of Object.entries(sameAsClean)) {
  test(`vectors: ${form} gives the clean result, with no warning`, async () => {
    assert.deepEqual(await withWarnings(() => read(content)), [ROWS, []]);
  });
}

test("words stay whole and stay text", async () => {
  const words = [
    "\xa0",
    "a\u2009b",
    "\u2028",
    "\x85",
    "007",
    "null",
    "__proto__",
    "<b>",
    "=A1",
    '"',
  ];
  const rows: Rows = words.map((word, row) => [word, [row, 1]]);
  assert.deepEqual(await read(rows.map(([word, [x, y]]) => `${word} ${x} ${y}\n`).join("")), rows);
});

test("a word may hold spaces, even on the first line of a file with no header", async () => {
  const text = "route 66 1 2\n. . . 3 4\nat name@domain.com 5 6\ncat 7 8\n";
  const [rows, warnings] = await withWarnings(() => read(text));
  assert.deepEqual(
    rows.map(([word]) => word),
    ["route 66", ". . .", "at name@domain.com", "cat"],
  );
  assert.deepEqual(rows[0][1], [1, 2]);
  assert.match(warnings.join(), /end in a number.*route 66/);
});

test("broken UTF-8 is loaded and counted, and the right encoding mends it", async () => {
  const [rows, warnings] = await withWarnings(() => read(Buffer.from(CLEAN, "latin1")));
  assert.equal(rows[1][0], "B\ufffdr");
  assert.match(warnings.join(), /broken UTF-8.*"encoding".*: 1 .*line 3/);
  assert.deepEqual(await read(Buffer.from(CLEAN, "latin1"), { encoding: "latin1" }), ROWS);
  const [[word]] = await read(Buffer.from("c\x9cur 1 2", "latin1"), { encoding: "windows-1252" });
  assert.equal(word, "cœur");
});

test("vectors in UTF-16 need the encoding option only where they have no byte order mark", async () => {
  const bytes = Buffer.from(CLEAN, "utf16le");
  await refuses(read(bytes), /"encoding" option/);
  assert.deepEqual(await read(bytes, { encoding: "utf-16le" }), ROWS);
  await refuses(read(bytes.subarray(0, -1), { encoding: "utf-16le" }), /not utf-16le text/);
});

test("a file whose accented words are mostly broken is in another encoding, and is refused", () =>
  refuses(
    read(Buffer.from("für 1\nBär 2\nüber 3\nund 4", "latin1")),
    /3 words are broken.*"encoding"/,
  ));

test("words take their ordinary spelling, unless another row has it", async () => {
  const rows = await read("\ufb01n 1\n\ufb02ow 2\nflow 3\n\u200f 4\n\ufeffflow 5");
  assert.deepEqual(
    rows.map(([word]) => word),
    ["fin", "\ufb02ow", "flow", "\u200f", "\ufeffflow"],
  );
});

test("a column of counts or row numbers is named, and a header can vouch for it", async () => {
  const rows = (row: string): string =>
    ["the", "of", "1990"]
      .map((word, at) => `${row.replace("W", word).replace("N", `${90 - at}`)}\n`)
      .join("");
  for (const [row, column] of [
    ["W N 0.5 -0.25", 2],
    ["W 0.5 -0.25 N", 4],
    ["N W 0.5 -0.25", 1],
  ] as const) {
    const message = new RegExp(`column ${column} holds whole numbers \\(90, 89, 88`);
    await refuses(read(rows(row)), message);
    await refuses(read(`3 2\n${rows(row)}`), message);
  }
  assert.deepEqual((await read(`3 3\n${rows("W N 0.5 -0.25")}`))[0], ["the", [90, 0.5, -0.25]]);
  assert.deepEqual((await read("10 0.5 0.25\n11 0.5 0.25\n12 0.5 0.25"))[0], ["10", [0.5, 0.25]]);
});

test("quotes are taken off the words where nearly all have them", async () => {
  const words = async (text: string) => (await read(text)).map(([word]) => word);
  assert.deepEqual(await words('"new york" 1\n"\\"" 2\n"a""b" 3'), ["new york", '"', 'a"b']);
  assert.deepEqual(await words('"a" 1\na 2'), ['"a"', "a"]);
});

test("of duplicate words the first is kept, and the rest are counted", async () => {
  const [rows, warnings] = await withWarnings(() => read("4 2\na 1 2\na 3 4\nb 5 6\na 7 8\n"));
  assert.deepEqual(Object.fromEntries(rows), { a: [1, 2], b: [5, 6] });
  assert.match(warnings.join(), /duplicate.*: 2 .*"a", line 3/);
});

test("a row with a blank word is left out and counted", async () => {
  const [rows, warnings] = await withWarnings(() => read("2 2\n 1 2\nb 5 6\n"));
  assert.deepEqual(rows, [["b", [5, 6]]]);
  assert.match(warnings.join(), /no word: 1/);
});

test("a row with an endless word is left out and counted, in text and in binary", async () => {
  const junk = "x".repeat(20_000);
  const text = CLEAN.replace("3 2\n", `4 2\n${junk} 1 2\n`);
  for (const content of [text, word2vec([[junk, [1, 2]], ...ROWS])]) {
    const [rows, warnings] = await withWarnings(() => read(content));
    assert.deepEqual(rows, ROWS);
    assert.match(warnings.join(), /more than 10000 bytes: 1 .*(line 2|row 1)/);
  }
  await refuses(read(`1 2\n${junk} 1 2`), /no vectors/);
});

test("phrases in word2vec binary keep their own vectors, with line feeds or without", async () => {
  const random = createRandom(1);
  const words = [
    "new york",
    "city",
    "a b c",
    "Нижний Новгород",
    "route 66",
    "rio DE",
    "x",
    "to be",
  ];
  for (const [width, copies] of [
    [4, 1],
    [300, 200],
  ]) {
    const rows: Rows = Array.from({ length: copies * words.length }, (_, row) => [
      `${row}${words[row % words.length]}`,
      Array.from({ length: width }, () => Math.fround(random.normal())),
    ]);
    for (const ending of ["\n", ""]) {
      const found = await loadEmbeddings(file(word2vec(rows, ending)));
      assert.deepEqual(
        found.words,
        rows.map(([word]) => word),
      );
      assert.deepEqual(found.vectors, Float32Array.from(rows.flatMap(([, numbers]) => numbers)));
    }
  }
});

test("tags and prefixes get a warning, and stripTags removes them", async () => {
  for (const form of [
    "*_NOUN",
    "*|NN",
    "*/noun",
    "*-n",
    "* NOUN",
    "/c/en/*",
    "/en/*",
    "en:*",
    "eng_*",
    "de:*_ADJ",
  ]) {
    const text = CLEAN.replace(/^(cat|Bär|007)/gm, form.replace("*", "$1"));
    assert.match((await withWarnings(() => read(text)))[1].join(), /"stripTags".*--strip-tags/);
    assert.deepEqual(await withWarnings(() => read(text, { stripTags: true })), [ROWS, []]);
  }
});

test("of words that differ only by a tag the first is kept, and any pattern can be stripped", async () => {
  const text = "run@1 1 2\nrun@2 3 4\nnew_york@1 5 6\n";
  const [rows, warnings] = await withWarnings(() => read(text, { stripTags: /@\d$/ }));
  assert.deepEqual(Object.fromEntries(rows), { run: [1, 2], new_york: [5, 6] });
  assert.match(warnings.join(), /repeated.*: 1 .*run@2/);
});

test("stripTags leaves alone a file of plain words and phrases", async () => {
  const text = "the 1 2\nin_the 3 4\nthe_US 5 6\nand/or 7 8\ncat 9 1\n";
  assert.deepEqual(await withWarnings(() => read(text, { stripTags: true })), [
    await read(text),
    [],
  ]);
});

const refused: [string, string | Uint8Array, RegExp][] = [
  ["a header above the rows", CLEAN.replace("3", "5"), /says 5 rows.*holds 3/],
  ["a header below the rows", CLEAN.replace("3", "2"), /says 2 rows.*holds 3/],
  ["a header too narrow", "2 1\na 1 2\nb 3 4\n", /says 1 numbers.*hold 2/],
  ["a short row", "2 2\na 1 2\nb 3\n", /input\.txt, line 3, word "b": expected 2 numbers, got 1/],
  ["a short first row with no header", "a 1\nb 1 2\nc 1 2\n", /line 1, word "a"/],
  ["a long row", "2 2\na 1 2\nb 0.25 3 4\n", /line 3, word "b": expected 2 numbers, got 3/],
  ["nan", "2 2\na nan 2\nb 3 4\n", /input\.txt, line 2, word "a".*"nan"/],
  ["nan in a lone row with no header", "a 1 nan 2 3\n", /line 1, word "a".*"nan"/],
  ["text for a number", "2 2\na 1 2\nb 3 4x\n", /line 3, word "b".*"4x"/],
  ["a decimal comma", "1 2\na 0,5 2\n", /"0,5"/],
  ["a number past float32", "1 2\na 1e39 2\n", /"1e39"/],
  ["NaN in binary", word2vec([["a", [NaN, 1]]]), /row 1, word "a"/],
  ["cut binary", word2vec(ROWS).subarray(0, -4), /says 3 rows.*2 are whole/],
  ["binary below its header", word2vec(ROWS, "\n", 4), /says 4 rows.*holds 3/],
  ["binary above its header", word2vec(ROWS, "\n", 2), /says 2 rows.*holds 3/],
  ["cut gzip", gzipSync(CLEAN).subarray(0, -4), /not a whole gzip/],
  ["bare carriage returns", CLEAN.replaceAll("\n", "\r"), /line 1.*bare CR/],
  ["a column of text", "a\tnoun\t1\t2\n", /expected 2 numbers, got 3 fields/],
  ["numbers with no words", "0.5 1 2\n-0.25 3 4\n", /numbers only/],
  ["an empty file", "", /no vectors/],
  ["a header alone", "0 300\n", /no vectors/],
  ["prose", "Not found\n", /expected lines of a word and its numbers/],
  ["a zip archive", "PK\x03\x04...", /zip archive/],
  ["a fastText model", Buffer.of(0xba, 0x16, 0x4f, 0x2f, 12, 0, 0, 0), /\.vec file/],
  ["a billion rows", "1000000000 300\n", /claims 1000000000 rows/],
  ["too many numbers", "9000000 300\n", /"limit"/],
  ["a huge width", "1 1000000000\na 1\n", /width from 1 to 16384/],
  ["an endless line", `1 2\n${"a".repeat(3_000_000)}`, /line 2: longer than the limit/],
  ["a NumPy array", Buffer.from("\x93NUMPY\x01\0v\0{'descr'", "latin1"), /NumPy array.*word2vec/],
  ["a pickle", Buffer.from("\x80\x02cgensim.models", "latin1"), /pickle/],
];
for (const [fault, content, message] of refused) {
  test(`vectors: ${fault} gets a message that names the cause`, () =>
    refuses(read(content), message));
}

test("a wrong option, name or path gets a message", async () => {
  await refuses(read(CLEAN, { limit: 0 }), /"limit"/);
  await refuses(read(CLEAN, { limt: 1 } as EmbeddingsOptions), /limt/);
  await refuses(read(CLEAN, { encoding: "klingon" }), /klingon/);
  await refuses(loadEmbeddings("english"), /no file "english".*en-full/);
  await refuses(loadEmbeddings(scratch), /folder/);
});

test("a limit reads only what it needs of a 4 GB file", async () => {
  const path = file(CLEAN.replace("3", "2000000"), "huge.vec");
  truncateSync(path, 4e9);
  assert.deepEqual((await loadEmbeddings(path, { limit: 2 })).words, ["cat", "Bär"]);
});

test("a limit above the rows is harmless, and hides no wrong header", async () => {
  assert.deepEqual(await read(CLEAN, { limit: 1e9 }), ROWS);
  assert.deepEqual(await read(CLEAN, { limit: 3 }), ROWS);
  assert.deepEqual(await read(word2vec(ROWS), { limit: 1 }), ROWS.slice(0, 1));
  await refuses(read(CLEAN.replace("3", "2"), { limit: 2 }), /says 2 rows.*holds 3/);
  await refuses(read(CLEAN.replace("3", "9"), { limit: 5 }), /says 9 rows.*holds 3/);
});

test("rows that straddle the chunks of a large file are read rightly, in every form", async () => {
  const rows: Rows = Array.from({ length: 3000 }, (_, row) => [
    `λέξη${row}`,
    Array.from({ length: 100 }, (_, column) => row - column / 8),
  ]);
  const text = rows.map(([word, numbers]) => `${word} ${numbers.join(" ")}\r\n`).join("");
  for (const content of [text, gzipSync(`3000 100\n${text}`, { level: 1 }), word2vec(rows)]) {
    assert.equal(JSON.stringify(await read(content)), JSON.stringify(rows));
  }
});

test("a stop signal ends the reading", async () => {
  await assert.rejects(read(CLEAN, { signal: AbortSignal.abort() }), { name: "AbortError" });
});

test("numbers in any notation are parsed as JavaScript parses them", async () => {
  const notation = fc
    .tuple(fc.double({ min: -1e9, max: 1e9, noNaN: true }), fc.integer({ min: 1, max: 20 }))
    .chain(([x, n]) => fc.constantFrom(`${x}`, x.toFixed(n), x.toExponential(n), x.toPrecision(n)));
  const plain = fc.stringMatching(/^-?\d{1,2}\.\d{0,10}$/);
  const texts = fc.sample(fc.oneof(notation, plain), { seed: 1, numRuns: 10_000 });
  const [[, numbers]] = await read(`w ${texts.join(" ")}`);
  assert.deepEqual(
    numbers,
    texts.map((text) => Math.fround(Number(text))),
  );
});

const anyRows = fc.integer({ min: 1, max: 6 }).chain((width) => {
  const word = fc
    .string({
      unit: fc.oneof(
        fc.constantFrom(..."a1.-e\xa0\u2028\x85"),
        fc.string({ unit: "grapheme", minLength: 1, maxLength: 1 }),
      ),
      minLength: 1,
    })
    .map((text) => `w${ordinarySpelling(text.replaceAll(" ", "_"))}`.normalize("NFC"));
  const number = fc.float({ noNaN: true, noDefaultInfinity: true }).map((x) => x + 0);
  const row = fc.tuple(word, fc.array(number, { minLength: width, maxLength: width }));
  return fc.uniqueArray(row, { minLength: 1, selector: ([text]) => text });
});

test("whatever is saved comes back bit for bit", async () => {
  const roundTrip = fc.asyncProperty(
    anyRows,
    fc.constantFrom("vec", "vec.gz"),
    async (rows, ending) => {
      const name = `saved.${ending}`;
      const vectors = Float32Array.from(rows.flatMap(([, numbers]) => numbers));
      const saved = { name, words: rows.map(([word]) => word), width: rows[0][1].length, vectors };
      await saveEmbeddings(join(scratch, name), saved);
      assert.deepEqual(await loadEmbeddings(join(scratch, name)), saved);
    },
  );
  await fc.assert(roundTrip, { seed: 1, numRuns: 100 });
});

test("numbers of every everyday size are saved exactly", async () => {
  const random = createRandom(1);
  const vectors = Float32Array.from(
    { length: 16_000 },
    (_, at) => random.normal() * 10 ** ((at % 20) - 11),
  );
  const path = join(scratch, "sizes.vec");
  await saveEmbeddings(path, { name: "sizes", words: ["w"], width: vectors.length, vectors });
  const written = readFileSync(path, "utf8").split(/\s/).slice(3, -1);
  assert.deepEqual(Float32Array.from(written, Number), vectors);
});

test("a phrase is saved with underscores, and a warning says so", async () => {
  const path = join(scratch, "phrase.vec");
  const phrase = { name: "x", words: ["new york"], width: 1, vectors: Float32Array.of(1) };
  const [, warnings] = await withWarnings(() => saveEmbeddings(path, phrase));
  assert.equal(readFileSync(path, "utf8"), "1 1\nnew_york 1\n");
  assert.match(warnings.join(), /"_".*"new york"/);
});

test("any rows come back from word2vec binary", async () => {
  const roundTrip = fc.asyncProperty(anyRows, async (rows) => {
    const { vectors } = await loadEmbeddings(file(word2vec(rows), "any.bin"));
    assert.deepEqual(
      [...vectors],
      rows.flatMap(([, numbers]) => numbers),
    );
  });
  await fc.assert(roundTrip, { seed: 1, numRuns: 100 });
});

test("the saved text is plain word2vec, and a refused or stopped save keeps the old file", async () => {
  const path = join(scratch, "kept", "out.vec");
  const good = {
    name: "x",
    words: ["=A1", "é"],
    width: 2,
    vectors: Float32Array.of(0.1, -2, 0, 1e-7),
  };
  await saveEmbeddings(path, good);
  await refuses(saveEmbeddings(path, { ...good, words: ["", "é"] }), /none in row 0/);
  await refuses(saveEmbeddings(path, { ...good, width: 3 }), /2 words × 3/);
  await refuses(
    saveEmbeddings(path, { ...good, vectors: Float32Array.of(1, 2, NaN, 4) }),
    /NaN for "é"/,
  );
  const stop = new AbortController();
  const options = { signal: stop.signal, onProgress: () => stop.abort() };
  await assert.rejects(saveEmbeddings(path, good, options), { name: "AbortError" });
  assert.equal(readFileSync(path, "utf8"), "2 2\n=A1 0.1 -2\né 0 0.0000001\n");
  assert.deepEqual(readdirSync(join(scratch, "kept")), ["out.vec"]);
});
