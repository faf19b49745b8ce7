// What the commands share about the files that they are given: encodings, and outputs that are safe.
import { accessSync, constants, existsSync, fstatSync, realpathSync, statSync } from "node:fs";
import type { Stats } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { Option } from "commander";
import { InputError } from "../../lib/core/errors";
import { isDescriptor } from "../../lib/core/files";
import { checkOutput, type OutputForm } from "../../lib/core/outputs";
import { collect } from "./arguments";

export interface EncodingFlags {
  /** Each is NAME for all inputs, or FILE=NAME for one. */
  encoding?: string[];
}

type Path = string | undefined;
export type Output = [path: Path, form?: OutputForm];

export const isGiven = (path: Path): path is string => path !== undefined;

const identityOf = ({ dev, ino }: Stats): string => `${dev}:${ino}`;

const nearestExisting = (path: string): string =>
  existsSync(path) ? path : nearestExisting(dirname(path));

/** The same for every name of one file, whether or not it exists yet. */
function fileAt(path: string): string {
  const existing = nearestExisting(path);
  return join(identityOf(statSync(existing)), relative(existing, path));
}

export const encodingOption = (): Option =>
  new Option(
    "--encoding <[file=]name>",
    "of one input, or of all the others; may be repeated (default: utf-8)",
  ).argParser(collect);

const encodingsOf = ({ encoding = [] }: EncodingFlags): { file: string; name: string }[] =>
  encoding.map((text) => {
    const sign = text.lastIndexOf("=");
    return { file: text.slice(0, Math.max(0, sign)), name: text.slice(sign + 1) };
  });

export function encodingOf(path: string, flags: EncodingFlags): string | undefined {
  const all = encodingsOf(flags);
  const own = all.findLast(({ file }) => file && fileAt(file) === fileAt(path));
  return (own ?? all.findLast(({ file }) => !file))?.name;
}

function checkFolder(path: string): void {
  const folder = nearestExisting(dirname(existsSync(path) ? realpathSync(path) : path));
  if (!statSync(folder).isDirectory()) {
    throw new InputError(`Cannot write ${path}: ${folder} is not a folder.`);
  }
  accessSync(folder, constants.W_OK);
}

/** Refuses, before a long run, the files that could not be written after it, or must not be. */
export async function checkFiles(
  inputs: Path[],
  outputs: Output[],
  flags: EncodingFlags = {},
): Promise<void> {
  const taken = new Set(inputs.filter(isGiven).map(fileAt));
  const stray = encodingsOf(flags).find(({ file }) => file && !taken.has(fileAt(file)));
  if (stray) throw new InputError(`--encoding names ${stray.file}, which is not an input here.`);

  for (const [path, form] of outputs) {
    if (!isGiven(path)) continue;
    const old = existsSync(resolve(path)) ? statSync(resolve(path)) : undefined;
    if (old?.isDirectory() || path.endsWith(sep)) {
      throw new InputError(`Expected a file to write, but "${path}" is a folder.`);
    }
    // A pipe or a device is written in place, and a second use destroys nothing.
    if (old && !old.isFile()) continue;
    if (taken.has(fileAt(path))) {
      throw new InputError(`${path} is named twice, and writing it would destroy the other use.`);
    }
    if (old && identityOf(old) === identityOf(fstatSync(0))) {
      throw new InputError(`${path} is the standard input, and writing it would destroy that.`);
    }
    taken.add(fileAt(path));
    if (isDescriptor(path)) continue;
    checkFolder(path);
    await checkOutput(path, form);
  }
}

/** Writes each output that was asked for. One that fails does not cost the run the others. */
export async function writeEach(
  ...outputs: [path: Path, write: (path: string) => Promise<void>][]
): Promise<void> {
  for (const [path, write] of outputs) {
    if (!isGiven(path)) continue;
    await write(path).catch((error: unknown) => {
      if (!(error instanceof InputError || "syscall" in Object(error))) throw error;
      console.error(`ortholab: ${(error as Error).message}`);
      process.exitCode = 1;
    });
  }
}

export const isStandardOutput = (path: string): boolean =>
  isDescriptor(path) && identityOf(statSync(path)) === identityOf(fstatSync(1));
