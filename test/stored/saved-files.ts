// What a user reads from the files of a release. `make-fixtures.ts` recorded that release's answers.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type * as Library from "../..";

export async function readSavedFiles(library: typeof Library, folder: string) {
  const answers: Record<string, unknown> = {};
  for (const file of readdirSync(folder)) {
    const [path, name] = [join(folder, file), file.split(".")[0]];
    if (file.includes(".safetensors")) {
      const mapping = await library.loadMapping(path);
      const { source, training, corrections } = mapping;
      const { seeds, objective, converged, collapsed, history } = training!;
      answers[name] = {
        translations: mapping.translateAll(source.words.slice(25, 65), { k: 2 }),
        training: [seeds, objective, converged, collapsed, history.length],
        ...(corrections && { corrections, record: training }),
      };
    } else if (name.startsWith("edit-model")) {
      const model = await library.loadEditModel(path);
      answers[name] = {
        spellings: ["marina", "nikita"].map((word) => library.transliterate(model, word)),
        score: library.spellingScore(model, "marina", "марина"),
      };
    } else if (name === "review") {
      answers[name] = await library.loadCorrections(path);
    }
  }
  const model = await library.loadCharBert(join(folder, "bert"));
  const letters = { sourceLetters: [..."abcd"], targetLetters: [..."αβγδ"] };
  answers.bert = {
    similarity: library.characterSimilarity(model, letters),
    guesses: library.fillMask(model, "th_").slice(0, 3),
    evaluations: model.evaluations,
  };
  if (existsSync(join(folder, "vectors.vec.gz"))) {
    const { words, vectors } = await library.loadEmbeddings(join(folder, "vectors.vec.gz"));
    answers.vectors = { words, vectors: [...vectors] };
    answers.lexicon = await library.loadDictionary(join(folder, "lexicon.tsv"));
  }
  return answers;
}
