import { join } from "node:path";
import { writeAtomically } from "../../core/files";
import { unpack } from "./archive";
import { download, type TransferOptions } from "./download";
import { countEuroparl } from "./europarl";
import { exportSpacyVectors } from "./spacy-vectors";

const VECMAP = "http://ixa2.si.ehu.es/martetxe/vecmap";
const MUSE = "https://dl.fbaipublicfiles.com/arrival/dictionaries";
const EUROPARL = "https://www.statmt.org/europarl/v7";

interface Workplace extends TransferOptions {
  /** An empty folder that is deleted afterwards. */
  folder: string;
  mirror?: string;
}

/** Makes files in the workplace's folder. Gives their paths, by the names that they are to have. */
type Recipe = (languages: string, place: Workplace) => Promise<Record<string, string>>;

async function get(site: string, file: string, place: Workplace): Promise<string> {
  const path = join(place.folder, file);
  await download(`${(place.mirror ?? site).replace(/\/$/, "")}/${file}`, path, place);
  return path;
}

const fullVectors: Recipe = async (language, place) => {
  const path = join(place.folder, "exported.bin");
  await exportSpacyVectors(language, path, place.folder, place);
  return { [`${language}-full.bin`]: path };
};

const dinuVectors: Recipe = async (language, place) => ({
  [`${language}-dinu.vec.gz`]: await get(VECMAP, `${language}.emb.txt.gz`, place),
});

const dinuDictionary: Recipe = async (pair, place) => {
  const [train, test] = [`${pair}.train.txt`, `${pair}.test.txt`];
  await unpack(await get(VECMAP, "dictionaries.tar.gz", place), place.folder, [train, test], place);
  return {
    [`${pair}-dinu.dev.txt`]: join(place.folder, train),
    [`${pair}-dinu.test.txt`]: join(place.folder, test),
  };
};

const museDictionary: Recipe = async (pair, place) => ({
  [`${pair}-muse.dev.txt`]: await get(MUSE, `${pair}.0-5000.txt`, place),
  [`${pair}-muse.test.txt`]: await get(MUSE, `${pair}.5000-6500.txt`, place),
});

/** English comes from the German–English archive, so fetching either brings both. */
const europarl: Recipe = async (language, place) => {
  const [pair, sides] = language === "el" ? ["el-en", ["el"]] : ["de-en", ["de", "en"]];
  const textOf = (side: string): string => `europarl-v7.${pair}.${side}`;
  await unpack(await get(EUROPARL, `${pair}.tgz`, place), place.folder, sides.map(textOf), place);
  const files: Record<string, string> = {};
  for (const side of sides) {
    const path = join(place.folder, textOf(side));
    const counts = await countEuroparl(path, side, place);
    const lines = counts.map(([word, count]) => `${word}\t${count}\n`);
    await writeAtomically(path, lines.join(""));
    files[`${side}-europarl.tsv`] = path;
  }
  return files;
};

/** By the kind of a data set and the last part of its name. */
export const RECIPES: Record<string, Recipe> = {
  "vectors full": fullVectors,
  "vectors dinu": dinuVectors,
  "dictionary dinu": dinuDictionary,
  "dictionary muse": museDictionary,
  "corpus europarl": europarl,
};
