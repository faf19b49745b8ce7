import { join } from "node:path";

export const FIXTURES = join(__dirname, "..", "..", "fixtures", "bert");

export const latin = { name: "latin", words: ["abba", "cab", "dad", "a"], counts: [40, 30, 20, 9] };
export const greek = { name: "greek", words: ["αββα", "γαβ", "δαδ", "α"], counts: [40, 30, 20, 9] };

export const tiny = { layers: 2, width: 8, batchTokens: 128, tokens: 1280, cache: false };

export function largestGap(a: ArrayLike<number>, b: ArrayLike<number>): number {
  if (a.length !== b.length || a.length === 0) return Infinity;
  return Array.from(a).reduce((gap, value, at) => Math.max(gap, Math.abs(value - b[at])), 0);
}
