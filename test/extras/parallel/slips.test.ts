import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { loadParallel } from "../../../entries/io";
import { locate } from "../../../extras/readers/locate";
import { createRandom } from "../../../lib/core/random";
import { warningsOf } from "../../lib/words/languages";
import { file, pairsOf, sources, targets, text } from "./texts";

async function read(a: string[], b: string[]): Promise<{ pairs: string[]; warnings: string }> {
  let pairs: string[] = [];
  const warnings = await warningsOf(async () => {
    pairs = pairsOf(await loadParallel([file("c.txt", a), file("d.txt", b)]));
  });
  return { pairs, warnings };
}

/** Each side loses so many lines, after so many. */
const slips: Record<string, { source: number; target: number; lost: number }> = {
  "halfway, to the end": { source: 399, target: 200, lost: 1 },
  "from the first line": { source: 0, target: 399, lost: 1 },
  "near the end": { source: 385, target: 399, lost: 1 },
  "by several lines, early": { source: 30, target: 393, lost: 7 },
  "and back again": { source: 100, target: 120, lost: 1 },
};
for (const [name, { source, target, lost }] of Object.entries(slips)) {
  test(`a slip ${name} is named and mended`, async () => {
    const sound = pairsOf(await text);
    const { pairs, warnings } = await read(
      sources.toSpliced(source, lost),
      targets.toSpliced(target, lost),
    );
    assert.match(warnings, new RegExp(`part at line ${Math.min(source, target) + 1}:`));
    const isKept = (n: number) => [source, target].every((at) => n < at || n >= at + lost);
    assert.deepEqual(
      pairs,
      sound.filter((_, n) => isKept(n)),
    );
  });
}

test("of several slips the longest is named first", async () => {
  const { warnings } = await read(
    sources.toSpliced(399, 1).toSpliced(50, 1),
    targets.toSpliced(200, 1).toSpliced(70, 1),
  );
  assert.match(warnings, /part at line 200:.*also shift at line 51, 70\./);
});

test("lines that slip too far to follow are named and left out", async () => {
  const { pairs, warnings } = await read(sources.slice(0, 320), targets.toSpliced(200, 80));
  assert.match(warnings, /part at line 20[01]\b/);
  const sound = new Set(pairsOf(await text));
  assert.ok(pairs.length >= 199 && pairs.filter((pair) => !sound.has(pair)).length <= 1);
});

test("unequal line counts are both named, with the line where they part", async () => {
  await assert.rejects(
    read(sources, targets.toSpliced(150, 3)),
    /has 400 lines and .* has 397.*part at line 151: after that, line 154 .* with line 151/,
  );
});

const udhr = (code: string): string[] =>
  `${gunzipSync(readFileSync(locate("text", `${code}-udhr`)))}`.trim().split("\n");

test("a slip is found in a real text of 59 lines, across scripts", async () => {
  const { warnings } = await read(udhr("en").slice(0, -1), udhr("el").toSpliced(29, 1));
  assert.match(warnings, /part at line (29|30):/);
});

test("sound texts are left as they are, even if freely translated", async () => {
  const random = createRandom(3);
  const free = udhr("de").map((line) =>
    line
      .split(" ")
      .filter((_, at) => at === 0 || random.uniform() < 0.5)
      .join(" "),
  );
  for (const translation of [udhr("de"), udhr("el"), free]) {
    const { pairs, warnings } = await read(udhr("en"), translation);
    assert.deepEqual([pairs.length, warnings], [59, ""]);
  }
});

test("a text that repeats itself fits at every shift, and keeps its own order", async () => {
  for (const times of [2, 4, 5, 40]) {
    const repeated = (words: string): string[] => Array(times).fill(words.split(" ")).flat();
    const { pairs, warnings } = await read(repeated("dog cat fish"), repeated("σκύλος γάτα ψάρι"));
    assert.deepEqual([pairs[0], pairs.length, warnings], ["dog = σκύλος", 3 * times, ""]);
  }
});
