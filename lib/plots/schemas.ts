import { isTypedArray } from "node:util/types";
import { z } from "zod";

/** NaN, null and the infinities all become null, which plotly leaves as a gap. */
export const measurement = z
  .custom<number | null | undefined>(
    (value) => value === undefined || value === null || typeof value === "number",
    "expected a number",
  )
  .transform((value) => (Number.isFinite(value) ? (value as number) : null));

/** An array or a typed array. Unlike `z.array`, it stops at the first fault of a long list. */
export function listOf<T>(item: z.ZodType<T>, limit: number): z.ZodType<T[]> {
  const isList = (value: unknown): boolean => Array.isArray(value) || isTypedArray(value);
  const tooLong = `expected at most ${limit.toLocaleString("en")} entries; draw a part of the data`;
  return z
    .custom<Iterable<unknown> & { length: number }>(isList, "expected an array")
    .refine(({ length }) => length <= limit, tooLong)
    .transform((list, context) => {
      const items: T[] = [];
      for (const entry of list) {
        const result = item.safeParse(entry, { reportInput: true });
        if (!result.success) {
          const [{ path, message, input }] = result.error.issues;
          context.issues.push({ code: "custom", path: [items.length, ...path], message, input });
          return z.NEVER;
        }
        items.push(result.data);
      }
      return items;
    });
}

export const range = z
  .tuple([z.number(), z.number()])
  .refine(([low, high]) => low < high, "expected [low, high] with low < high");

/** What every plot takes. */
export interface FigureOptions {
  title?: string;
  xLabel?: string;
  yLabel?: string;
  /** Of the whole figure, in pixels. Default: what the data and the labels need. */
  width?: number;
}

export const figureOptions = z.strictObject({
  title: z.string().optional(),
  xLabel: z.string().optional(),
  yLabel: z.string().optional(),
  width: z.int().min(200).max(4000).optional(),
});
