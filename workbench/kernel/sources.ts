// The way back from compiled code to the TypeScript that a user can read.
import { isUtf8 } from "node:buffer";
import { existsSync, readFileSync, statSync } from "node:fs";
import { SourceMap, type SourceMapping } from "node:module";
import { dirname, join, relative, resolve, sep } from "node:path";
import { Script } from "node:vm";
import { InputError } from "../../lib/core/errors";
import { isInLibrary } from "../../lib/core/fingerprint";
import { packageRoot } from "../../lib/core/paths";

/** tslab puts this line above a cell. */
export const CELL_PREFIX = "export {};\n";

export interface Source {
  /** A path, or the name of a cell's script. */
  file: string;
  text: string;
}

export interface Compiled extends Source {
  js: string;
  map: string;
  /** The modules that it imports at its top level. */
  imports: string[];
}

/** Lines and columns count from 0, and `text` is that of the whole file. */
export interface Place extends Source {
  line: number;
  column: number;
}

const scripts = new Map<string, Source & { map: string }>();

export function readUtf8(path: string): string {
  const bytes = readFileSync(path);
  if (isUtf8(bytes)) return new TextDecoder().decode(bytes);
  const lines = bytes.toString("latin1").split("\n");
  const line = lines.findIndex((text) => !isUtf8(Buffer.from(text, "latin1"))) + 1;
  throw new InputError(`${path}, line ${line}: expected UTF-8. Save the file in that encoding.`);
}

/** Not a package's, and not the library's. */
export const isUsersFile = (path: string): boolean =>
  !path.includes(`${sep}node_modules${sep}`) && !path.startsWith(join(packageRoot, "dist", sep));

/** Changes whenever the file does. Undefined if there is none. */
export const versionOf = (path: string): number | undefined =>
  statSync(path, { throwIfNoEntry: false })?.ctimeMs;

/** From the notebook's folder if it lies there, and else in full. */
export function shortPath(path: string): string {
  const fromHere = relative(process.cwd(), path);
  return fromHere.startsWith("..") ? path : fromHere;
}

/** The line's number as its writer sees it, and its text. */
export function lineAt({ text, line }: Place): { number: number; code: string } {
  const number = text.startsWith(CELL_PREFIX) ? line : line + 1;
  return { number, code: text.split("\n")[line]?.trim() ?? "" };
}

/** The function that `compiled.js` is the body of, between two pieces of code of one line each. */
export function instantiate<T>(compiled: Compiled, opening: string, closing: string): T {
  const { file, js } = compiled;
  scripts.set(file, compiled);
  try {
    const options = { filename: file, lineOffset: -1 };
    return new Script(`${opening}\n${js}\n${closing}`, options).runInThisContext();
  } catch (error) {
    // What TypeScript lets by and V8 does not, such as a bad regular expression, has no frame.
    // Node gives its place above the stack: "file:line", the code, and carets under the fault.
    const { name, message, stack = "" } = error as Error;
    const [place, , carets = ""] = stack.split("\n");
    const frame = `    at ${place}:${Math.max(carets.indexOf("^"), 0) + 1}`;
    throw Object.assign(error as Error, { stack: `${name}: ${message}\n${frame}` });
  }
}

function librarySource(path: string): (Source & { map: string }) | undefined {
  if (!isInLibrary(path) || !existsSync(`${path}.map`)) return undefined;
  const map = readFileSync(`${path}.map`, "utf8");
  const file = resolve(dirname(path), JSON.parse(map).sources[0]);
  return existsSync(file) ? { file, text: readFileSync(file, "utf8"), map } : undefined;
}

/** Where a position came from: in a script of the kernel's, or in a built file of the library. */
export function locate(script: string, line: number, column: number): Place | undefined {
  const source = scripts.get(script) ?? librarySource(script);
  if (!source) return undefined;
  const entry = new SourceMap(JSON.parse(source.map)).findEntry(line, column) as SourceMapping;
  if (entry.generatedLine !== line) return undefined;
  return { ...source, line: entry.originalLine, column: entry.originalColumn };
}
