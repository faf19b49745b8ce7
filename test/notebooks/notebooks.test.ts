import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { scratchFolder } from "../helpers";
import {
  disagreements,
  names,
  outputsOf,
  readCommitted,
  runAtSmoke,
  runnerWithoutExtras,
  showsFigure,
  sourceOf,
  tweaksOf,
} from "./notebooks";

process.env.ORTHOLAB_CACHE = scratchFolder();

describe("at the smoke preset, away from the checkout", { concurrency: 2 }, () => {
  const withoutExtras = runnerWithoutExtras();
  for (const name of names) {
    const isOfAPaper = /^(0[1-9]|10)b?-/.test(name);
    const where = isOfAPaper ? "with extras/ out of reach, " : "";
    test(`${where}${name} draws a figure, agrees with the library, and its tweaks run`, async () => {
      const notebook = readCommitted(name);
      const ran = await runAtSmoke(
        notebook,
        tweaksOf(notebook),
        isOfAPaper ? withoutExtras : undefined,
      );
      const unedited = { ...ran, cells: ran.cells.slice(0, notebook.cells.length) };
      assert.ok(showsFigure(unedited));
      assert.deepEqual(disagreements(unedited), []);
      const printed = outputsOf(unedited).map((output) => ("text" in output ? output.text : ""));
      assert.doesNotMatch(printed.flat().join(""), /Not cached/);
    });
  }
});

describe("as written", () => {
  for (const name of names) {
    test(`${name} has lines that fit a screen, takes sizes from presets, and has tweaks`, () => {
      const notebook = readCommitted(name);
      for (const cell of notebook.cells.filter(({ cell_type }) => cell_type === "code")) {
        const source = sourceOf(cell);
        const lines = source.split("\n");
        assert.ok(Math.max(...lines.map((line) => [...line].length)) <= 100, source);
        assert.doesNotMatch(source, /smoke/);
      }
      assert.ok(tweaksOf(notebook).length >= 2);
    });
  }
});

describe("as committed", () => {
  for (const name of names) {
    test(`${name} holds one whole run, with a figure and no path of a machine`, () => {
      const notebook = readCommitted(name);
      const counts = notebook.cells
        .filter(({ cell_type }) => cell_type === "code")
        .map(({ execution_count }) => execution_count);
      assert.deepEqual(
        counts,
        counts.map((_, position) => position + 1),
      );
      assert.ok(showsFigure(notebook));
      assert.deepEqual(disagreements(notebook), []);
      for (const output of outputsOf(notebook)) {
        assert.notEqual(output.output_type, "error");
        const text = "data" in output ? output.data["text/plain"] : JSON.stringify(output);
        assert.doesNotMatch(String(text), /(?<![\w.])\/(home|Users|root|tmp|work|var)\//);
      }
    });
  }
});
