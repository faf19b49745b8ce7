import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { run } from "../../bench/notebooks";
import { cellsOf, EDITS } from "../../bench/notebooks/edits";
import { packageRoot } from "../../lib/core/paths";

const folder = join(packageRoot, "notebooks");

for (const edit of EDITS) {
  test(`the edit of ${edit.name} finds its cell, and its result at or below it`, async () => {
    const name = readdirSync(folder).find((file) => file.startsWith(edit.notebook))!;
    const { first, last } = await cellsOf(join(folder, name), edit);
    assert.ok(first <= last);
  });
}

test("a wrong notebook, part or checkout is refused before any run", async () => {
  await assert.rejects(run(["--notebooks", "02,99"]), /--notebooks, got "99"/);
  await assert.rejects(run(["--parts", "hot"]), /cold, warm, edits for --parts/);
  await assert.rejects(run(["--against", folder]), /Expected a checkout/);
});
