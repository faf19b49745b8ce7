import { existsSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../core/errors";
import { homePath, packageRoot } from "../../core/paths";

/** Which loader reads a data set. */
export type DataKind = "corpus" | "vectors" | "dictionary" | "text";
/** Tune on "dev" and report on "test". In a fetched dictionary, "dev" is the training file. */
export type DictionaryPart = "dev" | "test";

/** A data set that the loaders know by name. */
export interface DataSet {
  name: string;
  kind: DataKind;
  description: string;
  /** False for those that `ortholab fetch` brings. */
  bundled: boolean;
  /** Whether it is on this machine. */
  present: boolean;
}

type Family = [kind: DataKind, names: string, file: string, description: string];

/** In `file`, a star stands for the name. Those in a folder are bundled, under data/. */
// prettier-ignore
const FAMILIES: Family[] = [
  ["corpus", "da de el en es fi fr it nl pt sv", "corpora/*.tsv.gz", "word counts of a Europarl sample"],
  ["vectors", "de el en en-fasttext fi it", "vectors/*.int8.gz", "spaCy's vectors of common words"],
  ["dictionary", "en-de en-el en-fi en-it", "dictionaries/*.tsv.gz", "Wiktionary lemmas that share a WordNet synset"],
  ["dictionary", "en-ar-names en-he-names en-hi-names en-ja-names en-ka-names en-ko-names en-ru-names en-th-names", "names/*.tsv.gz", "CLDR's names of countries and cities"],
  ["text", "de-udhr el-udhr en-udhr", "texts/*.txt.gz", "the Universal Declaration of Human Rights, aligned by line"],
  ["corpus", "de-europarl el-europarl en-europarl", "*.tsv", "word counts of all of Europarl v7"],
  ["vectors", "de-full en-fasttext-full en-full fi-full ru-full", "*.bin", "200,000 of spaCy's word vectors (needs a conda tool)"],
  ["vectors", "de-dinu en-dinu fi-dinu it-dinu", "*.vec.gz", "the vectors of Dinu et al. and Artetxe et al."],
  ["dictionary", "en-de-dinu en-fi-dinu en-it-dinu", "*.txt", "the dictionaries of Dinu et al. and Artetxe et al."],
  ["dictionary", "en-de-muse en-el-muse en-fi-muse en-it-muse en-ru-muse", "*.txt", "the MUSE dictionaries (CC BY-NC 4.0)"],
];

const SETS = FAMILIES.flatMap(([kind, names, file, description]) =>
  names.split(" ").map((name) => ({ name, kind, description, bundled: file.includes("/"), file })),
);
type Entry = (typeof SETS)[number];

export const DICTIONARY_PARTS: DictionaryPart[] = ["dev", "test"];

function pathOf({ name, bundled, file }: Entry, part?: DictionaryPart): string {
  const named = file.replace("*", part ? `${name}.${part}` : name);
  return bundled ? join(packageRoot, "data", named) : homePath("data", named);
}

function isPresent(set: Entry): boolean {
  const parts = set.kind === "dictionary" ? DICTIONARY_PARTS : [undefined];
  return parts.every((part) => existsSync(pathOf(set, part)));
}

/** Every named data set, and whether it is on this machine. */
export function listData(): DataSet[] {
  return SETS.map((set) => {
    const { name, kind, description, bundled } = set;
    return { name, kind, description, bundled, present: isPresent(set) };
  });
}

/** Whether the data set of this name is bundled or was fetched. */
export function hasData(name: string): boolean {
  return listData().some((set) => set.name === name && set.present);
}

export const namesOf = (kind: DataKind): string[] =>
  SETS.filter((set) => set.kind === kind).map(({ name }) => name);

/** The file of a data set that is on this machine. */
export function dataPath(kind: DataKind, name: string, part?: DictionaryPart): string {
  const set = SETS.find((each) => each.kind === kind && each.name === name);
  if (!set) {
    throw new InputError(
      `There is no ${kind} "${name}". The names are: ${namesOf(kind).join(", ")}.`,
    );
  }
  if (!set.bundled && !isPresent(set)) {
    throw new InputError(`"${name}" has not been fetched yet. Run: npx ortholab fetch ${name}`);
  }
  return pathOf(set, part);
}
