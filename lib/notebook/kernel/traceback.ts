import { inspect, types } from "node:util";
import { sep } from "node:path";
import { packageRoot } from "../../core/paths";
import type { Compiler } from "./compiler";
import type { ErrorContent } from "./protocol";

const CELL_FRAME = /(cell-(\d+)):(\d+):(\d+)\)?$/;
const PLUMBING = /node:|[/\\]tslab[/\\]|[/\\]dist[/\\]kernel[/\\]|\(<anonymous>\)|\(index \d+\)/;

export const cellScript = (count: number): string => `cell-${count}`;

/** What a cell threw, with the frames of cells shown as their own TypeScript lines. */
export function describeError(thrown: unknown, compiler: Compiler): ErrorContent {
  const isError = thrown instanceof Error || types.isNativeError(thrown);
  const {
    name,
    message,
    stack = "",
  } = isError ? thrown : { name: "Error", message: inspect(thrown) };
  const frames = stack.match(/^ {4}at .*$/gm) ?? [];
  const lines = frames.flatMap((frame) => {
    const [, script, count, line, column] = CELL_FRAME.exec(frame) ?? [];
    if (script) {
      const place = compiler.locate(script, Number(line), Number(column));
      return place ? [`    at cell [${count}], line ${place.line}: ${place.text.trim()}`] : [];
    }
    // The library's insides say nothing about a mistake in its input, or about the stop button.
    if (PLUMBING.test(frame) || name === "InputError" || name === "Interrupted") return [];
    return [frame.replace(packageRoot + sep, "")];
  });
  return { ename: name, evalue: message, traceback: [`${name}: ${message}`, ...lines] };
}

/** `problems` are tslab's "line:column - message", with a file name in front for an import. */
export function describeCompileError(problems: string[], code: string): ErrorContent {
  const traceback = problems.map((problem) => {
    const [, line, message] = /^(\d+):\d+ - (.*)$/s.exec(problem) ?? [];
    if (!line) return `CompileError: ${problem}`;
    const text = code.split("\n")[Number(line) - 1] ?? "";
    return `CompileError: ${message}\n    at line ${line}: ${text.trim()}`;
  });
  return { ename: "CompileError", evalue: problems[0], traceback };
}
