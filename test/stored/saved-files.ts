// What a user reads from the files of a release. `make-fixtures.ts` recorded that release's answers.
import { join } from "node:path";
import type * as Library from "../..";

export const MAPPINGS = ["combined", "own-features", "csls", "reranked"];

export async function readSavedFiles(library: typeof Library, folder: string) {
  const answers: Record<string, unknown> = {};
  for (const name of MAPPINGS) {
    const mapping = await library.loadMapping(join(folder, `${name}.safetensors`));
    const { seeds, objective, converged, collapsed, history } = mapping.training!;
    answers[name] = {
      translations: mapping.translateAll(mapping.source.words.slice(25, 65), { k: 2 }),
      training: [seeds, objective, converged, collapsed, history.length],
    };
  }
  const model = await library.loadCharBert(join(folder, "bert"));
  const letters = { sourceLetters: [..."abcd"], targetLetters: [..."αβγδ"] };
  answers.bert = {
    similarity: library.characterSimilarity(model, letters),
    guesses: library.fillMask(model, "th_").slice(0, 3),
    evaluations: model.evaluations,
  };
  const { words, vectors } = await library.loadEmbeddings(join(folder, "vectors.vec.gz"));
  answers.vectors = { words, vectors: [...vectors] };
  answers.lexicon = await library.loadDictionary(join(folder, "lexicon.tsv"));
  return answers;
}
