import { z } from "zod";
import { InputError } from "../core/errors";
import { parseOptions } from "../core/options";
import { bottomTicks, createScale, sweepTicks } from "./axes";
import { barRange, barTraces } from "./bars";
import { createFigure, type Figure } from "./figure";
import { axisMargin, INK, layOut, sentences, type Attributes, type Panel } from "./layout";
import { placeLabels, POINT_LABEL_SIZE, type LabelPlace } from "./point-labels";
import { figureOptions, range, type FigureOptions } from "./schemas";
import {
  describeSeries,
  placeSeries,
  type ChartKind,
  type PlacedSeries,
  type Series,
} from "./series";
import { FONT_SIZE, literal, shorten, shortNumber, textHeight, widest, wrap } from "./typesetting";

export interface ChartOptions extends FigureOptions {
  /** Of the plotting area, in pixels. Default: 280. */
  height?: number;
  logX?: boolean;
  logY?: boolean;
  xRange?: readonly [number, number];
  /** A bar chart adds room for its numbers. */
  yRange?: readonly [number, number];
  /** A dotted level line, such as the accuracy of a random guess. */
  reference?: { value: number; label?: string };
}

const MAX_MARKED_POINTS = 40;
const AREA = { width: 520, height: 280, minWidth: 160, minCategoryWidth: 13, rightMargin: 24 };
const LEGEND = { textWidth: 190, keyWidth: 64, rowHeight: 19 };
/** Room for a number such as 0.001. A wider one takes the neighbour's margin, or plotly makes room. */
const NUMBER_WIDTH = 34;
const AXIS = { gridcolor: "#ebebeb", linecolor: "#888888", tickcolor: "#888888", ticklen: 4 };

const chartOptions = figureOptions.extend({
  height: z.int().min(80).max(4000).optional(),
  logX: z.boolean().optional(),
  logY: z.boolean().optional(),
  xRange: range.optional(),
  yRange: range.optional(),
  reference: z.strictObject({ value: z.number(), label: z.string().optional() }).optional(),
});

const legendLines = (name = ""): string[] => wrap(shorten(name), LEGEND.textWidth);

function trace({ name, x, y, error, labels }: PlacedSeries, at: number, ink: string): Attributes {
  const point = `${labels ? "%{hovertext}<br>" : ""}%{x}: %{y}`;
  return {
    name: literal(...legendLines(name)),
    // A click on an entry hides that series in every panel.
    legendgroup: `${at} ${name}`,
    x,
    y,
    hovertext: labels?.map((label) => literal(shorten(label))),
    error_y: error && { array: error, color: ink, thickness: 1.2, width: 3 },
    hovertemplate: `${name ? `${literal(name)}<br>` : ""}${point}<extra></extra>`,
  };
}

/** `places` has one for every point of every series that has labels. */
function pointTraces(
  series: PlacedSeries[],
  isLine: boolean,
  places: LabelPlace[][],
): Attributes[] {
  return series.map((one, at) => {
    const hasMarkers = !isLine || one.x.length <= MAX_MARKED_POINTS;
    const modes = [isLine && "lines", hasMarkers && "markers", one.labels && "text"];
    const labels = one.labels && {
      text: one.labels.map((label, point) =>
        places[at][point].away ? "" : literal(shorten(label)),
      ),
      textposition: places[at].map(({ side }) => side),
      textfont: { size: POINT_LABEL_SIZE },
    };
    return {
      type: "scatter",
      ...trace(one, at, one.color),
      mode: modes.filter(Boolean).join("+"),
      line: { color: one.color, width: 2, dash: one.dashed ? "5px,4px" : "solid" },
      marker: { color: one.color, symbol: one.symbol, size: one.x.length > 300 ? 4 : 7 },
      // A point at the end of a range keeps its whole marker.
      cliponaxis: false,
      ...labels,
    };
  });
}

/** The labels that had no room beside their points, each at the end of a thin line. */
function leaders(series: PlacedSeries[], places: LabelPlace[][], log: ChartOptions): Attributes[] {
  const onAxis = (value: number, isLog?: boolean): number => (isLog ? Math.log10(value) : value);
  return series.flatMap(({ x, y, labels = [] }, at) =>
    labels.flatMap((label, point) => {
      const { away } = places[at][point];
      if (!away) return [];
      return {
        ...{ x: onAxis(x[point], log.logX), y: onAxis(y[point]!, log.logY) },
        ...{ text: literal(shorten(label)), font: { size: POINT_LABEL_SIZE }, borderpad: 0 },
        ...{ ax: away.x, ay: -away.y, arrowhead: 0, arrowwidth: 0.7, arrowcolor: "#999999" },
        standoff: 3,
      };
    }),
  );
}

function chart(
  kind: ChartKind,
  name: string,
  input: readonly Series[],
  given: ChartOptions,
): Figure {
  const options = parseOptions(kind, chartOptions, given);
  const { title, xLabel, yLabel, logX, logY, xRange, yRange, reference } = options;
  const { series, categories } = placeSeries(kind, input);
  if (categories && (logX || xRange)) {
    throw new InputError(`${kind}: logX and xRange need numbers on the x axis, got categories`);
  }
  const xs = series.flatMap(({ x }) => x);
  const ys = [...series.flatMap(({ y }) => y), reference?.value ?? null].filter((y) => y !== null);
  const slots = categories && [-0.5, categories.length - 0.5];
  const xScale = createScale(`${kind}: the x axis`, xs, logX, slots ?? xRange);
  const yScale = createScale(`${kind}: the y axis`, ys, logY, yRange);

  // A lone series needs no legend.
  const names = [...series.map(({ name }) => name), ...(reference?.label ? [reference.label] : [])];
  const entries = names.length > 1 ? names.flatMap((name) => legendLines(name)) : [];
  const legend = {
    key: JSON.stringify([kind, names, series.map(({ color, dashed }) => [color, dashed])]),
    width: entries.length && widest(entries) + LEGEND.keyWidth - AREA.rightMargin,
  };
  const height = Math.max(options.height ?? AREA.height, entries.length * LEGEND.rowHeight + 10);
  const barAxis = { height, isLog: logY, range: yRange, level: reference?.value };
  const bars = kind === "barChart" &&
    !logY && {
      range: barRange(series, barAxis),
      zeroline: ys.some((y) => y < 0),
      zerolinecolor: AXIS.linecolor,
    };
  const level = reference && {
    type: "line",
    ...{ x0: 0, x1: 1, y0: reference.value, y1: reference.value },
    line: { color: INK, width: 1.2, dash: "dot" },
    name: literal(...legendLines(reference.label)),
  };

  const description = sentences(
    title ? `${name}: ${title}` : name,
    (xLabel || yLabel) && `${yLabel ?? "Values"} by ${xLabel ?? (categories ? "category" : "x")}`,
    ...series.map((one) => describeSeries(one, categories)),
    reference && `${reference.label ?? "A dotted line"}: ${shortNumber(reference.value)}`,
  );

  function labelPlaces(width: number): LabelPlace[][] {
    if (kind === "barChart" || !series.some(({ labels }) => labels)) return [];
    const points = series.flatMap(({ x, y, labels }) =>
      x.map((position, point) => ({
        x: xScale.share(position) * width,
        y: yScale.share(y[point] ?? NaN) * height,
        label: shorten(labels?.[point] ?? ""),
      })),
    );
    const places = placeLabels(points, width, height);
    return series.map(({ x }) => places.splice(0, x.length));
  }

  function draw(outerWidth = options.width, withLegend = true): Panel {
    const right = AREA.rightMargin + (withLegend ? legend.width : 0);
    const asked = outerWidth && outerWidth - axisMargin(NUMBER_WIDTH, yLabel ? 1 : 0) - right;
    const count = categories?.length ?? 1;
    const width = Math.max(asked ?? AREA.width, AREA.minWidth, count * AREA.minCategoryWidth);
    const named = categories && bottomTicks(categories, width / count, FONT_SIZE - 1);
    const ticks = named?.attributes ?? (kind === "lineChart" && sweepTicks(xs, xScale, width));
    const places = labelPlaces(width);
    const common = series.map((one, at) => trace(one, at, INK));
    const traces =
      kind === "barChart"
        ? barTraces(series, common, width / count, barAxis)
        : pointTraces(series, kind === "lineChart", places);
    // Plotly leaves room around a point but not around a shape, which could lie on the axis.
    if (reference) traces.push({ x: [xs[0]], y: [reference.value], opacity: 0, hoverinfo: "skip" });
    const listed = (item: Attributes): Attributes => {
      return { ...item, showlegend: withLegend && entries.length > 0 && Boolean(item.name) };
    };
    return {
      title,
      description,
      right,
      data: traces.map(listed),
      annotations: places.length > 0 ? leaders(series, places, options) : [],
      shapes: level && [listed(level)],
      x: {
        attributes: { ...AXIS, tickangle: 0, ...xScale.attributes, ...ticks },
        ...{ label: xLabel, length: width, tickDepth: named?.tickDepth ?? textHeight(1) },
      },
      y: {
        attributes: { ...AXIS, ...yScale.attributes, ...bars },
        ...{ label: yLabel, length: height, tickDepth: NUMBER_WIDTH },
      },
    };
  }
  return createFigure(name, title, layOut([draw()]), { draw, legend });
}

/** Lines through the points in the order given, with markers on a series of up to 40 points. */
export function lineChart(series: readonly Series[], options: ChartOptions = {}): Figure {
  return chart("lineChart", "Line chart", series, options);
}

/** A group of bars for each x, with one bar from each series. */
export function barChart(series: readonly Series[], options: ChartOptions = {}): Figure {
  return chart("barChart", "Bar chart", series, options);
}

/** Points, with their `labels` placed so as to overlap as little as they can. */
export function scatterPlot(series: readonly Series[], options: ChartOptions = {}): Figure {
  return chart("scatterPlot", "Scatter plot", series, options);
}
