import { inspect } from "node:util";

/** One output in several forms, by MIME type. A front end picks the richest that it knows. */
export interface MimeBundle {
  "text/plain": string;
  [mimeType: string]: unknown;
}

/** Sends Jupyter's `display_data`, or with `update` its `update_display_data`, at once. */
export type Publish = (bundle: MimeBundle, display?: { id: string; update: boolean }) => void;

// A registered symbol, not a class: values made before a reload of the library still draw.
export const BUNDLE: unique symbol = Symbol.for("ortholab.bundle");

/** A value that draws itself as the last value of a cell, or when given to `show`. */
export interface Displayable {
  [BUNDLE](): MimeBundle | Promise<MimeBundle>;
  /** The plain text form, which `console.log` prints too. */
  toString(): string;
}

export function displayable(text: () => string, bundle: Displayable[typeof BUNDLE]): Displayable {
  const printable = { toString: text, [inspect.custom]: text };
  return { ...printable, [BUNDLE]: bundle };
}
