import type { WordPair } from "../../lib/core/language-data";
import { wordKey } from "../text/normalisation";
import { fitsLattice } from "./edit-lattice";
import { spellingScore, type EditModel } from "./edit-model";
import { trainEditModel } from "./edit-training";
import { toJamo } from "./scripts";

const FEW_PAIRS = 20;
const MAX_PAIRS = 5000;
/** Log odds that an unrelated pair seldom reaches. */
export const CLEARLY_RELATED = 5;

/** Spelling is compared without case or accents, which would only thin out the edit model's counts. */
export function folded(word: string): string {
  return /^[a-z]*$/.test(word) ? word : wordKey(word, { foldAccents: true });
}

/** A model of `folded` words, from translations of which some are cognates. Undefined if too few are. */
export async function learnSpelling(
  pairs: WordPair[],
  signal?: AbortSignal,
): Promise<EditModel | undefined> {
  const train = async (words: WordPair[]): Promise<EditModel | undefined> =>
    words.length < FEW_PAIRS
      ? undefined
      : trainEditModel(words, { rounds: 6, signal, onProgress: () => {} });
  // Identical pairs are told apart without a model, and across scripts they would teach the wrong one.
  const words = pairs
    .map(([source, target]): WordPair => [folded(source), folded(target)])
    .filter(([a, b]) => a !== b && fitsLattice(toJamo(a)) && fitsLattice(toJamo(b)))
    .slice(0, MAX_PAIRS);
  const first = await train(words);
  // The first model also learns what any translations share, such as length and endings.
  return first && train(words.filter((pair) => spellingScore(first, ...pair) > CLEARLY_RELATED));
}

/** The same edits from target to source. How often a substring is one edit is not known that way round. */
export function reverseEditModel(model: EditModel): EditModel {
  const edits = model.edits.map((edit) => ({
    ...edit,
    source: edit.target,
    target: edit.source,
    share: 0,
  }));
  return {
    ...model,
    edits,
    sourceLetters: model.targetLetters,
    targetLetters: model.sourceLetters,
  };
}
