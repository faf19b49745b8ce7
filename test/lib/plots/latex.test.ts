import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { toGrid } from "../../../lib/plots/grid";
import { latexTable } from "../../../lib/plots/latex";
import { table } from "../../../lib/plots/table";
import { findProgram } from "../../../setup/programs.mjs";
import { scratchFolder } from "../../helpers";
import { AWKWARD_WORDS } from "./words";

const hasFile = (name: string) => spawnSync("kpsewhich", [name]).status === 0;
const hasTex =
  findProgram("pdftotext") && ["fontspec.sty", "luaotfload.sty", "lmodern.sty"].every(hasFile);
const skip =
  !hasTex &&
  !process.env.ORTHOLAB_REQUIRE_TEX &&
  "needs TeX: apt-get install texlive-luatex texlive-latex-recommended poppler-utils fonts-dejavu-core";

const sourceOf = (word: string) =>
  latexTable(toGrid([{ word }], { digits: 3, maxRows: 1 })).join("\n");

/** Saves the words as a table, does just what its comment says, and reads the PDF's lines. */
async function compiled(words: string[]): Promise<{ engine: string; lines: string[] }> {
  const cwd = scratchFolder();
  const rows = words.map((word) => ({ word }));
  await table(rows, { title: "α\n\\stop" }).save(join(cwd, "table.tex"));
  const saved = readFileSync(join(cwd, "table.tex"), "utf8");
  const [, engine] = /^% Compile with (\w+),/.exec(saved)!;
  const preamble = saved.match(/(?<=^% {3}).*/gm)!.join("\n");
  const body = "\\begin{document}\\thispagestyle{empty}\\input{table}\\end{document}";
  writeFileSync(join(cwd, "paper.tex"), `\\documentclass{article}\n${preamble}\n${body}\n`);
  const { status, error } = spawnSync(engine, ["-interaction=batchmode", "paper.tex"], { cwd });
  assert.ifError(error);
  const log = readFileSync(join(cwd, "paper.log"), "utf8");
  assert.equal(log.match(/^(!|Missing character).*/gm), null);
  assert.equal(status, 0);
  const text = execFileSync("pdftotext", ["-layout", "paper.pdf", "-"], { cwd, encoding: "utf8" });
  return {
    engine,
    lines: text
      .split("\n")
      .filter((line) => line.trim())
      .slice(1),
  };
}

/** A subscript comes back as a plain letter, a typed apostrophe as a curly one, and spaces vary. */
const plain = (text: string) => text.normalize("NFKC").replaceAll("’", "'").replace(/\s/g, "");

const LATIN = [
  ...AWKWARD_WORDS.filter((word) => word !== "ψυχή"),
  ...["cₑ = 10⁻⁶, cₛ", "3 × 64 ± 2", "−1 ≤ k ≥ 0", "a → b ✓", "“Größe” città†", "[1] a--b ~^_#"],
];

test("pdfLaTeX sets Latin, quotes, subscripts and symbols as they were", { skip }, async () => {
  const { engine, lines } = await compiled(LATIN);
  assert.equal(engine, "pdflatex");
  assert.deepEqual(lines.map(plain), LATIN.map(plain));
});

test("LuaLaTeX sets those beside Greek, Cyrillic and Georgian", { skip }, async () => {
  const words = [...LATIN, "ψυχή ἥλιος ς", "жизнь їжак", "თბილისი", "Tiếng Việt", "e\u0301 ✗"];
  const { engine, lines } = await compiled(words);
  assert.equal(engine, "lualatex");
  assert.deepEqual(lines.map(plain), words.map(plain));
});

test("pdfLaTeX has every character that it is named for", { skip }, async () => {
  const all = Array.from({ length: 0x2800 }, (_, code) => String.fromCharCode(code));
  const named = all.filter((one) => sourceOf(one).includes("pdflatex"));
  assert.ok(named.length > 350);
  assert.equal((await compiled(named.join("").match(/[^]{1,30}/g)!)).engine, "pdflatex");
});

test("the comment says what DejaVu Sans cannot set, and asks for no more than is needed", () => {
  assert.match(sourceOf("島 ψ ก"), /^% DejaVu Sans lacks 島 ก: name a font/m);
  assert.match(sourceOf("שלום"), /^% Right-to-left/m);
  assert.doesNotMatch(sourceOf("ψυχή"), /lacks|Right-to-left|amssymb/);
});
