import type { FloatMatrix } from "../../core/matrix";
import { searchOnce } from "../../engine/neighbours";
import type { SharedSpace, Side } from "./mapping";
import { meanDirection } from "./normalisation";
import { identicalWords, type Seeds } from "./seeds";
import { applyTransform } from "./transform";
import { asMatrix, commonest } from "../../core/embeddings";

/** Both shares are of the 2,000 commonest words, translated among the 2,000 commonest targets. */
export interface Diagnosis {
  /** The share of source words that are their translation's translation. */
  mutual: number;
  /**
   * The share of links, from a source word to its five nearest, for which that holds and the two
   * translations are linked too. Links come from the vectors as given, which no mapping can bend.
   */
  linksKept: number;
  collapsed: boolean;
}

export const DIAGNOSED_WORDS = 2000;
const LINKS = 5;
/** On the bundled vectors, runs that translate next to nothing reach 0.02, and working ones 0.08. */
const LEAST_KEPT = 0.025;

function commonVectors(
  mapping: SharedSpace,
  side: Side,
): { mapped: FloatMatrix; links: number[][] } {
  const common = commonest(mapping[side], DIAGNOSED_WORDS);
  const unit = { kind: "unit" } as const;
  const mapped = asMatrix(applyTransform(common, [...mapping.transforms[side], unit]));
  const own = asMatrix(
    applyTransform(common, [unit, { kind: "centre", mean: meanDirection(common) }, unit]),
  );
  const { indices, k } = searchOnce(own, own, LINKS + 1);
  const links = common.words.map((_, row) =>
    [...indices.subarray(row * k, (row + 1) * k)].filter((other) => other !== row),
  );
  return { mapped, links };
}

/** Judges a mapping without gold data: true translations keep their neighbours, and false ones do not. */
export function diagnose(mapping: SharedSpace): Diagnosis {
  const [x, z] = [commonVectors(mapping, "source"), commonVectors(mapping, "target")];
  const forward = searchOnce(x.mapped, z.mapped, 1).indices;
  const backward = searchOnce(z.mapped, x.mapped, 1).indices;
  const mutualRows = [...forward.keys()].filter((row) => backward[forward[row]] === row);
  const kept = mutualRows.flatMap((row) =>
    x.links[row].filter((other) => z.links[forward[row]].includes(forward[other])),
  );
  const most = Math.min(x.links.length, z.links.length);
  const linksKept = kept.length / (LINKS * most);
  return { mutual: mutualRows.length / most, linksKept, collapsed: linksKept < LEAST_KEPT };
}

export function collapseMessage(
  { linksKept }: Diagnosis,
  { seeds, extension = 0 }: { seeds?: Seeds; extension?: number },
): string {
  const remedies = [
    seeds !== "identical" && seeds !== identicalWords && 'seeds: "identical" (--seeds identical)',
    extension > 0 && "a smaller extension",
    "a seed dictionary",
    "another number of words (--limit)",
  ].filter(Boolean);
  return (
    `The mapping has collapsed or is very weak: its translations keep ${(100 * linksKept).toFixed(1)}% of ` +
    `common words' neighbours, and those of a working one keep over ${100 * LEAST_KEPT}%. Try ${remedies.join(", or ")}.`
  );
}
