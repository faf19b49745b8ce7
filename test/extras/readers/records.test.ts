import assert from "node:assert/strict";
import { test } from "node:test";
import { stringify } from "csv-stringify/sync";
import fc from "fast-check";
import { tableRows } from "../../../extras/readers/cells";
import { loadWords } from "../../../extras/readers/load-words";
import { readRecords } from "../../../extras/readers/records";
import { textRecords } from "../../../extras/readers/text-records";
import { file, refuses } from "../../lib/io/scratch";

async function texts(
  content: string | Buffer,
  name?: string,
  encoding?: string,
): Promise<string[]> {
  const [path, found] = [file(content, name), [] as string[]];
  await readRecords(path, { encoding }, 1e7, (lines) =>
    textRecords(path, lines, (text, line) => found.push(`${line}:${text}`)),
  );
  return found;
}

async function rows(content: string, separator: string): Promise<string[][]> {
  const found: string[][] = [];
  await readRecords(file(content), {}, 1e6, () => tableRows(separator, (row) => found.push(row)));
  return found;
}

test("a byte order mark says the encoding, whatever the option says", async () => {
  const text = "\ufeffκαλά\r\n𐐨";
  const marked = [
    Buffer.from(text),
    Buffer.from(text, "utf16le"),
    Buffer.from(text, "utf16le").swap16(),
  ];
  for (const bytes of marked) {
    for (const encoding of [undefined, "windows-1252"]) {
      assert.deepEqual(await texts(bytes, "a.txt", encoding), ["1:καλά", "2:𐐨"]);
    }
  }
  await refuses(texts(Buffer.from("\ufeffa\nb\ud800c", "utf16le")), /line 2: .*not utf-16le/);
});

test("a lone CR is a space among lines that end in LF or CRLF, and else ends a line", async () => {
  for (const end of ["\n", "\r\n"]) {
    assert.deepEqual(await texts(`a\rb${end}${end}c\rd\re`), ["1:a b", "2:", "3:c d e"]);
  }
  assert.deepEqual(await texts("a\r\rb"), ["1:a", "2:", "3:b"]);
  assert.deepEqual(await texts("a\rb\rc\rd\re\n"), ["1:a", "2:b", "3:c", "4:d", "5:e"]);
});

test("JSON Lines give a text for each record, empty or not", async () => {
  const json = '{"text": null}\n\n{"text": "\\u03b1"}\n{"text": ""}\n';
  assert.deepEqual(await texts(json), ["1:", "3:α", "4:"]);
  assert.deepEqual(await texts('"\\u03b1"\n\n"b"\n', "a.jsonl"), ["1:α", "3:b"]);
  await refuses(texts('"a"\nb\n', "a.jsonl"), /line 2: the file is JSON/);
  assert.deepEqual(await texts('"Go."\nHe went.'), ['1:"Go."', "2:He went."]);
});

test("a treebank gives a text for each sentence, or a message where its fields are unclear", async () => {
  const token = (start: string): string => `${start} x NOUN NN _ 0 root _ _\n`;
  const treebank = `# one\n${token("1 Oaks")}${token("2 grow")}\n${token("1 Elms")}`;
  assert.deepEqual(await texts(treebank), ["2:Oaks grow", "5:Elms"]);
  await refuses(texts(treebank + token("2 New York")), /line 6: .*tabs/);
});

test("any cells come back from what a CSV writer makes of them, with a space for a break", async () => {
  const cell = fc.stringMatching(/^x[a ,;"\n]{0,6}x$/);
  const table = fc.array(fc.tuple(cell, cell), { minLength: 1, maxLength: 5 });
  const property = fc.asyncProperty(table, fc.constantFrom(..."\t,;"), async (cells, delimiter) => {
    const expected = cells.map((row) => row.map((text) => text.replaceAll("\n", " ")));
    assert.deepEqual(await rows(stringify(cells, { delimiter }), delimiter), expected);
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

test("speech whose quotes open in one cell and close in another keeps its rows", async () => {
  const speech = [
    ['"Come in.', 'Herein."'],
    ["Sit.", '"Setz dich.'],
    ["Now.", 'Jetzt."'],
    ['"Yes," he said.', '"Ja'],
  ];
  for (const separator of ["\t", "|||"]) {
    const text = speech.map((row) => row.join(separator)).join("\n");
    assert.deepEqual(await rows(text, separator), speech);
  }
});

test("a word list keeps its entries, in their ordinary spelling", async () => {
  const expected = ["Kim, Ana", "ロンドン", "خانه\u200cها"];
  for (const [name, text] of [
    ["a.txt", " Kim, Ana\t\n\nﾛﾝﾄﾞﾝ\n\u200fخانه\u200cها\u061c"],
    ["a.csv", "Kim, Ana;;\nロンドン;;\n;;\nخانه\u200cها;;"],
    ["a.csv", '"Kim,\nAna"\nロンドン\nخانه\u200cها'],
    ["a.csv", "sep=;\n# Exported today\nKim,\xa0Ana;\nロンドン\nخانه\u200cها"],
    ["a.txt", ["```text", ...expected, "```"].join("\n")],
    ["a.jsonl", expected.map((word) => JSON.stringify(word)).join("\n")],
  ]) {
    assert.deepEqual(await loadWords(file(text, name)), expected);
  }
});
