import { warn } from "../../core/host";
import type { Embeddings } from "../../core/language-data";
import { FEW_SEEDS, identicalWords, rowPairs, seedRows, type RowPairs } from "../mapping/seeds";
import { commonest } from "../../core/embeddings";
import { differInScript, letterSeeds } from "./letter-seeds";
import { joinPairs, toRowPairs } from "./matching";
import type { InduceLexiconOptions } from "./induction-options";

export interface Start {
  /** Missing where the start must come from the vectors alone. */
  seeds?: RowPairs;
  /** Those of the seeds that the user vouches for. */
  given: RowPairs;
}

/** With this many seeds in one script, cognates are not worth their few seconds. */
const MANY_SEEDS = 1000;
/** Rarer shared strings are mostly names and foreign words, whose vectors say little. */
export const COMMON_WORDS = 20_000;

function namedSeeds(
  source: Embeddings,
  target: Embeddings,
  { seeds, warnings }: InduceLexiconOptions,
): RowPairs {
  const [a, b] = [source, target].map((side) => commonest(side, COMMON_WORDS));
  if (seeds === "unsupervised") return toRowPairs([]);
  if (seeds === undefined) return rowPairs(a, b, identicalWords(a, b));
  return seeds === "identical"
    ? seedRows(a, b, seeds, warnings)
    : seedRows(source, target, seeds, warnings);
}

export async function chooseStart(
  source: Embeddings,
  target: Embeddings,
  options: InduceLexiconOptions,
): Promise<Start> {
  const { seeds, seed = 0, selfLearning = true, signal, onProgress, cache } = options;
  const [a, b] = [source, target].map((side) => commonest(side, COMMON_WORDS));
  const named = namedSeeds(source, target, options);
  const given = seeds === undefined || typeof seeds === "string" ? toRowPairs([]) : named;
  const useLetters =
    options.letters ??
    (selfLearning &&
      seeds !== "unsupervised" &&
      (named.sources.length < MANY_SEEDS || differInScript(a, b)));
  const cognates = rowPairs(
    a,
    b,
    useLetters ? await letterSeeds(a, b, { seed, signal, onProgress, cache }) : [],
  );
  const all = joinPairs(given, joinPairs(cognates, named));
  const isChosen = seeds !== undefined && seeds !== "unsupervised";
  if (isChosen || all.sources.length >= FEW_SEEDS) return { seeds: all, given };
  if (seeds === undefined && options.warnings !== false) {
    warn(
      `${source.name} and ${target.name} share only ${all.sources.length} strings, so learning starts from ` +
        "the shape of the two spaces, which can fail. A seed dictionary of a few hundred words is safer.",
    );
  }
  return { given };
}
