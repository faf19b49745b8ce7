import { z } from "zod";

/** NaN, null and the infinities all become null, which plotly leaves as a gap. */
export const measurement = z
  .custom<number | null | undefined>(
    (value) => value === undefined || value === null || typeof value === "number",
    "expected a number",
  )
  .transform((value) => (Number.isFinite(value) ? (value as number) : null));

/** An array or a typed array. */
export function listOf<T>(item: z.ZodType<T>, limit: number): z.ZodType<T[]> {
  const toArray = (value: unknown): unknown =>
    ArrayBuffer.isView(value) ? Array.from((value as Float32Array).subarray(0, limit + 1)) : value;
  // The length comes first, so that a huge input is refused without being walked.
  const short = z
    .custom<unknown[]>(Array.isArray, "expected an array")
    .refine(
      (list) => list.length <= limit,
      `expected at most ${limit.toLocaleString("en")} entries; draw a part of the data`,
    );
  return z.preprocess(toArray, short.pipe(z.array(item)));
}

export const range = z
  .tuple([z.number(), z.number()])
  .refine(([low, high]) => low < high, "expected [low, high] with low < high");

export const figureOptions = z.strictObject({
  title: z.string().optional(),
  xLabel: z.string().optional(),
  yLabel: z.string().optional(),
  width: z.int().min(200).max(4000).optional(),
});
