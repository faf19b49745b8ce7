import { extname } from "node:path";
import { InputError } from "../core/errors";
import { writeOutput } from "../core/outputs";
import { notify } from "../core/host";
import { displayable, PLOTLY, type Displayable, type MimeBundle } from "./bundle";
import type { Panel, PlotlySpec } from "./layout";
import { renderPdf, renderPng, renderSvg, shownPng } from "./renderer";

/**
 * A plotly figure and its PNG. JupyterLab shows the PNG, and turns it interactive under the pointer.
 * All text is literal, so write `c₁` and not LaTeX, and a label is cut at 80 characters. PNGs are set
 * in DejaVu Sans; scripts other than Latin, Greek and Cyrillic also use the system's fonts.
 */
export interface Figure extends Displayable {
  /**
   * Change it before the figure is shown or saved. Text put here is read as plotly's markup.
   * `layout.meta.alt` is the figure's alternative text.
   */
  spec: PlotlySpec;
  /** Writes a .png, at twice the size on screen, or a vector .svg or .pdf. */
  save(path: string): Promise<void>;
}

/** What `panels` needs in order to lay a figure out afresh. Widths are in pixels. */
export interface Plot {
  draw(width?: number, withLegend?: boolean): Panel;
  /** Plots with the same key can share one legend. */
  legend?: { key: string; width: number };
}

/** What JupyterLab has room for on a screen of 1366 pixels, with its file browser open. */
export const PAGE_WIDTH = 920;

export const PLOT: unique symbol = Symbol.for("ortholab.plot");

/** A copy as plain JSON, without the digits that would only swell a saved notebook. */
function rounded(spec: PlotlySpec): PlotlySpec {
  const round = (_: string, value: unknown): unknown =>
    typeof value === "number" && Math.abs(value) < 1e4 ? Number(value.toPrecision(6)) : value;
  return JSON.parse(JSON.stringify(spec, round));
}

export function createFigure(
  kind: string,
  title: string | undefined,
  drawn: PlotlySpec,
  plot?: Plot,
): Figure {
  const text = title ? `[${kind}: ${title}]` : `[${kind}]`;

  async function bundle(): Promise<MimeBundle> {
    const spec = rounded(figure.spec);
    if (spec.layout.width > PAGE_WIDTH) {
      const size = `This figure is ${spec.layout.width} pixels wide`;
      notify(
        `${size}, and a laptop shows about ${PAGE_WIDTH}. Leave out its width, or draw fewer columns.`,
      );
    }
    const png = (await shownPng(spec)).toString("base64");
    return { [PLOTLY]: spec, "image/png": png, "text/plain": text };
  }

  async function save(path: string): Promise<void> {
    const format = extname(path).toLowerCase();
    if (![".png", ".svg", ".pdf"].includes(format)) {
      throw new InputError(`save: expected a path that ends in .png, .svg or .pdf, got "${path}"`);
    }
    const spec = rounded(figure.spec);
    const render = format === ".svg" ? renderSvg : format === ".pdf" ? renderPdf : undefined;
    await writeOutput(path, await (render?.(spec) ?? renderPng(spec, 2)));
  }

  // Plotly's toolbar would otherwise offer to upload the figure's data.
  const spec = rounded({ ...drawn, config: { displaylogo: false, showSendToCloud: false } });
  const figure = { ...displayable(() => text, bundle), spec, save, [PLOT]: plot };
  return figure;
}
