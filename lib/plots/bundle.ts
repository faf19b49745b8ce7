import { inspect } from "node:util";
import { escapeHtml, NO_MATH } from "./html";
import type { PlotlySpec } from "./layout";

/** One output in several forms, by MIME type. A front end picks the richest that it knows. */
export interface MimeBundle {
  "text/plain": string;
  [mimeType: string]: unknown;
}

/** Sends Jupyter's `display_data`, or with `update` its `update_display_data`, at once. */
export type Publish = (bundle: MimeBundle, display?: { id: string; update: boolean }) => void;

export const PLOTLY = "application/vnd.plotly.v1+json";

/** An output's metadata: a figure's alternative text, where nbconvert and the report look for it. */
export function metadataOf(bundle: MimeBundle): object {
  const alt = (bundle[PLOTLY] as PlotlySpec | undefined)?.layout?.meta?.alt;
  return alt ? { "image/png": { alt } } : {};
}

function asHtml(bundle: MimeBundle): string {
  const { "text/html": html, "image/png": picture } = bundle as Record<string, string | undefined>;
  const text = escapeHtml(bundle["text/plain"]);
  if (picture) return `<div><img alt="${text}" src="data:image/png;base64,${picture}"></div>`;
  return html ?? `<pre ${NO_MATH}>${text}</pre>`;
}

/** Several outputs as one. A figure among others is a still picture. */
export function stack(bundles: MimeBundle[]): MimeBundle {
  if (bundles.length === 1) return bundles[0];
  return {
    "text/plain": bundles.map((bundle) => bundle["text/plain"]).join("\n"),
    "text/html": bundles.map(asHtml).join(""),
  };
}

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
