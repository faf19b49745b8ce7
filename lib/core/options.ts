import { z, type ZodType } from "zod";
import { InputError } from "./errors";

/** An option that its user checks. Naming it lets a strict schema refuse only misspelt ones. */
export const anyValue = z.unknown().optional();

/** The base of every long call's options. */
export const taskOptions = z.strictObject({ signal: anyValue, onProgress: anyValue });

/** Fills in the defaults of `schema`, or says which option of `caller` is wrong and what came. */
export function parseOptions<T>(caller: string, schema: ZodType<T>, options: unknown): T {
  const result = schema.safeParse(options, { reportInput: true });
  if (result.success) return result.data;
  const problems = result.error.issues.map(({ path, message, input }) => {
    const name = path.length > 0 ? `option "${path.join(".")}": ` : "";
    const isPlain = typeof input === "number" || typeof input === "string";
    return `${name}${message}${isPlain ? ` (got ${input})` : ""}`;
  });
  throw new InputError(`${caller}: ${problems.join("; ")}`);
}
