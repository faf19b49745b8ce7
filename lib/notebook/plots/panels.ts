import { z } from "zod";
import { InputError } from "../../core/errors";
import { parseOptions } from "../../core/options";
import {
  createFigure,
  PLOT,
  type Attributes,
  type Figure,
  type Plot,
  type PlotlySpec,
} from "./figure";
import { RIGHT_MARGIN } from "./chart-frame";
import { LINE_HEIGHT, literalLines, wrap } from "./lettering";

export interface PanelOptions {
  title?: string;
  /** Default: 2. */
  columns?: number;
  /** Of the whole figure, in pixels. It grows if the labels need more. Default: 960. */
  width?: number;
}

/** A panel's plotting area in shares of the whole figure, from the bottom left. */
type Domain = { x: [number, number]; y: [number, number] };

const MAX_PANELS = 36;
const TITLE_SIZE = 16;

const panelOptions = z.strictObject({
  title: z.string().optional(),
  columns: z.int().min(1).default(2),
  width: z.int().min(200).max(4000).default(960),
});

const sum = (values: number[]): number => values.reduce((a, b) => a + b, 0);

function plotsOf(figures: readonly Figure[]): Plot[] {
  if (!Array.isArray(figures) || figures.length === 0 || figures.length > MAX_PANELS) {
    const got = Array.isArray(figures) ? figures.length : typeof figures;
    throw new InputError(`panels: expected an array of 1 to ${MAX_PANELS} figures, got ${got}`);
  }
  return figures.map((figure, position) => {
    const plot = (figure as { [PLOT]?: Plot } | undefined)?.[PLOT];
    if (plot && !("xaxis2" in figure.spec.layout)) return plot;
    throw new InputError(
      `panels: expected a heatmap, a chart or a scatter plot at position ${position}`,
    );
  });
}

/** Moves a lone plot onto axes and a legend of its own number. */
function relocate({ data, layout }: PlotlySpec, position: number, domain: Domain): PlotlySpec {
  const suffix = position === 0 ? "" : String(position + 1);
  const [xaxis, yaxis, legend] = [`x${suffix}`, `y${suffix}`, `legend${suffix}`];
  const topRight = { x: domain.x[1], y: domain.y[1] };
  const inLegend = (item: Attributes): Attributes => ({
    legend,
    showlegend: Boolean(layout.showlegend && item.showlegend),
  });
  const onAxes = (item: Attributes): Attributes => ({
    ...item,
    xref: item.xref.replace("x", xaxis),
    yref: item.yref.replace("y", yaxis),
  });
  return {
    data: data.map((trace) => ({
      ...trace,
      ...inLegend(trace),
      xaxis,
      yaxis,
      colorbar: trace.colorbar && { ...trace.colorbar, ...topRight },
    })),
    layout: {
      [`xaxis${suffix}`]: { ...layout.xaxis, domain: domain.x, anchor: yaxis },
      [`yaxis${suffix}`]: { ...layout.yaxis, domain: domain.y, anchor: xaxis },
      [legend]: { ...layout.legend, ...topRight },
      annotations: layout.annotations.map(onAxes),
      shapes: (layout.shapes ?? []).map((shape: Attributes) => ({
        ...onAxes(shape),
        ...inLegend(shape),
      })),
    },
  };
}

function arrange(specs: PlotlySpec[], columns: number, title: string | undefined): PlotlySpec {
  const layouts = specs.map(({ layout }) => layout);
  const inRow = (row: number): Attributes[] => layouts.slice(row * columns, (row + 1) * columns);
  const rows = Array.from({ length: Math.ceil(specs.length / columns) }, (_, row) => inRow(row));
  const widths = rows[0].map((_, column) =>
    Math.max(...rows.map((row) => row[column]?.width ?? 0)),
  );
  // Plotting areas in a row start level, however many lines their titles take.
  const tops = rows.map((row) => Math.max(...row.map(({ margin }) => margin.t)));
  const heights = rows.map(
    (row, at) => tops[at] + Math.max(...row.map(({ height, margin }) => height - margin.t)),
  );
  const titleLines = title ? wrap(title, sum(widths) - 24, TITLE_SIZE) : [];
  const titleHeight = title ? 10 + Math.ceil(titleLines.length * TITLE_SIZE * LINE_HEIGHT) : 0;
  const [width, height] = [sum(widths), titleHeight + sum(heights)];

  const placed = specs.map((spec, position) => {
    const [row, column] = [Math.floor(position / columns), position % columns];
    const { l, r, t, b } = spec.layout.margin;
    const left = sum(widths.slice(0, column));
    const top = height - titleHeight - sum(heights.slice(0, row)) - tops[row];
    return relocate(spec, position, {
      x: [(left + l) / width, (left + spec.layout.width - r) / width],
      y: [(top - (spec.layout.height - t - b)) / height, top / height],
    });
  });
  const heading = {
    text: literalLines(titleLines),
    xref: "paper",
    yref: "paper",
    x: 0.5,
    y: 1,
    yanchor: "top",
    yshift: -6,
    showarrow: false,
    font: { size: TITLE_SIZE },
  };
  return {
    data: placed.flatMap(({ data }) => data),
    layout: {
      ...layouts[0],
      ...Object.assign({}, ...placed.map(({ layout }) => layout)),
      width,
      height,
      margin: { l: 0, r: 0, t: 0, b: 0, autoexpand: false },
      showlegend: layouts.some(({ showlegend }) => showlegend),
      annotations: [
        ...placed.flatMap(({ layout }) => layout.annotations),
        ...(title ? [heading] : []),
      ],
      shapes: placed.flatMap(({ layout }) => layout.shapes),
    },
  };
}

/** With one legend for all, a click on an entry hides that series in every panel. */
function linkSeries(spec: PlotlySpec, prefix: string): PlotlySpec {
  const data = spec.data.map((trace, position) => ({
    ...trace,
    legendgroup: `${prefix}${trace.legendgroup ?? position}`,
  }));
  return { ...spec, data };
}

/**
 * Figures side by side, row after row. Each is laid out again to fit, so edit the `spec` of the
 * result and not of its parts. Charts of the same series share a legend.
 */
export function panels(figures: readonly Figure[], options: PanelOptions = {}): Figure {
  const settings = parseOptions("panels", panelOptions, options);
  const plots = plotsOf(figures);
  const columns = Math.min(settings.columns, plots.length);
  const shared = plots.every(({ legend }) => legend?.key === plots[0].legend?.key)
    ? plots[0].legend
    : undefined;
  const cellWidth = Math.floor((settings.width - (shared?.width ?? 0)) / columns);

  const specs = plots.map((plot, position) => {
    if (!shared) return linkSeries(plot.draw(cellWidth), `${position}.`);
    const hasLegend = position === columns - 1 && shared.width > 0;
    return linkSeries(
      plot.draw(cellWidth + (hasLegend ? shared.width - RIGHT_MARGIN : 0), hasLegend),
      "",
    );
  });
  return createFigure("Panels", settings.title, {
    draw: () => arrange(specs, columns, settings.title),
  });
}
