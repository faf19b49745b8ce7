import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as library from "../..";
import { readSavedFiles } from "./saved-files";

for (const release of ["d9e1dd6", "68249b4"]) {
  test(`the files that release ${release} saved open, and answer as they did there`, async () => {
    const folder = join(__dirname, "..", "fixtures", `release-${release}`);
    const then = JSON.parse(readFileSync(join(folder, "answers.json"), "utf8"));
    const now = await readSavedFiles(library, folder);
    assert.deepEqual(Object.keys(now).sort(), Object.keys(then).sort());
    for (const name of Object.keys(then)) {
      const check = library.checkAgreement(name, now[name], then[name]);
      assert.ok(check.agrees, String(check));
    }
  });
}
