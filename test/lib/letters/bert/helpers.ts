import { join } from "node:path";
import type { TestContext } from "node:test";
import { setHost } from "../../../../lib/core/host";

export const FIXTURES = join(__dirname, "..", "..", "..", "fixtures", "bert");

export const latin = { name: "latin", words: ["abba", "cab", "dad", "a"], counts: [40, 30, 20, 9] };
export const greek = { name: "greek", words: ["αββα", "γαβ", "δαδ", "α"], counts: [40, 30, 20, 9] };

export const tiny = { layers: 2, width: 8, batchTokens: 128, tokens: 1280, cache: false };

export function largestGap(a: ArrayLike<number>, b: ArrayLike<number>): number {
  if (a.length !== b.length || a.length === 0) return Infinity;
  return Array.from(a).reduce((gap, value, at) => Math.max(gap, Math.abs(value - b[at])), 0);
}

/** Collects the library's warnings until the test ends. */
export function warningsOf(t: TestContext): string[] {
  const warnings: string[] = [];
  setHost({ onWarning: (message) => warnings.push(message) });
  t.after(() => setHost({}));
  return warnings;
}
