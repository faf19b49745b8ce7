import assert from "node:assert/strict";
import { test } from "node:test";
import { DataFrame, merge } from "danfojs-node";
import fc from "fast-check";
import { JSDOM } from "jsdom";
import { marked } from "../../../lib/plots/marked";
import { note } from "../../../lib/plots/note";
import { toBundle, type MimeBundle } from "../../../lib/plots/outlet";
import { table } from "../../../lib/plots/table";
import { AWKWARD_WORDS } from "./words";

const parse = (value: unknown) =>
  JSDOM.fragment((toBundle(value) as MimeBundle)["text/html"] as string);
const cellsOf = (value: unknown) =>
  [...parse(value).querySelectorAll("tr")].map((row) =>
    [...row.children].map((cell) => cell.textContent),
  );

test("the plain form aligns words left and numbers right", () => {
  const rows = [
    { method: "baseline", accuracy: 0.53149, rounds: 9 },
    { method: "best", accuracy: 0.7, rounds: 12 },
  ];
  assert.deepEqual(String(table(rows, { title: "Results", digits: 2 })).split("\n"), [
    "Results",
    "method    accuracy  rounds",
    "--------  --------  ------",
    "baseline      0.53       9",
    "best          0.70      12",
  ]);
});

test("a tiny number is not shown as zero, NaN is shown, and a missing value is blank", () => {
  const rows = [{ p: 0.00002 }, { p: NaN }, { q: "x" }];
  assert.deepEqual(cellsOf(table(rows)), [
    ["p", "q"],
    ["2.0e-5", ""],
    ["NaN", ""],
    ["", "x"],
  ]);
});

test("awkward words stay literal as cells, headings, titles and notes", () => {
  const row = new Map(AWKWARD_WORDS.map((word) => [word, word]));
  assert.deepEqual(cellsOf(table([row])), [AWKWARD_WORDS, AWKWARD_WORDS]);
  for (const word of AWKWARD_WORDS) {
    assert.deepEqual(cellsOf(table([{ [word]: word }])), [[word], [word]]);
    assert.equal(parse(table([], { title: word })).textContent, `${word}No rows.`);
    assert.equal(parse(note(word)).textContent, word);
  }
});

test("any printable text comes back from the HTML as it went in", () => {
  const comesBack = (word: string) => assert.equal(cellsOf(table([{ word }]))[1][0], word);
  fc.assert(fc.property(fc.string(), comesBack), { seed: 1 });
});

test("tables and notes are marked so that MathJax passes over them", () => {
  for (const value of [table([{ word: "$x$" }]), note("$x$")]) {
    assert.ok(parse(value).firstElementChild?.classList.contains("mathjax_ignore"));
  }
});

test("a million rows give a small table that says what it left out", () => {
  const text = String(table(new Array(1_000_000).fill({ word: "a".repeat(10_000) })));
  assert.match(text, /The first 100 of 1,000,000 rows\.$/);
  assert.ok(text.length < 40_000);
});

test("a danfo DataFrame draws as a table, with its index if that is named", () => {
  const rows = [
    { word: "<b>", count: 3 },
    { word: "cat", count: 40 },
  ];
  assert.deepEqual(cellsOf(new DataFrame(rows)), [
    ["word", "count"],
    ["<b>", "3"],
    ["cat", "40"],
  ]);
  assert.deepEqual(cellsOf(new DataFrame(rows, { index: ["a", "b"] }))[2], ["b", "cat", "40"]);
  const byCount = new DataFrame(rows).setIndex({ column: "count", drop: true });
  assert.deepEqual(cellsOf(table(byCount, { index: true }))[2], ["40", "cat"]);
});

test("what danfo groups, joins and counts draws as a table, without float32's noise", () => {
  const runs = new DataFrame([10, 10, 100].map((k, seed) => ({ k, share: (seed + 1) / 10 })));
  const means = runs.groupby(["k"]).col(["share"]).mean();
  const right = new DataFrame([{ k: 10, paper: 0.5 }]);
  assert.deepEqual(cellsOf(merge({ left: means, right, on: ["k"], how: "left" })).slice(1), [
    ["10", "0.150", "0.5"],
    ["100", "0.300", "NaN"],
  ]);
  assert.deepEqual(cellsOf(runs.column("k").valueCounts()), [
    ["", "value"],
    ["10", "2"],
    ["100", "1"],
  ]);
  const tripled = runs.loc({ columns: ["share"] }).mul(3);
  assert.notEqual(tripled.iat(0, 0), 0.3);
  assert.deepEqual(cellsOf(table(tripled, { digits: 10 })).flat(), ["share", "0.3", "0.6", "0.9"]);
});

test("what is not a list of rows is refused by name", () => {
  assert.throws(
    () => table({ a: 1 } as never),
    /expected an array of objects or a DataFrame, got \{ a: 1 \}/,
  );
  assert.throws(() => table([3] as never), /expected an object as row 0, got 3/);
  assert.throws(() => table([], { digits: -1 }), /option "digits"/);
});

test("a marked cell has its colour and link, and its text stays text", () => {
  const verdict = [marked("<b>holds", { colour: "green" }), " for <i>German"];
  const shown = table([{ verdict, where: marked("04", { link: '04.ipynb#"Top:"' }) }]);
  assert.deepEqual(cellsOf(shown)[1], ["<b>holds for <i>German", "04"]);
  assert.match(String(shown), /<b>holds for <i>German +04/);
  assert.match(parse(shown).querySelector("span")!.getAttribute("style")!, /background-color/);
  assert.equal(parse(shown).querySelector("a")!.getAttribute("href"), '04.ipynb#"Top:"');
  assert.throws(() => marked("x", { link: "mailto:a" }), /a web address or a path/);
});
