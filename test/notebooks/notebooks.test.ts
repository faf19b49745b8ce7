import assert from "node:assert/strict";
import { copyFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { packageRoot } from "../../lib/core/paths";
import type { Notebook } from "../../lib/kernel/notebook";
import { runNotebook } from "../../lib/kernel/runner";
import { scratchFolder } from "../workbench";

const folder = join(packageRoot, "notebooks");
const names = readdirSync(folder).filter((name) => name.endsWith(".ipynb"));
process.env.ORTHOLAB_CACHE = scratchFolder();

const outputsOf = ({ cells }: Notebook) => cells.flatMap(({ outputs = [] }) => outputs);
const showsFigure = (notebook: Notebook) =>
  outputsOf(notebook).some((output) => "data" in output && "image/png" in output.data);

describe("at the smoke preset, away from the checkout", { concurrency: 2 }, () => {
  for (const name of names) {
    test(`${name} runs and draws a figure`, async () => {
      const copy = join(scratchFolder(), name);
      copyFileSync(join(folder, name), copy);
      assert.ok(showsFigure(await runNotebook(copy, { preset: "smoke", timeoutSeconds: 300 })));
    });
  }
});

describe("as committed", () => {
  for (const name of names) {
    test(`${name} holds one whole run, with a figure and no path of a machine`, () => {
      const notebook: Notebook = JSON.parse(readFileSync(join(folder, name), "utf8"));
      const counts = notebook.cells
        .filter(({ cell_type }) => cell_type === "code")
        .map(({ execution_count }) => execution_count);
      assert.deepEqual(
        counts,
        counts.map((_, position) => position + 1),
      );
      assert.ok(showsFigure(notebook));
      for (const output of outputsOf(notebook)) {
        assert.notEqual(output.output_type, "error");
        const text = "data" in output ? output.data["text/plain"] : JSON.stringify(output);
        assert.doesNotMatch(String(text), /(?<![\w.])\/(home|Users|root|tmp|work|var)\//);
      }
    });
  }
});
