import { z } from "zod";
import { InputError } from "../../core/errors";
import { parseOptions } from "../../core/options";
import { chartFrame, legendText, legendWidth, type Chart, type ChartFrame } from "./chart-frame";
import { createFigure, type Attributes, type Figure } from "./figure";
import { INK, type FigureOptions } from "./frame";
import { literal, shortenLabel, widest } from "./lettering";
import { placeLabels, POINT_LABEL_SIZE } from "./point-labels";
import { figureOptions, range } from "./schemas";
import { placeSeries, type PlacedSeries, type Series } from "./series";

export interface ChartOptions extends FigureOptions {
  /** Of the plotting area, in pixels. Default: 280. */
  height?: number;
  logX?: boolean;
  logY?: boolean;
  xRange?: readonly [number, number];
  yRange?: readonly [number, number];
  /** A dotted level line, such as the accuracy of chance. */
  reference?: { value: number; label?: string };
}

const MAX_MARKED_POINTS = 40;
const BAR_GAP = 0.25;

const chartOptions = figureOptions.extend({
  height: z.int().min(80).max(4000).optional(),
  logX: z.boolean().optional(),
  logY: z.boolean().optional(),
  xRange: range.optional(),
  yRange: range.optional(),
  reference: z.strictObject({ value: z.number(), label: z.string().optional() }).optional(),
});

function trace({ name, x, y, error, labels }: PlacedSeries, errorColour: string): Attributes {
  const point = `${labels ? "%{text}<br>" : ""}%{x}: %{y}`;
  return {
    name: legendText(name ?? ""),
    showlegend: Boolean(name),
    x,
    y,
    text: labels?.map((label) => literal(shortenLabel(label))),
    error_y: error && { array: error, color: errorColour, thickness: 1.2, width: 3 },
    hovertemplate: `${name ? `${literal(name)}<br>` : ""}${point}<extra></extra>`,
  };
}

function pointTraces({ kind, series }: Chart, { area, x, y }: ChartFrame): Attributes[] {
  const points = series.flatMap((one) =>
    one.x.map((position, point) => ({
      x: x.share(position) * area.width,
      y: y.share(one.y[point] ?? NaN) * area.height,
      label: one.labels?.[point] ?? "",
    })),
  );
  const sides = series.some(({ labels }) => labels) ? placeLabels(points, area) : [];
  return series.map((one) => {
    const textposition = sides.splice(0, one.x.length);
    const isLine = kind === "lineChart";
    const hasMarkers = !isLine || one.x.length <= MAX_MARKED_POINTS;
    return {
      type: "scatter",
      ...trace(one, one.color),
      mode: [isLine && "lines", hasMarkers && "markers", one.labels && "text"]
        .filter(Boolean)
        .join("+"),
      line: { color: one.color, width: 2, dash: one.dashed ? "5px,4px" : "solid" },
      marker: { color: one.color, symbol: one.symbol, size: one.x.length > 300 ? 4 : 7 },
      ...(one.labels && { textposition, textfont: { size: POINT_LABEL_SIZE } }),
    };
  });
}

/** Bars carry their labels, or else their values, above their error bars when all of them fit. */
function barTraces({ series, categories = [] }: Chart, { area }: ChartFrame): Attributes[] {
  const barWidth = (1 - BAR_GAP) / series.length;
  const short = (value: number | null): string =>
    value?.toLocaleString(
      "en",
      Math.abs(value) < 100
        ? { maximumSignificantDigits: Math.abs(value) < 1 ? 2 : 3 }
        : { maximumFractionDigits: 0 },
    ) ?? "";
  const captions = series.map(({ y, labels }) => labels ?? y.map(short));
  const captionsFit =
    widest(captions.flat(), 10) <= (barWidth * area.width) / categories.length + 1;

  return series.flatMap((one, position) => {
    const offset = position * barWidth - (1 - BAR_GAP) / 2;
    const hatching = { shape: "/", fgcolor: one.color, bgcolor: "white", size: 6, solidity: 0.35 };
    const legendgroup = String(position);
    const bars = {
      type: "bar",
      ...trace(one, INK),
      legendgroup,
      offset,
      width: barWidth * 0.94,
      textposition: "none",
      marker: {
        color: one.color,
        ...(one.dashed && { pattern: hatching, line: { color: one.color, width: 1 } }),
      },
    };
    const texts = {
      type: "scatter",
      // An unseen marker lifts the text clear of the bar.
      mode: "markers+text",
      marker: { size: 4, opacity: 0 },
      legendgroup,
      x: one.x.map((slot) => slot + offset + barWidth * 0.47),
      y: one.y.map((value, bar) => value && value + Math.sign(value) * (one.error?.[bar] ?? 0)),
      text: captions[position].map(literal),
      textposition: one.y.map((value) => (value && value < 0 ? "bottom center" : "top center")),
      textfont: { size: 10 },
      cliponaxis: false,
      showlegend: false,
      hoverinfo: "skip",
    };
    return captionsFit ? [bars, texts] : [bars];
  });
}

function chartFigure(
  kind: Chart["kind"],
  name: string,
  series: readonly Series[],
  options: ChartOptions,
): Figure {
  const chart = {
    kind,
    options: parseOptions(kind, chartOptions, options),
    ...placeSeries(kind, series),
  };
  if (chart.categories && (options.logX || options.xRange)) {
    throw new InputError(`${kind}: logX and xRange need numbers on the x axis, got categories`);
  }
  const entries = chart.series.map(({ name, color, dashed }) => [name, color, dashed]);
  return createFigure(name, options.title, {
    legend: {
      key: JSON.stringify([kind, entries, options.reference?.label]),
      width: legendWidth(chart),
    },
    draw(width = chart.options.width, withLegend = true) {
      const around = chartFrame(chart, width, withLegend);
      const data = (kind === "barChart" ? barTraces : pointTraces)(chart, around);
      return { data, layout: around.layout };
    },
  });
}

/** Lines through the points in the order given, with markers on a series of up to 40 points. */
export function lineChart(series: readonly Series[], options: ChartOptions = {}): Figure {
  return chartFigure("lineChart", "Line chart", series, options);
}

/** A group of bars for each x, with one bar from each series. */
export function barChart(series: readonly Series[], options: ChartOptions = {}): Figure {
  return chartFigure("barChart", "Bar chart", series, options);
}

/** Points, with their `labels` placed so as to overlap as little as they can. */
export function scatterPlot(series: readonly Series[], options: ChartOptions = {}): Figure {
  return chartFigure("scatterPlot", "Scatter plot", series, options);
}
