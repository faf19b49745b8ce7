// node --import tsx test/stored/make-fixtures.ts RELEASE FOLDER saves files with a built release.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type * as Library from "../..";
import { makeLanguages } from "../lib/words/languages";
import { readSavedFiles } from "./saved-files";

type Release = typeof Library;

async function saveMappings(old: Release, folder: string) {
  const { source, target, gold } = makeLanguages({ size: 100, width: 8, noise: 0.3, numerals: 25 });
  const corrections: Library.Corrections = {
    accepted: [[gold[26][0], "unlisted"]],
    rejected: [gold[27]],
  };
  const random = old.createRandom(1);
  const lines = Array.from({ length: 200 }, () => random.shuffle(gold.slice(25)).slice(0, 4));
  const side = (pairs: typeof gold, at: number) => pairs.map((pair) => pair[at]).join(" ");
  const text = join(folder, "..", "parallel.tsv");
  writeFileSync(text, lines.map((pairs) => `${side(pairs, 0)}\t${side(pairs, 1)}\n`).join(""));
  const parallel = await old.loadParallel([text]);
  rmSync(text);

  const reranked = await old.induceLexicon(source, target, { seeds: gold.slice(30), corrections });
  const mappings = {
    dot: await old.selfLearn(source, target, { extension: 1 / 8, similarity: 1 }),
    csls: await old.induceLexicon(source, target, { rerank: false }),
    reranked,
    restricted: old.restrictTargets(reranked, target.words.slice(20, 60)),
    links: await old.induceFromParallel(parallel, { corrections }),
  };
  for (const [name, mapping] of Object.entries(mappings)) {
    await old.saveMapping(join(folder, `${name}.safetensors.gz`), mapping);
  }
  return reranked;
}

/** Marks the first row right and the second wrong, and corrects the third. */
async function saveFilledSheet(old: Release, path: string, mapping: Library.Mapping) {
  await old.saveReviewSheet(path, mapping, { count: 5 });
  const answers = [",y,,", ",n,,", ",,better,"];
  const sheet = readFileSync(path, "utf8").replace(/,,,/g, (blank) => answers.shift() ?? blank);
  writeFileSync(path, sheet);
}

async function saveEditModels(old: Release, folder: string) {
  const pairs = ["anna анна", "irina ирина", "maria мариа", "katia катиа", "martin мартин"].map(
    (pair) => pair.split(" ") as [string, string],
  );
  for (const options of [{}, { context: 3, networks: ["source"] as const }]) {
    const model = await old.trainEditModel(pairs, options);
    await old.saveEditModel(join(folder, `edit-model-${model.version}.json.gz`), model);
  }
}

async function main(release: string, folder: string) {
  const old: Release = module.require(resolve(release));
  mkdirSync(folder, { recursive: true });
  await saveFilledSheet(old, join(folder, "review.csv"), await saveMappings(old, folder));
  await saveEditModels(old, folder);
  const [english, greek] = [await old.loadCorpus("en"), await old.loadCorpus("el")];
  const model = await old.trainCharBert([english, greek], { layers: 1, width: 8, tokens: 5000 });
  await old.saveCharBert(join(folder, "bert"), model);
  writeFileSync(join(folder, "answers.json"), JSON.stringify(await readSavedFiles(old, folder)));
}

void main(process.argv[2], process.argv[3]);
