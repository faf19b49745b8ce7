import fs from "node:fs";
import type { TestContext } from "node:test";

/** Loads a module anew, while the cache reads its file as if it had been edited. */
export function loadEdited<Module>(t: TestContext, path: string): Module {
  const read = fs.readFileSync;
  const { mock } = t.mock.method(fs, "readFileSync", (file: string, encoding?: BufferEncoding) =>
    file === path && !encoding ? Buffer.from("edited") : read(file, encoding),
  );
  const original = require.cache[path];
  delete require.cache[path];
  try {
    return module.require(path);
  } finally {
    mock.restore();
    require.cache[path] = original;
  }
}
