import type { Displayable } from "./bundle";
import { note } from "./note";

/** Tensors, matrices and typed arrays as nested arrays, so that any two of them can be compared. */
function plain(value: unknown): unknown {
  if (Object(value) !== value) return value;
  const known = value as Record<string, () => unknown> & { data?: unknown; columns?: number };
  if (known.arraySync) return known.arraySync();
  if (known.to2DArray) return known.to2DArray();
  if (known.data instanceof Float32Array && known.columns) return [...known.data];
  return Symbol.iterator in known ? Array.from(value as Iterable<unknown>, plain) : value;
}

/** The largest gap between two numbers in the same place; Infinity where anything else differs. */
function largestGap(first: unknown, second: unknown): number {
  if (first === second) return 0;
  if (typeof first === "number" && typeof second === "number") {
    return Number.isNaN(first - second) ? Infinity : Math.abs(first - second);
  }
  if (first instanceof Promise || second instanceof Promise) return Infinity;
  const [a, b] = [first, second].map(plain).map((x) => (Array.isArray(x) ? x.flat(Infinity) : x));
  if (typeof a === "number" && typeof b === "number") return largestGap(a, b);
  if (Object(a) !== a || Object(b) !== b) return Infinity;
  const [mine, theirs] = [a, b] as Record<string, unknown>[];
  const keys = Object.keys(mine);
  if (keys.length !== Object.keys(theirs).length || keys.some((key) => !(key in theirs)))
    return Infinity;
  return keys.reduce((gap, key) => Math.max(gap, largestGap(mine[key], theirs[key])), 0);
}

/**
 * Says whether a cell's result is the library's, to within `tolerance` (default: 1e-4). It takes
 * numbers, strings, tensors, matrices, and arrays or objects of those. A difference is shown and
 * not thrown, so that a notebook whose method you have changed still runs to its end.
 */
export function checkAgreement(
  name: string,
  mine: unknown,
  library: unknown,
  { tolerance = 1e-4 }: { tolerance?: number } = {},
): Displayable & { agrees: boolean } {
  const gap = largestGap(mine, library);
  const agrees = gap <= tolerance;
  const by = gap > 0 && gap < Infinity ? ` (largest difference ${gap.toPrecision(2)})` : "";
  const verdict = agrees
    ? `✓ ${name}: agrees with the library${by}.`
    : `✗ ${name}: differs from the library${by}. That is expected if you have changed the method.`;
  return Object.assign(note(verdict), { agrees });
}
