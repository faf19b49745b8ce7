import { z } from "zod";
import { parseOptions } from "../core/options";
import { escapeHtml } from "./html";

/** White text stands out on each, in a light theme and a dark one. */
const COLOURS = { green: "#00734f", red: "#b83a00", amber: "#8a6100", grey: "#666" };
const MARK: unique symbol = Symbol.for("ortholab.marked");

/** Options of `marked`. */
export interface Mark {
  colour?: keyof typeof COLOURS;
  /** A web address, or another notebook and heading, as in "04-max-alignment.ipynb#What-we-find". */
  link?: string;
}

/** What `marked` gives. */
export interface Marked {
  text: string;
  [MARK]: Mark;
}

const schema = z.strictObject({
  colour: z.enum(["green", "red", "amber", "grey"]).optional(),
  link: z
    .string()
    .regex(/^(https?:\/\/|[^:]*([#/]|$))/, "expected a web address or a path")
    .optional(),
});

/**
 * Text for a cell of a `table`, on a colour or as a link. A cell may also be a list of such and of
 * plain strings. A saved table keeps the text alone.
 */
export function marked(text: string, mark: Mark): Marked {
  return { text: String(text), [MARK]: parseOptions("marked", schema, mark) };
}

const isMarked = (value: unknown): value is Marked => MARK in Object(value);

/** The pieces of a cell, if any of them is marked. */
export function markedPieces(value: unknown): Marked[] | undefined {
  const pieces = [value].flat();
  if (!pieces.some(isMarked)) return undefined;
  return pieces.map((piece) => (isMarked(piece) ? piece : marked(String(piece), {})));
}

export function markedHtml({ text, [MARK]: { colour, link } }: Marked): string {
  const badge = "color:#fff;font-weight:600;padding:1px 6px;border-radius:4px;white-space:nowrap";
  const shown = colour
    ? `<span style="background-color:${COLOURS[colour]};${badge}">${escapeHtml(text)}</span>`
    : escapeHtml(text);
  return link ? `<a href="${escapeHtml(link)}">${shown}</a>` : shown;
}
