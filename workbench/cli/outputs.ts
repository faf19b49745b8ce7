import { accessSync, constants, existsSync, fstatSync, realpathSync, statSync } from "node:fs";
import type { Stats } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { InputError } from "../../lib/core/errors";

const DESCRIPTOR = /^\/(dev\/std(out|err)|(dev|proc\/self)\/fd\/\d+)$/;

export const isGiven = (path?: string): path is string => path !== undefined;

const statOf = (path: string): Stats | undefined => (existsSync(path) ? statSync(path) : undefined);

const identityOf = ({ dev, ino }: Stats): string => `${dev}:${ino}`;

const nearestExisting = (path: string): string =>
  existsSync(path) ? path : nearestExisting(dirname(path));

/** The same for every name of one file, whether or not it exists yet. */
function fileAt(path: string): string {
  const existing = nearestExisting(path);
  return join(identityOf(statSync(existing)), relative(existing, path));
}

function checkFolder(path: string): void {
  const folder = nearestExisting(dirname(existsSync(path) ? realpathSync(path) : path));
  if (!statSync(folder).isDirectory()) {
    throw new InputError(`Cannot write ${path}: ${folder} is not a folder.`);
  }
  accessSync(folder, constants.W_OK);
}

/** Refuses, before a long run, the files that could not be written after it, or must not be. */
export function checkOutputs(outputs: string[], inputs: string[]): void {
  const taken = new Set(inputs.filter(existsSync).map(fileAt));
  for (const path of outputs) {
    const old = statOf(resolve(path));
    if (old?.isDirectory() || path.endsWith(sep)) {
      throw new InputError(`Expected a file to write, but "${path}" is a folder.`);
    }
    // A pipe or a device is written in place, and a second use destroys nothing.
    if (old && !old.isFile()) continue;
    if (!DESCRIPTOR.test(path)) checkFolder(path);
    if (taken.has(fileAt(path))) {
      throw new InputError(`${path} is named twice, and writing it would destroy the other use.`);
    }
    taken.add(fileAt(path));
  }
}

export const isStandardOutput = (path: string): boolean =>
  DESCRIPTOR.test(path) && identityOf(statSync(path)) === identityOf(fstatSync(1));
