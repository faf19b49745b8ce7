import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as library from "../..";
import { readSavedFiles } from "./saved-files";

test("the files that release d9e1dd6 saved open, and answer as they did there", async () => {
  const folder = join(__dirname, "..", "fixtures", "release-d9e1dd6");
  const then = JSON.parse(readFileSync(join(folder, "answers.json"), "utf8"));
  const now = await readSavedFiles(library, folder);
  assert.deepEqual(Object.keys(now), Object.keys(then));
  for (const name of Object.keys(then)) {
    const check = library.checkAgreement(name, now[name], then[name]);
    assert.ok(check.agrees, String(check));
  }
});
