import { rename } from "node:fs/promises";
import { join } from "node:path";
import { writeAtomically } from "../../core/files";
import type { TaskOptions } from "../../core/host";
import { unpack } from "./archive";
import { loadCorpus } from "../load-corpus";
import { loadDictionary } from "../load-dictionary";
import { download, type TransferOptions } from "./download";
import { loadEmbeddings } from "../load-embeddings";
import { exportSpacyVectors } from "./spacy-vectors";

const VECMAP = "http://ixa2.si.ehu.es/martetxe/vecmap";
const MUSE = "https://dl.fbaipublicfiles.com/arrival/dictionaries";
const EUROPARL = "https://www.statmt.org/europarl/v7";

export interface Workplace extends TransferOptions {
  /** An empty folder that is deleted afterwards. */
  folder: string;
  /** The address of a folder that holds the same files as the publisher's. */
  mirror?: string;
}

/** Makes files in the workplace's folder, reads each through to check it, and gives their names. */
type Recipe = (languages: string, place: Workplace) => Promise<string[]>;

const taskOptions = ({ signal, onProgress }: Workplace): TaskOptions => ({ signal, onProgress });

async function get(site: string, file: string, place: Workplace): Promise<string> {
  const path = join(place.folder, file);
  await download(`${(place.mirror ?? site).replace(/\/$/, "")}/${file}`, path, place);
  return path;
}

async function keepDictionary(path: string, name: string, place: Workplace): Promise<string> {
  await loadDictionary(path, taskOptions(place));
  await rename(path, join(place.folder, name));
  return name;
}

async function keepVectors(path: string, name: string, place: Workplace): Promise<string> {
  await loadEmbeddings(path, taskOptions(place));
  await rename(path, join(place.folder, name));
  return name;
}

const fullVectors: Recipe = async (language, place) => {
  const path = join(place.folder, "exported.bin");
  await exportSpacyVectors(language, path, place.folder, place);
  return [await keepVectors(path, `${language}-full.bin`, place)];
};

const dinuVectors: Recipe = async (language, place) => {
  const path = await get(VECMAP, `${language}.emb.txt.gz`, place);
  return [await keepVectors(path, `${language}-dinu.vec.gz`, place)];
};

const dinuDictionary: Recipe = async (pair, place) => {
  const [train, test] = [`${pair}.train.txt`, `${pair}.test.txt`];
  await unpack(await get(VECMAP, "dictionaries.tar.gz", place), place.folder, [train, test], place);
  return [
    await keepDictionary(join(place.folder, train), `${pair}-dinu.dev.txt`, place),
    await keepDictionary(join(place.folder, test), `${pair}-dinu.test.txt`, place),
  ];
};

const museDictionary: Recipe = async (pair, place) => {
  const train = await get(MUSE, `${pair}.0-5000.txt`, place);
  const test = await get(MUSE, `${pair}.5000-6500.txt`, place);
  return [
    await keepDictionary(train, `${pair}-muse.dev.txt`, place),
    await keepDictionary(test, `${pair}-muse.test.txt`, place),
  ];
};

/** As in the bundled counts, words in the other script go: they would give the alignment away. */
async function keepCounts(path: string, language: string, place: Workplace): Promise<string> {
  const { words, counts } = await loadCorpus(path, { ...taskOptions(place), lowerCase: false });
  const inScript = language === "el" ? /^\p{Script=Greek}+$/u : /^[^\P{Script=Latin}ªº]+$/u;
  const lines = words.flatMap((word, row) =>
    inScript.test(word) ? `${word}\t${counts[row]}\n` : [],
  );
  const name = `${language}-europarl.tsv`;
  await writeAtomically(join(place.folder, name), lines.join(""));
  return name;
}

/** English comes from the German–English archive, so fetching either brings both. */
const europarl: Recipe = async (language, place) => {
  const [pair, languages] = language === "el" ? ["el-en", ["el"]] : ["de-en", ["de", "en"]];
  const textOf = (side: string): string => `europarl-v7.${pair}.${side}`;
  await unpack(
    await get(EUROPARL, `${pair}.tgz`, place),
    place.folder,
    languages.map(textOf),
    place,
  );
  const names: string[] = [];
  for (const side of languages) {
    names.push(await keepCounts(join(place.folder, textOf(side)), side, place));
  }
  return names;
};

/** By the kind of a data set and the last part of its name. */
export const RECIPES: Record<string, Recipe> = {
  "vectors full": fullVectors,
  "vectors dinu": dinuVectors,
  "dictionary dinu": dinuDictionary,
  "dictionary muse": museDictionary,
  "corpus europarl": europarl,
};
