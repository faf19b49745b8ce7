import { InputError } from "../../lib/core/errors";
import type { WordPair } from "../../lib/core/language-data";
import { fitsLattice } from "../respelling/edit-lattice";
import type { EditModel } from "../respelling/edit-model";
import { trainEditModel } from "../respelling/edit-training";
import { toJamo } from "../respelling/scripts";
import { wordKey } from "../text/normalisation";
import type { WordList } from "./word-list";

/** A hint counts as this many mined pairs. */
const HINT_WEIGHT = 10;

/** The hints in the lists' letters. One that has others is most often the wrong way round. */
export function readHints(
  hints: readonly WordPair[],
  lists: WordList[],
  foldAccents: boolean,
): WordPair[] {
  const lowerCase = lists.map(({ letters }) => !/\p{Lu}/u.test(letters.join("")));
  return hints.map((hint) => {
    const pair = hint.map((text, side) =>
      toJamo(wordKey(text, { lowerCase: lowerCase[side], foldAccents })),
    ) as WordPair;
    pair.forEach((text, side) => {
      const unknown = [...text].find((letter) => !lists[side].letters.includes(letter));
      if (unknown === undefined) return;
      throw new InputError(
        `The hint ${JSON.stringify(hint.join(" "))} holds ${JSON.stringify(unknown)}, which is no letter of the ${["source", "target"][side]}. Put the source first in each hint.`,
      );
    });
    return pair;
  });
}

/** A prior that has learned the hints, whether they are letters or words. */
export async function withHints(prior: EditModel, hints: WordPair[]): Promise<EditModel> {
  const pairs = hints.filter((pair) => pair.every(fitsLattice));
  if (pairs.length === 0) return prior;
  const isNew = ([a, b]: WordPair): boolean =>
    !prior.edits.some(({ source, target }) => source === a && target === b);
  const substrings = pairs
    .filter((pair) => [...pair.join("")].length === 3 && isNew(pair))
    .map(([source, target]) => ({ source, target, ending: false, share: 0, probability: 1e-3 }));
  const repeated = Array.from({ length: HINT_WEIGHT }, () => pairs).flat();
  const start = { ...prior, edits: [...prior.edits, ...substrings], relatedShare: 0.99 };
  const trained = await trainEditModel(repeated, { prior: start, rounds: 4, onProgress() {} });
  // Short hints say nothing of how long words are.
  const scale = (1 - prior.stop) / (1 - trained.stop);
  const edits = trained.edits.map((edit) => ({ ...edit, probability: edit.probability * scale }));
  return { ...prior, edits };
}
