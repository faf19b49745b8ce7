import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { parse } from "csv-parse/sync";
import { JSDOM } from "jsdom";
import { marked } from "marked";
import { heatmap, table } from "../../../entries/notebook";
import { scratchFolder } from "../../helpers";

const folder = scratchFolder();
const words = [
  "007",
  "a|b",
  "a\\|b",
  "*x*",
  "_y_",
  "<b>",
  "&amp;",
  "$x$",
  "[a](b)",
  "`c`",
  "~~d~~",
];
words.push("www.example.org", "http://example.org", "a@example.org", 'say "x", y', "ἥλιος");

async function saved(name: string, thing: { save(path: string): Promise<void> }) {
  await thing.save(join(folder, name));
  return readFileSync(join(folder, name), name.endsWith(".pdf") ? "latin1" : "utf8");
}

test("CSV keeps every row, character and digit, and no text runs as a formula", async () => {
  const rows = [...words, "x".repeat(500), "a\nb", "=A1", "-1"].map((word) => ({
    word,
    n: -1 / 3,
  }));
  const read = parse(await saved("a.csv", table(rows, { maxRows: 2 })), { bom: true });
  const cells = rows.map(({ word, n }) => [word.replace(/^[=-]/, "'$&"), String(n)]);
  assert.deepEqual(read, [["word", "n"], ...cells]);
});

test("CSV has bare numbers, even negative ones and beside text, and an empty cell for a gap", async () => {
  const rows = [
    { method: "ours", gain: -1.25, words: 20_000 },
    { method: "paper", gain: "none" },
  ];
  const lines = (await saved("b.csv", table(rows))).trim().split("\n");
  assert.deepEqual(lines.slice(1), ['"ours",-1.25,20000', '"paper","none",']);
});

test("a Markdown renderer shows each cell's text as it was, with no markup", async () => {
  const rows = words.map((word) => ({ "<i>|": word, n: 1 / 3 }));
  const html = await marked(await saved("a.md", table(rows, { digits: 2, title: "*t*" })));
  const { document } = new JSDOM(html).window;
  const texts = (selector: string) =>
    [...document.querySelectorAll(selector)].map(({ textContent }) => textContent);
  assert.deepEqual(texts("strong, th"), ["*t*", "<i>|", "n"]);
  assert.deepEqual(
    texts("td"),
    words.flatMap((word) => [word, "0.33"]),
  );
  assert.deepEqual(texts("td *"), []);
});

test("LaTeX gets no command, comment, column or ligature from a cell", async () => {
  const rows = ["\\input{x}", "5% & #1_a", "[1]", "a---b", "$^~", "a\nb"].map((word) => ({ word }));
  const lines = (await saved("a.tex", table(rows))).split("\n");
  assert.deepEqual(lines.slice(-9, -3), [
    "\\textbackslash{}input\\{x\\} \\\\",
    "5\\% \\& \\#1\\_a \\\\",
    "{[}1] \\\\",
    "a-\\kern0pt{}-\\kern0pt{}-b \\\\",
    "\\$\\textasciicircum{}\\textasciitilde{} \\\\",
    "a b \\\\",
  ]);
});

test("another ending is refused", async () => {
  await assert.rejects(table([{ a: 1 }]).save(join(folder, "a.xlsx")), /\.csv, \.md or \.tex/);
});

test("a figure's PDF is one page of shapes and embedded text, with no picture", async () => {
  const figure = heatmap({ rows: ["a", "<b>"], columns: ["α"], values: [[1], [0]] });
  const pdf = await saved("a.pdf", figure);
  assert.match(pdf, /^%PDF/);
  assert.match(pdf, /\/Count 1\n/);
  assert.match(pdf, /DejaVuSans/);
  assert.doesNotMatch(pdf, /\/Subtype \/Image/);
});
