import { z } from "zod";
import { InputError } from "../core/errors";
import { parseOptions } from "../core/options";
import { createFigure, PAGE_WIDTH, PLOT, type Figure, type Plot } from "./figure";
import { layOut } from "./layout";

export interface PanelOptions {
  title?: string;
  /** Default: 2. */
  columns?: number;
  /** Of the whole figure, in pixels. It grows if the labels need more. Default: 920. */
  width?: number;
}

const MAX_PANELS = 36;

const panelOptions = z.strictObject({
  title: z.string().optional(),
  columns: z.int().min(1).default(2),
  width: z.int().min(200).max(4000).default(PAGE_WIDTH),
});

function plotsOf(figures: readonly Figure[]): Plot[] {
  if (!Array.isArray(figures) || figures.length === 0 || figures.length > MAX_PANELS) {
    const got = Array.isArray(figures) ? figures.length : typeof figures;
    throw new InputError(`panels: expected an array of 1 to ${MAX_PANELS} figures, got ${got}`);
  }
  return figures.map((figure, at) => {
    if (figure?.[PLOT]) return figure[PLOT];
    throw new InputError(`panels: expected a heatmap, a chart or a scatter plot at position ${at}`);
  });
}

/**
 * Up to 36 figures side by side, row after row. Each is laid out again to fit, so edit the `spec` of
 * the result and not of its parts. Charts of the same series share a legend.
 */
export function panels(figures: readonly Figure[], options: PanelOptions = {}): Figure {
  const { title, width, ...settings } = parseOptions("panels", panelOptions, options);
  const plots = plotsOf(figures);
  const columns = Math.min(settings.columns, plots.length);
  const isShared = plots.every(({ legend }) => legend?.key === plots[0].legend?.key);
  const sharedWidth = (isShared && plots[0].legend?.width) || 0;
  const cellWidth = Math.floor((width - sharedWidth) / columns);
  const drawn = plots.map((plot, at) =>
    at === columns - 1 ? plot.draw(cellWidth + sharedWidth) : plot.draw(cellWidth, !isShared),
  );
  const lone = plots.length === 1 ? plots[0] : undefined;
  return createFigure("Panels", title, layOut(drawn, columns, title), lone);
}
