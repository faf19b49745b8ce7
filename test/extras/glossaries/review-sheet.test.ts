import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { parse } from "csv-parse/sync";
import { stringify } from "csv-stringify/sync";
import { loadCorrections } from "../../../extras/glossaries/load-corrections";
import { REVIEW_FORM, saveReviewSheet } from "../../../extras/glossaries/review-sheet";
import { induceFromParallel } from "../../../extras/parallel/induce-from-parallel";
import { loadParallel } from "../../../extras/parallel/load-parallel";
import { setHost } from "../../../lib/core/host";
import { checkOutput } from "../../../lib/core/outputs";
import { scratchFolder } from "../../helpers";

setHost({ onWarning() {} });
const folder = scratchFolder();
const HEADINGS = "source,target,right (y/n),correction,confidence,alternatives";

let count = 0;
function save(text: string, encoding: BufferEncoding = "utf8"): string {
  const path = join(folder, `${count++}.csv`);
  writeFileSync(path, text, encoding);
  return path;
}
const read = (...lines: string[]) => loadCorrections(save(lines.join("\r\n")));

const mapping = loadParallel(save("dog\tσκύλος\ncat\tγάτα\nfish\tψάρι\n")).then((text) =>
  induceFromParallel(text, { corrections: { accepted: [["fish", "ψάρι"]] }, cache: false }),
);

async function newSheet(): Promise<{ path: string; text: string; rows: string[][] }> {
  const path = save("");
  await saveReviewSheet(path, await mapping, { words: ["=cmd()", "dog", "cat", "fish"] });
  const text = readFileSync(path, "utf16le");
  return { path, text, rows: parse(text.slice(1), { delimiter: "\t" }) };
}

test("a sheet is UTF-16 with tabs, lists unchecked words, and holds no formula", async () => {
  const { text, rows } = await newSheet();
  assert.equal(text[0], "\ufeff");
  assert.deepEqual(rows.map(([word]) => word).sort(), ["'=cmd()", "cat", "dog", "source"]);
});

test("an edited sheet is never replaced, not even in a copy with only a target changed", async () => {
  const { path, text } = await newSheet();
  await saveReviewSheet(path, await mapping);
  await checkOutput(save(text, "utf16le"), REVIEW_FORM);
  for (const edited of [
    text.replace('"dog"\t"σκύλος"', '"dog"\t"σκυλί"'),
    text.replace("\t\t\t", '\t"y"\t\t'),
    text.replace(/\n$/, "\ta note\n"),
  ]) {
    writeFileSync(path, edited, "utf16le");
    copyFileSync(path, `${path}.copy`);
    for (const name of [path, `${path}.copy`]) {
      await assert.rejects(saveReviewSheet(name, await mapping), /would be lost/);
      assert.equal(readFileSync(name, "utf16le"), edited);
    }
  }
});

test("a sheet with commas and six columns makes way only while it has no answer", async () => {
  const text = `\ufeff"${HEADINGS.replaceAll(",", '","')}"\n"be","im",,,0.25,"sein | ist"\n"x",,,,,""\n`;
  const path = save(text);
  await saveReviewSheet(path, await mapping);
  assert.equal(readFileSync(path.replace(".csv", ".old.csv"), "utf8"), text);
  const answered = save(text.replace(",,,", ",n,sein,"));
  await assert.rejects(saveReviewSheet(answered, await mapping), /would be lost/);
  assert.deepEqual(await loadCorrections(answered), {
    accepted: [["be", "sein"]],
    rejected: [["be", "im"]],
  });
});

test("our sheet reads back in each form that a spreadsheet saves, with a target typed over", async () => {
  const { rows } = await newSheet();
  rows.find(([word]) => word === "cat")![2] = "y";
  rows.find(([word]) => word === "dog")![1] = "σκυλί";
  rows.sort(([a], [b]) => a.localeCompare(b));
  for (const delimiter of ["\t", ";", ","]) {
    for (const encoding of ["utf8", "utf16le"] as const) {
      const text = stringify(rows, { delimiter, record_delimiter: "windows" });
      assert.deepEqual(await loadCorrections(save(`\ufeff${text}`, encoding)), {
        accepted: [
          ["cat", "γάτα"],
          ["dog", "σκυλί"],
        ],
        rejected: [["dog", "σκύλος"]],
      });
    }
  }
});

test("a sheet reads the same with commas, semicolons or tabs, moved columns and a title", async () => {
  const rows = [
    ["note", "Source", "target", "right (y/n)", "correction"],
    ["", "river", "fluss", "Y", ""],
    ["", "TRUE", "wahr", "yes ", ""],
    ["", "bank", "geld", "", "ufer | bank"],
    ["", "'-ing", "ding", "n", ""],
    ["unsure", "stone", "stein", "", ""],
    ["", "", "", "", ""],
  ];
  for (const delimiter of [",", ";", "\t"]) {
    assert.deepEqual(await read("\ufeffMy glossary", ...rows.map((row) => row.join(delimiter))), {
      accepted: [
        ["river", "fluss"],
        ["true", "wahr"],
        ["bank", "ufer"],
        ["bank", "bank"],
      ],
      rejected: [
        ["bank", "geld"],
        ["-ing", "ding"],
      ],
    });
  }
});

test("an added column is not taken for ours because its heading starts alike", async () => {
  const added = "source frequency,source (id),target POS,right away,corrections made";
  const { accepted } = await read(`${added},${HEADINGS}`, "12,3,ADP,no,0,for,für,y,,,");
  assert.deepEqual(accepted, [["for", "für"]]);
  await assert.rejects(read(`source,${HEADINGS}`, "a,b,c,y"), /2 columns headed "source"/);
});

test("answers count above the headings too, however far a sort has moved those", async () => {
  const above = Array.from({ length: 30 }, (_, n) => `a${n},b${n},y,,,`);
  const { accepted, rejected } = await read(...above, "c,d,,e,,", HEADINGS, "t,u,n,,,", HEADINGS);
  assert.deepEqual([accepted!.length, rejected!.join(" ")], [31, "c,d t,u"]);
});

test("words that were lost in saving are refused, and a question is not", async () => {
  for (const row of ["law,?????,y", "just,w?a?nie,y", "self,si?,y", "?,water,n", "of,x,n,____"]) {
    await assert.rejects(read(HEADINGS, row), /row 2: the letters of .* were lost in saving/);
  }
  await assert.rejects(read(HEADINGS, "ing,x,n,#NAME?"), /formula/);
  const { accepted } = await read(HEADINGS, "?,?,y", "howdy,x,n,wie geht's?", "law,???,");
  assert.equal(accepted!.join(" "), "?,? howdy,wie geht's?");
});

test("a file of pairs is accepted as it is, also from a pipe", async () => {
  const pipe = join(folder, "pipe");
  execFileSync("mkfifo", [pipe]);
  const [{ accepted }] = await Promise.all([loadCorrections(pipe), writeFile(pipe, "dog\tHund\n")]);
  assert.deepEqual(accepted, [["dog", "Hund"]]);
});

test("an unknown mark, and a sheet without our headings, get a message", async () => {
  await assert.rejects(read(HEADINGS, "a,b,x,"), /row 2: expected y, n/);
  for (const lines of [["Quelle,Ziel,ok?,besser", "be,im,n,sein"], ["be,im,,sein,0.25,ist"]]) {
    await assert.rejects(read(...lines), /should keep the headings/);
  }
});

test("a target counts when it is typed into an empty cell, or over in case alone", async () => {
  const rows = [
    "zebra,Zebra,,,,,",
    "house,Haus,,,0.5,,haus",
    "a,b,n,,,,",
    "c,d,,,0.5,,",
    "e,,,,,,",
  ];
  const { accepted, rejected } = await read(`${HEADINGS},suggested`, ...rows);
  assert.deepEqual([accepted!.join(" "), rejected!.join(" ")], ["zebra,Zebra house,Haus", "a,b"]);
  assert.deepEqual((await read(HEADINGS, "zebra,Zebra,,,,")).accepted, []);
});

test("marks and underscores are words, a list is split, and a spreadsheet's date is no answer", async () => {
  const rows = ["a__b,c,y", "?,¿,y", "true,WAHR,y", 'river,x,n,"fleuve, rivière"', "march,1-Mar,n"];
  const { accepted } = await read(HEADINGS, ...rows, "triple,3-fach,y");
  assert.equal(
    accepted!.join(" "),
    "a__b,c ?,¿ true,wahr river,fleuve river,rivière triple,3-fach",
  );
  for (const date of ["01. Mrz", "1-Mar", "01-mars"]) {
    await assert.rejects(read(HEADINGS, `march,${date},y`), /row 2: .* for a date/);
  }
  for (const row of ["in,?,y", "in,?,n,?", "???,????,y"]) {
    await assert.rejects(read(HEADINGS, row), /lost in saving/);
  }
});
