// node --import tsx test/api/make-fixtures.ts RELEASE FOLDER saves files with a built release.
import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type * as Library from "../..";
import { makeLanguages } from "../lib/words/languages";
import { MAPPINGS, readSavedFiles } from "./saved-files";

async function main(release: string, folder: string) {
  const old: typeof Library = module.require(resolve(release));
  const { source, target } = makeLanguages({ size: 200, width: 8, noise: 0.3 });
  const features = (word: string) => ({ length: word.length / 8 });
  const mappings = [
    await old.selfLearn(source, target, { extension: 1 / 8, similarity: 1 }),
    await old.selfLearn(source, target, { extension: 1 / 8, features }),
    await old.induceLexicon(source, target, { rerank: false }),
    await old.induceLexicon(source, target),
  ];
  for (const [at, name] of MAPPINGS.entries()) {
    await old.saveMapping(join(folder, `${name}.safetensors`), mappings[at]);
  }
  await old.saveLexicon(join(folder, "lexicon.tsv"), (await mappings[3].lexicon()).slice(25, 45));
  await old.saveEmbeddings(join(folder, "vectors.vec.gz"), old.commonest(source, 5));
  const [english, greek] = [await old.loadCorpus("en"), await old.loadCorpus("el")];
  const model = await old.trainCharBert([english, greek], { layers: 2, width: 8, tokens: 20_000 });
  await old.saveCharBert(join(folder, "bert"), model);
  writeFileSync(join(folder, "answers.json"), JSON.stringify(await readSavedFiles(old, folder)));
}

void main(process.argv[2], process.argv[3]);
