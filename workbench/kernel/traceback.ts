import { inspect, types } from "node:util";
import type { ErrorContent } from "./protocol";
import { lineAt, locate, shortPath, type Place } from "./sources";

const FRAME = /^ {4}at (?:async )?(?:(.+?) \()?(.+):(\d+):(\d+)\)?$/;
const PLUMBING = /^node:|^evalmachine|[/\\]tslab[/\\]/;
/** The kernel itself evaluates what a client asks of it, under this name. */
export const CLIENT_SCRIPT = "client";

export const cellScript = (count: number): string => `cell-${count}`;

/** The compiler's objections. A place in the cell itself has no file. */
export class CompileError extends Error {
  override name = "CompileError";

  constructor(readonly problems: { message: string; place: Place }[]) {
    super(problems[0].message);
  }
}

function describeProblem({ message, place }: CompileError["problems"][number]): string {
  const { number, code } = lineAt(place);
  const where = place.file ? `${shortPath(place.file)}:${number}` : `line ${number}`;
  return `CompileError: ${message}\n    at ${where}: ${code}`;
}

function describeFrame(frame: string, onlyUsersCode: boolean): string[] {
  const [, caller, script, line, column] = FRAME.exec(frame) ?? [];
  if (!script || PLUMBING.test(script) || script.startsWith(__dirname)) return [];
  const place = locate(script, Number(line) - 1, Number(column) - 1);
  // The kernel compiles the user's code under the name of its source.
  if (onlyUsersCode && place?.file !== script) return [];
  const count = /^cell-(\d+)$/.exec(script)?.[1];
  if (!place) return count || script === CLIENT_SCRIPT ? [] : [frame];
  const { number, code } = lineAt(place);
  if (count) return [`    at cell [${count}], line ${number}: ${code}`];
  const where = `${shortPath(place.file)}:${number}:${place.column + 1}`;
  return [`    at ${caller ? `${caller} (${where})` : where}: ${code}`];
}

/** What a cell threw, with each frame shown as its line of TypeScript. */
export function describeError(thrown: unknown): ErrorContent {
  const isError = thrown instanceof Error || types.isNativeError(thrown);
  const {
    name,
    message,
    stack = "",
  } = isError ? thrown : { name: "Error", message: inspect(thrown) };
  if (thrown instanceof CompileError) {
    return { ename: name, evalue: message, traceback: thrown.problems.map(describeProblem) };
  }
  // The library's insides say nothing about a mistake in its input, or about the stop button.
  const onlyUsersCode = name === "InputError" || name === "Interrupted";
  const frames = stack.match(/^ {4}at .*$/gm) ?? [];
  const lines = frames.flatMap((frame) => describeFrame(frame, onlyUsersCode));
  return { ename: name, evalue: message, traceback: [`${name}: ${message}`, ...lines] };
}
