// npm run api: brings docs/api/ and the API report up to date. It adds names, and never drops one.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "../lib/core/paths";
import { referencePages } from "./api-reference";
import { buildReport, formatReport, missingFrom, parseReport } from "./api-report";
import { readSurface } from "./public-surface";

async function main(): Promise<void> {
  const surface = readSurface(packageRoot);
  const report = buildReport(packageRoot, surface);
  const path = join(packageRoot, "test", "api", "report.txt");
  const removed = missingFrom(report, parseReport(readFileSync(path, "utf8")));
  if (removed.length > 0) throw new Error(`These must keep working:\n${removed.join("\n")}`);
  writeFileSync(path, formatReport(report));
  for (const [name, text] of await referencePages(surface)) {
    writeFileSync(join(packageRoot, "docs", "api", name), text);
  }
}

void main();
