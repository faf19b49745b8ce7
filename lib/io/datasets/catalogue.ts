import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../core/errors";
import { warn } from "../../core/host";
import { homePath, packageRoot } from "../../core/paths";

export type DataKind = "corpus" | "vectors" | "dictionary";
export type DictionaryPart = "dev" | "test";

/** A data set that the loaders know by name. */
export interface DataSet {
  name: string;
  kind: DataKind;
  description: string;
  /** False for those that `ortholab fetch` brings. */
  bundled: boolean;
  present: boolean;
}

interface Family {
  kind: DataKind;
  description: string;
  names: string[];
  /** The folder under data/ of a bundled family. */
  folder?: string;
  extension: string;
}

const FAMILIES: Family[] = [
  {
    kind: "corpus",
    description: "word counts of a Europarl sample",
    names: ["da", "de", "el", "en", "es", "fi", "fr", "it", "nl", "pt", "sv"],
    folder: "corpora",
    extension: "tsv.gz",
  },
  {
    kind: "vectors",
    description: "up to 20,000 of spaCy's word vectors",
    names: ["de", "el", "en", "fi", "it"],
    folder: "vectors",
    extension: "int8.gz",
  },
  {
    kind: "dictionary",
    description: "Wiktionary lemmas that share a WordNet synset",
    names: ["en-de", "en-el", "en-fi", "en-it"],
    folder: "dictionaries",
    extension: "tsv.gz",
  },
  {
    kind: "corpus",
    description: "word counts of all of Europarl v7",
    names: ["de-europarl", "el-europarl", "en-europarl"],
    extension: "tsv",
  },
  {
    kind: "vectors",
    description: "200,000 of spaCy's word vectors (needs a conda tool)",
    names: ["de-full", "en-full", "fi-full"],
    extension: "bin",
  },
  {
    kind: "vectors",
    description: "the vectors of Dinu et al. and Artetxe et al.",
    names: ["de-dinu", "en-dinu", "fi-dinu", "it-dinu"],
    extension: "vec.gz",
  },
  {
    kind: "dictionary",
    description: "the dictionaries of Dinu et al. and Artetxe et al.",
    names: ["en-de-dinu", "en-fi-dinu", "en-it-dinu"],
    extension: "txt",
  },
  {
    kind: "dictionary",
    description: "the MUSE dictionaries (CC BY-NC 4.0)",
    names: ["en-de-muse", "en-el-muse", "en-fi-muse", "en-it-muse"],
    extension: "txt",
  },
];

export const DICTIONARY_PARTS: DictionaryPart[] = ["dev", "test"];

function pathOf({ folder, extension }: Family, name: string, part?: DictionaryPart): string {
  const file = [name, part, extension].filter(Boolean).join(".");
  return folder ? join(packageRoot, "data", folder, file) : homePath("data", file);
}

function isPresent(family: Family, name: string): boolean {
  const parts = family.kind === "dictionary" ? DICTIONARY_PARTS : [undefined];
  return parts.every((part) => existsSync(pathOf(family, name, part)));
}

/** Every named data set, and whether it is on this machine. */
export function listData(): DataSet[] {
  return FAMILIES.flatMap((family) =>
    family.names.map((name) => ({
      name,
      kind: family.kind,
      description: family.description,
      bundled: family.folder !== undefined,
      present: isPresent(family, name),
    })),
  );
}

/** Whether the data set of this name is bundled or was fetched. */
export function hasData(name: string): boolean {
  return listData().some((set) => set.name === name && set.present);
}

/** The file behind what a loader was given: a path, or else the name of a data set. */
export function locate(kind: DataKind, source: string, part?: DictionaryPart): string {
  if (typeof source !== "string") {
    throw new InputError(`Expected a path or the name of a data set, but got ${typeof source}.`);
  }
  const families = FAMILIES.filter((family) => family.kind === kind);
  const family = families.find(({ names }) => names.includes(source));
  if (!family) {
    if (part === undefined && existsSync(source)) return source;
    const names = families.flatMap(({ names }) => names).join(", ");
    throw new InputError(
      part === undefined
        ? `There is no file "${source}", and no ${kind} of that name. The names are: ${names}.`
        : `Only a named dictionary has a "${part}" part, and "${source}" is none of: ${names}.`,
    );
  }
  if (part === undefined && statSync(source, { throwIfNoEntry: false })?.isFile()) {
    warn(`Reading the file ./${source}, not the ${kind} that ortholab knows by that name.`);
    return source;
  }
  if (kind === "dictionary" && part === undefined) {
    throw new InputError(`Say which part of the dictionary "${source}" to read: "dev" or "test".`);
  }
  if (!family.folder && !isPresent(family, source)) {
    throw new InputError(`"${source}" has not been fetched yet. Run: npx ortholab fetch ${source}`);
  }
  return pathOf(family, source, part);
}
