import { accessSync, constants, existsSync, realpathSync, statSync } from "node:fs";
import { dirname, resolve, sep } from "node:path";
import { InputError } from "../core/errors";

const realPath = (path: string): string => (existsSync(path) ? realpathSync(path) : resolve(path));

const nearestExisting = (path: string): string =>
  existsSync(path) ? path : nearestExisting(dirname(path));

function checkWritable(path: string): void {
  const isNoFile = existsSync(resolve(path)) && !statSync(resolve(path)).isFile();
  if (isNoFile || path.endsWith(sep)) {
    throw new InputError(`Expected a file to write, but "${path}" is a folder, pipe or device.`);
  }
  const folder = nearestExisting(dirname(realPath(path)));
  if (!statSync(folder).isDirectory()) {
    throw new InputError(`Cannot write ${path}: ${folder} is not a folder.`);
  }
  accessSync(folder, constants.W_OK);
}

/** Refuses, before a long run, the files that could not be written after it, or must not be. */
export function checkOutputs(outputs: string[], inputs: string[]): void {
  const taken = new Set(inputs.map(realPath));
  for (const path of outputs) {
    checkWritable(path);
    if (taken.has(realPath(path))) {
      throw new InputError(`${path} is named twice, and writing it would destroy the other use.`);
    }
    taken.add(realPath(path));
  }
}
