import { InputError } from "../../lib/core/errors";
import type { AddText, CorpusFormat } from "./running-text";
import { quote } from "./text-lines";

const TEXT_FIELDS = ["text", "sentence", "content", "body"];

/** Whether the lines open with an object's key or an array of strings. */
export function looksLikeJson(lines: string[]): boolean {
  const head = lines.slice(0, 20).map((line) => line.slice(0, 1000));
  return /^\s*([[\s]*\{\s*"[^"]*"\s*:|\[[[\s]*"[^"]*"\s*,\s*["\d])/.test(head.join(" "));
}

function recordOf(line: string): Record<string, unknown> {
  try {
    return JSON.parse(line) ?? {};
  } catch {
    return {};
  }
}

/** JSON Lines: an object on each line, of which one field is read. */
export function jsonLines(path: string, lines: string[], add: AddText): CorpusFormat | undefined {
  if (!looksLikeJson(lines)) return undefined;
  const first = recordOf(lines.find((line) => line.trim())!);
  const field = TEXT_FIELDS.find((name) => typeof first[name] === "string") ?? "text";
  let number = 0;
  function read(line: string): void {
    number++;
    const text = line.trim() && recordOf(line)[field];
    if (typeof text === "string") return add(text, 1);
    if (text === null) return;
    throw new InputError(
      `${path}, line ${number}: the file is JSON, so expected an object with a "${field}" field ` +
        `on each line (JSON Lines), got ${quote(line)}. Save it so, or as plain text.`,
    );
  }
  return { description: `JSON Lines, by the field "${field}"`, read };
}
