import { z } from "zod";

/** What every reader takes. Strict, so that a misspelt option is not silently ignored. */
export const readerOptions = z.strictObject({
  encoding: z.string().default("utf-8"),
  signal: z.unknown().optional(),
  onProgress: z.unknown().optional(),
});
