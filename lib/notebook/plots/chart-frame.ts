import type { ChartOptions } from "./charts";
import type { Attributes } from "./figure";
import { axisMargin, bottomTicks, frame, INK } from "./frame";
import { FONT_SIZE, literalLines, shortenLabel, widest, wrap } from "./lettering";
import { createScale, type Scale } from "./scale";
import type { PlacedSeries } from "./series";

export interface Chart {
  kind: "lineChart" | "barChart" | "scatterPlot";
  series: PlacedSeries[];
  categories?: string[];
  options: ChartOptions;
}

export interface ChartFrame {
  layout: Attributes;
  area: { width: number; height: number };
  x: Scale;
  y: Scale;
}

const [AREA_WIDTH, AREA_HEIGHT, MIN_AREA_WIDTH] = [520, 280, 160];
export const RIGHT_MARGIN = 24;
const MIN_CATEGORY_WIDTH = 13;
const LEGEND = { textWidth: 190, keyWidth: 56, rowHeight: 19 };
const AXIS = {
  gridcolor: "#ebebeb",
  linecolor: "#888888",
  showline: true,
  zeroline: false,
  ticks: "outside",
  ticklen: 4,
  tickcolor: "#888888",
};

const legendLines = (name: string): string[] => wrap(shortenLabel(name), LEGEND.textWidth);
export const legendText = (name: string): string => literalLines(legendLines(name));

/** The lines of every entry. A lone series needs no legend. */
function legendEntries({ series, options }: Chart): string[] {
  const names = [...series.map(({ name }) => name), options.reference?.label];
  if (series.length === 1 && !options.reference?.label) return [];
  return names.flatMap((name) => (name ? legendLines(name) : []));
}

/** The room that the legend takes on the right, in pixels. */
export function legendWidth(chart: Chart): number {
  const entries = legendEntries(chart);
  return entries.length > 0 ? widest(entries) + LEGEND.keyWidth : 0;
}

function yScale({ kind, series, options }: Chart): Scale {
  const ends = series.flatMap(({ y, error }) =>
    y.flatMap((value, point) => {
      if (value === null) return [];
      const reach = error?.[point] ?? 0;
      return options.logY && value <= reach
        ? [value, value + reach]
        : [value - reach, value + reach];
    }),
  );
  return createScale(options.reference ? [...ends, options.reference.value] : ends, {
    name: `${kind}: the y axis`,
    log: options.logY,
    range: options.yRange,
    padding: 0.08,
    fromZero: kind === "barChart",
  });
}

function xScale({ kind, series, categories, options }: Chart): Scale {
  const name = `${kind}: the x axis`;
  if (categories)
    return createScale([], { name, range: [-0.5, categories.length - 0.5], padding: 0 });
  const padding = series.some(({ labels }) => labels) ? 0.08 : 0.04;
  return createScale(
    series.flatMap(({ x }) => x),
    { name, log: options.logX, range: options.xRange, padding },
  );
}

const tickText = (value: number): string =>
  value.toLocaleString("en", Number.isInteger(value) ? {} : { maximumSignificantDigits: 4 });

/** A sweep is read best with a tick at each value tried. On a log axis, some of them will do. */
function sweepTicks({ kind, series, options }: Chart, scale: Scale, width: number): Attributes {
  const tried = [...new Set(series.flatMap(({ x }) => x))].sort((a, b) => a - b);
  if (kind !== "lineChart" || tried.length > 16) return {};
  const tickvals = tried.slice(0, 1);
  for (const value of tried) {
    const last = tickvals[tickvals.length - 1];
    const gap = (scale.share(value) - scale.share(last)) * width;
    if (gap >= widest([last, value].map(tickText)) + 4) tickvals.push(value);
  }
  if (tickvals.length < tried.length && !options.logX) return {};
  return { tickmode: "array", tickvals, ticktext: tickvals.map(tickText) };
}

function referenceLine({ value, label }: NonNullable<ChartOptions["reference"]>): Attributes {
  return {
    type: "line",
    xref: "x domain",
    yref: "y",
    x0: 0,
    x1: 1,
    y0: value,
    y1: value,
    line: { color: INK, width: 1.2, dash: "dot" },
    ...(label && { name: legendText(label), showlegend: true }),
  };
}

/** The axes, legend and headings that line, bar and scatter figures share. */
export function chartFrame(
  chart: Chart,
  width: number | undefined,
  withLegend: boolean,
): ChartFrame {
  const { categories, options } = chart;
  const legend = withLegend ? legendWidth(chart) : 0;
  const [x, y] = [xScale(chart), yScale(chart)];
  const [l, r] = [axisMargin(y.tickWidth, options.yLabel), Math.max(legend, RIGHT_MARGIN)];
  const area = {
    width: Math.max(
      width ? width - l - r : AREA_WIDTH,
      MIN_AREA_WIDTH,
      (categories?.length ?? 0) * MIN_CATEGORY_WIDTH,
    ),
    height: Math.max(
      options.height ?? AREA_HEIGHT,
      legendEntries(chart).length * LEGEND.rowHeight + 10,
    ),
  };
  const ticks =
    categories && bottomTicks(categories, area.width / categories.length, FONT_SIZE - 1);
  const b = axisMargin(ticks?.depth ?? FONT_SIZE + 4, options.xLabel);
  const layout = {
    ...frame(options, area, { l, r, b }),
    xaxis: {
      ...AXIS,
      tickangle: 0,
      ...x.axis,
      ...(ticks?.axis ?? sweepTicks(chart, x, area.width)),
    },
    yaxis: { ...AXIS, ...y.axis },
    showlegend: legend > 0,
    legend: {
      x: 1,
      y: 1,
      xanchor: "left",
      yanchor: "top",
      tracegroupgap: 0,
      bgcolor: "rgba(0,0,0,0)",
    },
    shapes: options.reference ? [referenceLine(options.reference)] : [],
  };
  return { layout, area, x, y };
}
