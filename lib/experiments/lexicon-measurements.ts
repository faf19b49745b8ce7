// The second paper's counts of its data, and its Table 2.
import { codePoints } from "../spelling/edit-distance";
import { similarPairs } from "../spelling/symmetric-delete";
import { coveredPairs } from "../words/mapping/coverage";
import { evaluate } from "../words/mapping/evaluation";
import { featureNames } from "../words/mapping/features";
import type { LexiconSetup } from "./lexicon-setups";
import { table1Run } from "./table-1";

/** What `spellingFacts` gives. */
export interface SpellingFacts {
  language: string;
  /** The size of the union of the two alphabets. */
  alphabet: number;
  /** Found by symmetric delete with k = 1. */
  similarPairs: number;
  allPairs: number;
  /** The share of source words longer than 30 letters. */
  skippedShare: number;
  /** These two are of the test pairs that are in both vocabularies. */
  identicalShare: number;
  translationsPerWord: number;
}

/** A test word that the baseline gets wrong and the extension right. */
export interface Correction {
  language: string;
  source: string;
  extension: string;
  baseline: string;
  /** Whether the baseline had a right answer among its first ten. */
  inCluster: boolean;
}

const MAX_LENGTH = 30;

/** The counts that §4 to §6 give for their data. */
export async function spellingFacts({
  name,
  source,
  target,
  test,
}: Pick<LexiconSetup, "name" | "source" | "target" | "test">): Promise<SpellingFacts> {
  const gold = coveredPairs(test, new Set(source.words), new Set(target.words));
  const skipped = source.words.filter((word) => codePoints(word).length > MAX_LENGTH);
  return {
    language: name,
    alphabet: featureNames(source.words.concat(target.words)).length,
    similarPairs: (await similarPairs(source.words, target.words)).targets.length,
    allPairs: source.words.length * target.words.length,
    skippedShare: skipped.length / source.words.length,
    identicalShare: gold.filter(([from, to]) => from === to).length / gold.length,
    translationsPerWord: gold.length / new Set(gold.map(([from]) => from)).size,
  };
}

/** Every example of the kind that Table 2 shows, commonest word first. */
export async function extensionCorrections(setup: LexiconSetup): Promise<Correction[]> {
  const before = evaluate(await table1Run(setup, "baseline"), setup.test).predictions;
  const after = evaluate(await table1Run(setup, "extension"), setup.test).predictions;
  return [...before.keys()]
    .filter((at) => !before[at].correct && after[at].correct)
    .sort((a, b) => before[a].frequencyRank - before[b].frequencyRank)
    .map((at) => ({
      language: setup.name,
      source: before[at].source,
      extension: after[at].predicted,
      baseline: before[at].predicted,
      inCluster: before[at].place > 0,
    }));
}
