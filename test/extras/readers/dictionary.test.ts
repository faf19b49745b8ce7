import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { stringify } from "csv-stringify/sync";
import fc from "fast-check";
import { loadDictionary } from "../../../extras/readers/load-dictionary";
import { file, refuses, withWarnings } from "../../lib/io/scratch";

const PAIRS = [
  ["bear", "bär"],
  ["bear", "tragen"],
  ["007", "007"],
  ["null", "__proto__"],
];
const joined = (separator: string, ending = "\n"): string =>
  PAIRS.map((pair) => pair.join(separator) + ending).join("");
const read = (content: string | Uint8Array) => withWarnings(() => loadDictionary(file(content)));

const sameAsClean: Record<string, string | Uint8Array> = {
  tabs: joined("\t"),
  spaces: joined(" "),
  "aligned spaces": joined("    ", "  \n"),
  commas: joined(","),
  "commas and spaces": joined(", "),
  semicolons: joined(";"),
  "an empty first column": PAIRS.map((pair) => `,${pair}\n`).join(""),
  "row numbers": PAIRS.map((pair, row) => `${row},${pair}\n`).join(""),
  "doubled tabs": joined("\t\t"),
  "tabs mixed with spaces": joined("\t").replace("007\t", "007 "),
  "quoted cells": stringify(PAIRS, { quoted: true }),
  "quoted cells between tabs": stringify(PAIRS, { quoted: true, delimiter: "\t" }),
  "a byte order mark and CRLF": `\ufeff${joined("\t", "\r\n")}`,
  "bare carriage returns": joined("\t", "\r"),
  "blank lines and no final newline": `\n${joined(" ", "\n\n").trimEnd()}`,
  "a spreadsheet's empty cells": `${joined(";", ";;\n")};;;\n;;;\n`,
  headings: `source\ttarget\n${joined("\t")}`,
  "headings between spaces": `Source Target Score\n${joined(" ", " 0.5\n")}`,
  "headings in another order": stringify([
    ["", "target", "source"],
    ...PAIRS.map(([s, t], n) => [n, t, s]),
  ]),
  scores: joined("\t", "\t-1e-3\n"),
  "scores with a decimal comma": joined(";", ";0,5\n"),
  "scores with a decimal comma between spaces": joined(" ", " 0,5\n"),
  "decomposed accents": joined("\t").normalize("NFD"),
  "repeated pairs": joined("\t").repeat(2),
  gzip: gzipSync(joined("\t")),
};
for (const [form, content] of Object.entries(sameAsClean)) {
  test(`dictionary: ${form} gives the clean pairs, with no warning`, async () => {
    assert.deepEqual(await read(content), [PAIRS, []]);
  });
}

const titled: Record<string, string> = {
  "a title over tabs": `My words\n\n${joined("\t")}`,
  "a title over spaces": `English to German, 2024\n${joined(" ")}`,
  "a title from a spreadsheet": `My words,\nsource,target\n${joined(",")}`,
  "languages as headings": `English;German\n${joined(";")}`,
  "language codes as headings": `en\tde\n${joined("\t")}`,
  "unknown headings over scores": `left,right,p\n${joined(",", ",0.5\n")}`,
};
for (const [form, content] of Object.entries(titled)) {
  test(`dictionary: ${form} is left out, and a warning says so`, async () => {
    const [pairs, warnings] = await read(content);
    assert.deepEqual(pairs, PAIRS);
    assert.match(warnings.join(), /title or headings: 1 .*line 1/);
  });
}

test("multi-word entries are kept between tabs, and counted", async () => {
  const [pairs, warnings] = await read("ice cream\tEis\ncat\tKatze\n");
  assert.deepEqual(pairs[0], ["ice cream", "Eis"]);
  assert.match(warnings.join(), /multi-word.*: 1 /);
});

test("multi-word entries between spaces are ambiguous, and refused", async () => {
  await refuses(read("cat Katze\nice cream Eis\ndog Hund\n"), /line 2.*put a tab/);
  await refuses(read("source target\nice cream Eis\n"), /line 2.*put a tab/);
});

test("a line with no translation, or with more columns, is counted", async () => {
  const [pairs, warnings] = await read("a\tb\nlonely\t\nc\td\te\n");
  assert.equal(pairs.length, 2);
  assert.match(warnings.join(), /no pair: 1 .*line 2.*past the pair.*line 3/);
});

test("a quoted cell may span lines, and a quote that never closes gets a warning", async () => {
  const [pairs] = await read('cat\tKatze\nriver\t"Fluss,\nStrom"\n');
  assert.deepEqual(
    pairs.map(([, target]) => target),
    ["Katze", "Fluss", "Strom"],
  );
  const [, warnings] = await read('cat\tKatze\nriver\t"Fluss\ndog\tHund\n');
  assert.match(warnings.join(), /unclosed quote.*line 2/);
});

test("entries are kept in their ordinary spelling, and compared without the ways of typing it", async () => {
  const text =
    "\u200fsource\ttarget\n\ufb01sh\t\u200fسمك\u200f\nwater\tl’eau\nwater\tl'eau\nhouses\tخانه\u200cها";
  const pairs = [
    ["fish", "سمك"],
    ["water", "l’eau"],
    ["houses", "خانه\u200cها"],
  ];
  assert.deepEqual(await read(text), [pairs, []]);
});

test("words with scores and no translations get a warning that says so", async () => {
  const [, warnings] = await read("word\tscore\nbär\t0.5\ncafé\t0.25\n");
  assert.match(warnings.join(), /most targets are numbers.*"bär 0.5"/);
});

test("punctuation and odd spaces are words, and letter case is kept", async () => {
  const pairs = [
    ['"', '"'],
    [",", ";"],
    ["\xa0", "a\u2028b"],
    ["<b>", "=A1"],
    ["Haus", 'say"'],
  ];
  for (const separator of ["\t", " "]) {
    assert.deepEqual(await read(pairs.map((pair) => pair.join(separator)).join("\n")), [pairs, []]);
  }
});

test("a dictionary that is not UTF-8 needs the encoding option", async () => {
  for (const [bytes, encoding] of [
    ["latin1", "windows-1252"],
    ["utf16le", "utf-16le"],
  ] as const) {
    const path = file(Buffer.from(joined("\t"), bytes));
    await refuses(loadDictionary(path), /"encoding" option/);
    assert.deepEqual(await loadDictionary(path, { encoding }), PAIRS);
  }
});

test("a file with no pairs, an endless line or a wrong part gets a message", async () => {
  await refuses(read(""), /an empty file/);
  await refuses(read("cat\ndog\n"), /expected lines of a source word.*"cat"/);
  await refuses(read("a".repeat(2_000_000)), /longer than the limit/);
  await refuses(loadDictionary("en-de"), /"dev" or "test"/);
  await refuses(loadDictionary("en-de", "train" as "dev"), /got "train"/);
  await refuses(loadDictionary(file("a b"), "test"), /Only a named dictionary/);
});

test("any pairs come back from what a CSV writer makes of them", async () => {
  const word = fc
    .string({ unit: fc.constantFrom(...'abλ𐐨",;7\xa0'), minLength: 1 })
    .map((w) => `x${w}`);
  const anyPairs = fc.uniqueArray(fc.tuple(word, word), {
    minLength: 1,
    selector: (p) => p.join("\n"),
  });
  const property = fc.asyncProperty(
    anyPairs,
    fc.constantFrom(..."\t,;"),
    async (pairs, delimiter) => {
      const [found] = await read(stringify([["source", "target"], ...pairs], { delimiter }));
      assert.deepEqual(
        found,
        pairs.map((pair) => [...pair]),
      );
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 150 });
});
