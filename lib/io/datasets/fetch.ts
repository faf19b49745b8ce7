import { mkdir, mkdtemp, rename, rm } from "node:fs/promises";
import { InputError } from "../../core/errors";
import { homePath } from "../../core/paths";
import { readWordPairs } from "../formats/word-pairs";
import { readWord2vec } from "../formats/word2vec";
import { listData, type DataSet } from "./catalogue";
import type { TransferOptions } from "./download";
import { RECIPES } from "./recipes";

export interface FetchOptions extends TransferOptions {
  /** The address of a folder that holds the same files as the publisher's, or as conda-forge. */
  mirror?: string;
  /** Fetches again what is already here. */
  force?: boolean;
}

export function findData(name: string): DataSet {
  const sets = listData();
  const set = sets.find((each) => each.name === name);
  if (set) return set;
  const names = sets.filter(({ bundled }) => !bundled).map((each) => each.name);
  throw new InputError(
    `There is no data set "${name}". These can be fetched: ${names.join(", ")}.`,
  );
}

/**
 * Brings a named data set into the private folder, and says whether there was anything to do.
 * Its files are made apart and read through, and get their real names last.
 */
export async function fetchData(name: string, options: FetchOptions = {}): Promise<boolean> {
  const { kind, bundled, present } = findData(name);
  if (bundled || (present && !options.force)) return false;
  const [, languages, family] = /^(.*)-(.*)$/.exec(name)!;
  await mkdir(homePath("data"), { recursive: true });
  const folder = await mkdtemp(homePath("data", "partial-"));
  try {
    const files = await RECIPES[`${kind} ${family}`](languages, { ...options, folder });
    for (const path of Object.values(files)) {
      if (kind === "vectors") await readWord2vec(path, options);
      if (kind === "dictionary") await readWordPairs(path, options);
    }
    for (const [file, path] of Object.entries(files)) await rename(path, homePath("data", file));
    return true;
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
