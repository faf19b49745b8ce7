// A user's own features of the reranker: their checks, and their values.
import { z } from "zod";
import { InputError } from "../../lib/core/errors";
import { DEFAULT_WEIGHTS, type OwnFeatures, type Reranker, type Weights } from "./reranker";

export const featuresSchema = z.record(
  z.string(),
  z.custom<OwnFeatures[string]>((value) => typeof value === "function", "expected a function"),
  "expected functions by name, such as { sameEnd: (source, target) => … }",
);

/** Each feature needs a name of its own and a weight, and each weight a feature. */
export function checkFeatures({
  weights,
  features = {},
}: Pick<Reranker, "weights" | "features">): void {
  for (const [name, feature] of Object.entries(features)) {
    // A candidate has its `word` beside its features.
    if (name in DEFAULT_WEIGHTS || name === "word") {
      throw new InputError(
        `The reranker has a "${name}" already, so give your feature another name.`,
      );
    }
    if (typeof feature !== "function" || typeof weights[name] !== "number") {
      throw new InputError(`The feature "${name}" needs a function, and a number in "weights".`);
    }
  }
  const names = [...Object.keys(DEFAULT_WEIGHTS), ...Object.keys(features)];
  const stray = Object.keys(weights).find((name) => !names.includes(name));
  if (stray !== undefined) {
    throw new InputError(
      `"weights" has "${stray}", which is none of the features: ${names.join(", ")}.`,
    );
  }
}

/** A weight of 0 for each feature, to be fitted from there. */
export const zeroWeights = (features: OwnFeatures = {}): Record<string, number> =>
  Object.fromEntries(Object.keys(features).map((name) => [name, 0]));

/** Adds the user's features to the built-in `values` of each of a word's `targets`. */
export function addOwnValues(
  { features = {}, turned }: Reranker,
  source: string,
  targets: string[],
  values: Weights[],
): void {
  for (const [name, feature] of Object.entries(features)) {
    const isTurned = turned?.includes(name);
    targets.forEach((target, at) => {
      const [first, second] = isTurned ? [target, source] : [source, target];
      const value = feature(first, second, values[at]);
      if (typeof value !== "boolean" && !Number.isFinite(value)) {
        throw new InputError(
          `The feature "${name}" should give a finite number or a boolean, but gave ${String(value)} ` +
            `for ${JSON.stringify(first)} and ${JSON.stringify(second)}.`,
        );
      }
      values[at][name] = Number(value);
    });
  }
}
