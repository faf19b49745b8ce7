import { InputError } from "../../lib/core/errors";
import type { RecordReader, Visit } from "./records";
import { quote } from "./text-lines";

/** What the field or the column that holds a record's text is called. */
export const TEXT_FIELDS = ["text", "sentence", "content", "body"];

/** Whether the lines open with an object's key or an array of strings. */
export function looksLikeJson(lines: string[]): boolean {
  const head = lines.slice(0, 20).map((line) => line.slice(0, 1000));
  return /^\s*([[\s]*\{\s*"[^"]*"\s*:|\[[[\s]*"[^"]*"\s*,\s*["\d])/.test(head.join(" "));
}

/** Undefined for a line that is not JSON. */
export function jsonValue(line: string): unknown {
  try {
    return JSON.parse(line.trim());
  } catch {
    return undefined;
  }
}

const fieldOf = (value: unknown, field: string): unknown =>
  (value as Record<string, unknown> | null | undefined)?.[field];

/** JSON Lines: on each line a string, or an object of which one field is read. */
export function jsonLines(
  path: string,
  lines: string[],
  visit: Visit<string>,
): RecordReader | undefined {
  const sample = lines.slice(0, 200).filter((line) => line.trim());
  const isString = (line: string): boolean => typeof jsonValue(line) === "string";
  const isDeclared = /\.(jsonl|ndjson)(\.gz)?$/i.test(path) || looksLikeJson(lines);
  if (!isDeclared) {
    if (sample.length === 0 || !sample.every(isString)) return undefined;
    // They may as well be lines of speech, so a later one need not be JSON, and a blank one counts.
    return {
      description: "lines in quotes",
      read: (text, line) => visit(isString(text) ? (jsonValue(text) as string) : text, line),
    };
  }
  const first = sample.map(jsonValue);
  const holdsText = (name: string): boolean =>
    first.some((value) => typeof fieldOf(value, name) === "string");
  const field = TEXT_FIELDS.find(holdsText) ?? "text";
  function read(json: string, line: number): void {
    if (!json.trim()) return;
    const value = jsonValue(json);
    const text = typeof value === "string" || value === null ? value : fieldOf(value, field);
    if (typeof text === "string" || text === null) return visit(text ?? "", line);
    throw new InputError(
      `${path}, line ${line}: the file is JSON, so expected a string or an object with a "${field}" ` +
        `field on each line (JSON Lines), got ${quote(json)}. Save it so, or as plain text.`,
    );
  }
  const byField = holdsText(field) ? `, by the field "${field}"` : "";
  return { description: `JSON Lines${byField}`, read };
}
