import { existsSync, statSync } from "node:fs";
import { InputError } from "../../lib/core/errors";
import { warn } from "../../lib/core/host";
import { dataPath, namesOf, type DataKind } from "../../lib/io/datasets/catalogue";

/** Whether a loader was given the name of a data set, and not a file. A file of that name wins. */
export function isDataName(kind: DataKind, source: string): boolean {
  if (typeof source !== "string") {
    throw new InputError(`Expected a path or the name of a data set, but got ${typeof source}.`);
  }
  const names = namesOf(kind);
  if (!names.includes(source)) {
    if (existsSync(source)) return false;
    throw new InputError(
      `There is no file "${source}", and no ${kind} of that name. The names are: ${names.join(", ")}.`,
    );
  }
  if (!statSync(source, { throwIfNoEntry: false })?.isFile()) return true;
  warn(`Reading the file ./${source}, not the ${kind} that ortholab knows by that name.`);
  return false;
}

/** The file behind a path or the name of a data set. */
export const locate = (kind: DataKind, source: string): string =>
  isDataName(kind, source) ? dataPath(kind, source) : source;
