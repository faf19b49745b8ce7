import { searchOnce } from "../engine/neighbours";
import type { Mapping } from "./mapping";
import { identicalWords, type Seeds } from "./seeds";
import { asMatrix, commonest } from "./vocabulary";

export interface Diagnosis {
  /** The share of common source words that are their nearest target's nearest source. */
  mutual: number;
  collapsed: boolean;
}

const COMMON_WORDS = 2000;
const LEAST_MUTUAL = 0.2;

/** Judges a mapping without gold data. */
export function diagnose(mapping: Mapping): Diagnosis {
  const [x, z] = (["source", "target"] as const).map((side) =>
    asMatrix(mapping.mapVectors(commonest(mapping[side], COMMON_WORDS), { side })),
  );
  const forward = searchOnce(x, z, 1).indices;
  const backward = searchOnce(z, x, 1).indices;
  const pairs = forward.filter((target, source) => backward[target] === source).length;
  const mutual = pairs / Math.min(x.rows, z.rows);
  return { mutual, collapsed: mutual < LEAST_MUTUAL };
}

export function collapseMessage(
  { mutual }: Diagnosis,
  { seeds, extension = 0 }: { seeds?: Seeds; extension?: number },
): string {
  const remedies = [
    seeds !== "identical" && seeds !== identicalWords && 'seeds: "identical" (--seeds identical)',
    extension > 0 && "a smaller extension",
    "a seed dictionary",
    "another number of words (--limit)",
  ].filter(Boolean);
  return (
    `The mapping has probably collapsed: only ${Math.round(100 * mutual)}% of common words are ` +
    `their translation's translation. Try ${remedies.join(", or ")}.`
  );
}
