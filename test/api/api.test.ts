import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import ts from "typescript";
import { packageRoot } from "../../lib/core/paths";
import { referencePages } from "../../tools/api-reference";
import { buildReport, missingFrom, parseReport } from "../../tools/api-report";
import { readSurface } from "../../tools/public-surface";

const surface = readSurface(packageRoot);
const today = buildReport(packageRoot, surface);
const recorded = parseReport(readFileSync(join(__dirname, "report.txt"), "utf8"));

test("no export, option, field, choice or flag of the report has gone", () => {
  assert.deepEqual(missingFrom(today, recorded), []);
});

test("the report holds all that is public: run `npm run api`", () => {
  assert.deepEqual(missingFrom(recorded, today), []);
});

test("the reference is that of today's doc comments: run `npm run api`", async () => {
  for (const [name, text] of await referencePages(surface)) {
    assert.equal(readFileSync(join(packageRoot, "docs", "api", name), "utf8"), text, name);
  }
});

test("every exported function and value is there at run time, and is documented", () => {
  for (const { name: entry, exports } of surface.entries) {
    const loaded = module.require(entry);
    for (const [name, symbol] of exports) {
      if (!(symbol.flags & (ts.SymbolFlags.Function | ts.SymbolFlags.Variable))) continue;
      assert.notEqual(loaded[name], undefined, name);
      assert.ok(symbol.getDocumentationComment(surface.checker).length > 0, name);
    }
  }
});
