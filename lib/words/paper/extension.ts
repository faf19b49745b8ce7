import { z } from "zod";
import { parseOptions } from "../../core/options";
import type { Embeddings } from "../../core/language-data";
import {
  checkFeatureCount,
  featureNames,
  featureValues,
  letterCounts,
  type WordFeatures,
} from "../mapping/features";
import { applyTransform, type Transform } from "../mapping/transform";

/** The options of `extend`. */
export interface ExtendOptions {
  /** The paper's c_e. Default: 1/8. */
  scale?: number;
  /** Default: `letterCounts`. */
  features?: WordFeatures;
}

/** What `extend` gives. */
export interface Extended {
  source: Embeddings;
  target: Embeddings;
  /** The name of each added column, commonest first. */
  columns: string[];
}

const schema = z.strictObject({
  scale: z
    .number()
    .min(0)
    .default(1 / 8),
  features: z.function().optional(),
});

/** The extension of each side, over the features that either has. */
export function extension(
  source: Embeddings,
  target: Embeddings,
  options: ExtendOptions,
): { source: Transform; target: Transform; columns: string[] } {
  const { scale } = parseOptions("extend", schema, options);
  const { features = letterCounts } = options;
  const columns = featureNames(source.words.concat(target.words), features);
  checkFeatureCount(columns);
  const steps = ({ words }: Embeddings): Transform => [
    {
      kind: "extend",
      columns,
      scale,
      table:
        features === letterCounts
          ? undefined
          : words.map((word) => [word, featureValues(word, features)]),
    },
    { kind: "unit" },
  ];
  return { source: steps(source), target: steps(target), columns };
}

/** §3: appends c_e × letter counts to normalised vectors, and scales the result to length 1. */
export function extend(
  source: Embeddings,
  target: Embeddings,
  options: ExtendOptions = {},
): Extended {
  const steps = extension(source, target, options);
  return {
    source: applyTransform(source, steps.source),
    target: applyTransform(target, steps.target),
    columns: steps.columns,
  };
}
