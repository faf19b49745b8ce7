import assert from "node:assert/strict";
import { chromium, type Browser } from "playwright-core";
import { findProgram } from "../../setup/programs.mjs";

export function launchChromium(): Promise<Browser> {
  const executablePath = findProgram("chromium", "chromium-browser", "google-chrome");
  assert.ok(executablePath, "expected chromium on PATH");
  return chromium.launch({ executablePath });
}
