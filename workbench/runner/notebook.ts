import { createHash } from "node:crypto";
import { z } from "zod";
import { InputError } from "../../lib/core/errors";
import type { Bundle, ErrorContent } from "../kernel/protocol";
import { readUtf8 } from "../kernel/sources";

export type Output =
  | { output_type: "stream"; name: string; text: string }
  | { output_type: "display_data"; data: Bundle; metadata: object }
  | { output_type: "execute_result"; data: Bundle; metadata: object; execution_count: number }
  | ({ output_type: "error" } & ErrorContent);

export interface Cell {
  id: string;
  cell_type: "code" | "markdown" | "raw";
  metadata: object;
  source: string;
  execution_count?: number | null;
  outputs?: Output[];
}

/** nbformat 4.5, with each text as one string. */
export interface Notebook {
  cells: Cell[];
  metadata: object;
  nbformat: 4;
  nbformat_minor: number;
}

const schema = z.looseObject({
  nbformat: z.literal(4),
  metadata: z.looseObject({}).default({}),
  cells: z.array(
    z.looseObject({
      id: z.string().optional(),
      cell_type: z.enum(["code", "markdown", "raw"]),
      metadata: z.looseObject({}).default({}),
      source: z.union([z.string(), z.array(z.string()).transform((lines) => lines.join(""))]),
    }),
  ),
});

/** A notebook as it was saved, with its outputs. */
export function readSavedNotebook(path: string): z.infer<typeof schema> {
  const text = readUtf8(path);
  try {
    return schema.parse(JSON.parse(text));
  } catch (error) {
    const issue = error instanceof z.ZodError ? error.issues[0] : undefined;
    const cause = issue ? `${issue.path.join(".")}: ${issue.message}` : (error as Error).message;
    throw new InputError(`${path} is not a Jupyter notebook of format 4 (${cause}).`);
  }
}

/** A notebook ready to run: no outputs, and a distinct id on every cell. */
export async function readNotebook(path: string): Promise<Notebook> {
  const notebook = readSavedNotebook(path);
  const taken = new Set<string>();
  const cells = notebook.cells.map((cell, position) => {
    const id =
      cell.id && !taken.has(cell.id)
        ? cell.id
        : createHash("sha256").update(`${position} ${cell.source}`).digest("hex").slice(0, 8);
    taken.add(id);
    return {
      ...cell,
      id,
      ...(cell.cell_type === "code" && { execution_count: null, outputs: [] }),
    };
  });
  return { ...notebook, cells, nbformat_minor: 5 };
}

const splitLines = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

function storedOutput(output: Output): object {
  if (output.output_type === "stream") return { ...output, text: splitLines(output.text) };
  if (output.output_type === "error") return output;
  const data = Object.entries(output.data).map(([type, value]) => [
    type,
    type.startsWith("text/") && typeof value === "string" ? splitLines(value) : value,
  ]);
  return { ...output, data: Object.fromEntries(data) };
}

function sortKeys(_: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** Laid out as Jupyter saves it, so that saving there changes only what was edited. */
export function notebookText(notebook: Notebook): string {
  const cells = notebook.cells.map((cell) => ({
    ...cell,
    source: splitLines(cell.source),
    outputs: cell.outputs?.map(storedOutput),
  }));
  return `${JSON.stringify({ ...notebook, cells }, sortKeys, 1)}\n`;
}
