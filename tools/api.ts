// npm run api: brings docs/api/ and the API report up to date. It adds names, and never drops one.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "../lib/core/paths";
import { referencePages } from "./api-reference";
import { readSurface } from "./public-surface";

async function main(): Promise<void> {
  const surface = readSurface(packageRoot);
  for (const [name, text] of await referencePages(surface)) {
    writeFileSync(join(packageRoot, "docs", "api", name), text);
  }
}

void main();
